import type { ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { SnapshotRows } from "../components/SnapshotRows";
import { Loaded } from "../components/States";
import { compact } from "../format";
import type { ContextCard, SessionCard, Usage, UsageByDay } from "../generated/operations";
import type { Go } from "../navigation";
import { useOperation } from "../queries";
import { AssistantChart, DailyChart } from "./UsageCharts";
import { Welcome } from "./Welcome";

const LATEST_SNAPSHOTS = 3;

export function Overview({ go }: { go: Go }): ReactNode {
  const usage = useOperation("get_usage_by_day", {});
  const sessions = useOperation("list_sessions", {});
  const snapshots = useOperation("list_contexts", { limit: LATEST_SNAPSHOTS });
  return (
    <Loaded query={usage}>
      {(usage) => (
        <Loaded query={sessions}>
          {({ sessions }) => (
            <Loaded query={snapshots}>
              {({ contexts }) =>
                usage.all.preparations + sessions.length + contexts.length === 0 ? (
                  <Welcome />
                ) : (
                  <Dashboard usage={usage} sessions={sessions} snapshots={contexts} go={go} />
                )
              }
            </Loaded>
          )}
        </Loaded>
      )}
    </Loaded>
  );
}

interface DashboardProps {
  usage: UsageByDay;
  sessions: SessionCard[];
  snapshots: ContextCard[];
  go: Go;
}

function Dashboard({ usage, sessions, snapshots, go }: DashboardProps): ReactNode {
  const { t } = useTranslation();
  const active = sessions.filter((session) => session.state === "active");
  const assistants = [...new Set(active.map((session) => session.client))].join(", ");
  return (
    <div className="page">
      <h1>{t("screens.overview")}</h1>
      <div className="figures">
        <Button className="panel figure" onPress={() => go("sessions")}>
          <span>{t("overview.active")}</span>
          <strong>{active.length}</strong>
          <small>{assistants || t("overview.noneActive")}</small>
        </Button>
        <Reduction label={t("overview.today")} usage={usage.today} />
        <Reduction label={t("overview.week")} usage={usage.week} />
        <Reduction label={t("overview.all")} usage={usage.all} />
      </div>
      <div className="charts">
        <DailyChart days={usage.days} />
        <AssistantChart clients={usage.by_client} />
      </div>
      <section className="panel">
        <header>
          <h2>{t("overview.latest")}</h2>
          <Button className="button quiet" onPress={() => go("contexts")}>
            {t("common.seeAll")}
          </Button>
        </header>
        <SnapshotRows cards={snapshots} go={go} />
      </section>
    </div>
  );
}

function Reduction({ label, usage }: { label: string; usage: Usage }): ReactNode {
  const { t, i18n } = useTranslation();
  const change = t(usage.reduced_tokens < 0 ? "overview.more" : "overview.less", { percent: Math.abs(usage.percent) });
  return (
    <div className="panel figure">
      <span>{label}</span>
      <strong>{compact(usage.reduced_tokens, i18n.language)}</strong>
      <small>{usage.preparations === 0 ? t("overview.noUse") : change}</small>
    </div>
  );
}
