import { lazy, Suspense, useEffect, useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { Segments } from "../core/components/Segments";
import { Loaded } from "../core/components/States";
import { compact } from "../core/format";
import type { Go, Prepare } from "../core/navigation";
import { useOperation } from "../core/queries";
import type { ContextCard, Usage, UsageByDay } from "../generated/operations";
import { SnapshotRows } from "../snapshots/SnapshotRows";
import { Welcome } from "./Welcome";

const LATEST_SNAPSHOTS = 3;
const PERIODS = ["7", "30", "90"] as const;
type Period = (typeof PERIODS)[number];

// The chart library is half of the window's code, and the rest of the screen need not wait for it.
const UsageCharts = lazy(() => import("./UsageCharts"));

export function OverviewScreen({ go, prepare }: { go: Go; prepare: Prepare }): ReactNode {
  const { t } = useTranslation();
  const [period, setPeriod] = useState<Period>("30");
  const usage = useOperation("get_usage_by_day", { days: Number(period) });
  const snapshots = useOperation("list_contexts", { limit: LATEST_SNAPSHOTS });
  return (
    <Loaded query={usage}>
      {(usage) => (
        <Loaded query={snapshots}>
          {({ contexts }) =>
            usage.all.preparations + contexts.length === 0 ? (
              <Welcome go={go} prepare={prepare} />
            ) : (
              <Dashboard usage={usage} snapshots={contexts} go={go}>
                <Segments
                  label={t("overview.periodLabel")}
                  options={PERIODS}
                  nameOf={(days) => t("overview.days", { days })}
                  value={period}
                  onChange={setPeriod}
                />
              </Dashboard>
            )
          }
        </Loaded>
      )}
    </Loaded>
  );
}

interface DashboardProps {
  usage: UsageByDay;
  snapshots: ContextCard[];
  go: Go;
  /** The period switch. */
  children: ReactNode;
}

function Dashboard({ usage, snapshots, go, children }: DashboardProps): ReactNode {
  const { t } = useTranslation();
  const sessions = useOperation("list_sessions", {});
  // The window's benchmark reads it.
  useEffect(() => void requestAnimationFrame(() => performance.mark("usable")), []);
  const active = sessions.data?.sessions.filter((session) => session.state === "active") ?? [];
  const assistants = [...new Set(active.map((session) => session.client))].join(", ");
  return (
    <div className="page">
      <h1>{t("screens.overview")}</h1>
      <div className="figures">
        <Button className="panel figure" onPress={() => go("sessions")}>
          <span>{t("overview.active")}</span>
          <strong>{sessions.isSuccess ? active.length : "–"}</strong>
          <small>{assistants || t("overview.noneActive")}</small>
        </Button>
        <Reduction label={t("overview.today")} usage={usage.today} />
        <Reduction label={t("overview.week")} usage={usage.week} />
        <Reduction label={t("overview.all")} usage={usage.all} />
      </div>
      <div className="with-control period">
        <small>{t("overview.estimate")}</small>
        {children}
      </div>
      <div className="charts">
        <Suspense>
          <UsageCharts usage={usage} />
        </Suspense>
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
      <strong className={usage.reduced_tokens < 0 ? "increase" : undefined}>
        {usage.reduced_tokens === 0
          ? "0"
          : `${usage.reduced_tokens < 0 ? "+" : "−"}${compact(Math.abs(usage.reduced_tokens), i18n.language)}`}
      </strong>
      <small>{usage.preparations === 0 ? t("overview.noUse") : change}</small>
    </div>
  );
}
