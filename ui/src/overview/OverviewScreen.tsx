import { lazy, Suspense, useEffect, useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { Segments } from "../core/components/Segments";
import { Loaded } from "../core/components/States";
import { compact } from "../core/format";
import type { Go, Prepare } from "../core/navigation";
import { useOperation } from "../core/queries";
import type { SnapshotCard, Usage, UsageByDay } from "../generated/operations";
import { SnapshotRows } from "../snapshots/SnapshotRows";
import { Welcome } from "./Welcome";

const LATEST_SNAPSHOTS = 3;
const PERIODS = ["7", "30", "90"] as const;
type Period = (typeof PERIODS)[number];

// The chart library is half of the window's code, and the rest of the screen need not wait for it.
const UsageCharts = lazy(() => import("./UsageCharts"));

/** The first screen. It welcomes a new user, and shows the figures once there are any. */
export function OverviewScreen({ go, prepare }: { go: Go; prepare: Prepare }): ReactNode {
  const [period, setPeriod] = useState<Period>("30");
  const usageQuery = useOperation("get_usage_by_day", { days: Number(period) });
  const snapshotsQuery = useOperation("list_contexts", { limit: LATEST_SNAPSHOTS });
  const content = (usage: UsageByDay, snapshots: SnapshotCard[]): ReactNode => {
    const isNewUser = usage.all.preparations === 0 && snapshots.length === 0;
    if (isNewUser) return <Welcome go={go} prepare={prepare} />;
    return <Dashboard usage={usage} snapshots={snapshots} period={period} onPeriod={setPeriod} go={go} />;
  };
  return (
    <Loaded query={usageQuery}>
      {(usage) => <Loaded query={snapshotsQuery}>{({ contexts }) => content(usage, contexts)}</Loaded>}
    </Loaded>
  );
}

interface DashboardProps {
  usage: UsageByDay;
  snapshots: SnapshotCard[];
  period: Period;
  onPeriod: (period: Period) => void;
  go: Go;
}

function Dashboard({ usage, snapshots, period, onPeriod, go }: DashboardProps): ReactNode {
  const { t } = useTranslation();
  // The window's benchmark reads this mark.
  useEffect(() => {
    requestAnimationFrame(() => performance.mark("usable"));
  }, []);
  return (
    <div className="page">
      <h1>{t("screens.overview")}</h1>
      <div className="figures">
        <ActiveSessions go={go} />
        <Reduction label={t("overview.today")} usage={usage.today} />
        <Reduction label={t("overview.week")} usage={usage.week} />
        <Reduction label={t("overview.all")} usage={usage.all} />
      </div>
      <div className="with-control period">
        <small>{t("overview.estimate")}</small>
        <Segments
          label={t("overview.periodLabel")}
          options={PERIODS}
          nameOf={(days) => t("overview.days", { days })}
          value={period}
          onChange={onPeriod}
        />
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

function ActiveSessions({ go }: { go: Go }): ReactNode {
  const { t } = useTranslation();
  const sessions = useOperation("list_sessions", {});
  const active = sessions.data?.sessions.filter((session) => session.state === "active") ?? [];
  const assistants = new Set(active.map((session) => session.client));
  return (
    <Button className="panel figure" onPress={() => go("sessions")}>
      <span>{t("overview.active")}</span>
      <strong>{sessions.isSuccess ? active.length : "–"}</strong>
      <small>{assistants.size > 0 ? [...assistants].join(", ") : t("overview.noneActive")}</small>
    </Button>
  );
}

function Reduction({ label, usage }: { label: string; usage: Usage }): ReactNode {
  const { t, i18n } = useTranslation();
  const isIncrease = usage.reduced_tokens < 0;
  const percentText = t(isIncrease ? "overview.more" : "overview.less", { percent: Math.abs(usage.percent) });
  return (
    <div className="panel figure">
      <span>{label}</span>
      <strong className={isIncrease ? "increase" : undefined}>
        {signedChange(usage.reduced_tokens, i18n.language)}
      </strong>
      <small>{usage.preparations === 0 ? t("overview.noUse") : percentText}</small>
    </div>
  );
}

/** A reduction shows with a minus sign, and an increase with a plus. */
function signedChange(reducedTokens: number, language: string): string {
  if (reducedTokens === 0) return "0";
  const sign = reducedTokens < 0 ? "+" : "−";
  return sign + compact(Math.abs(reducedTokens), language);
}
