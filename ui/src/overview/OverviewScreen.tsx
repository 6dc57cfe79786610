import { useEffect, useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { Segments } from "../core/components/Segments";
import { Loaded } from "../core/components/States";
import type { Go, Prepare } from "../core/navigation";
import { useOperation } from "../core/queries";
import type { SnapshotCard, UsageByDay } from "../generated/operations";
import { ActivityView } from "./ActivityView";
import { Reductions } from "./Reductions";
import { Welcome } from "./Welcome";

const LATEST_SNAPSHOTS = 3;
const PERIODS = ["7", "30", "90", "365"] as const;
const FIGURES = ["activity", "reductions"] as const;

type View = "welcome" | (typeof FIGURES)[number];

/** The first screen. It welcomes a new user, and shows the figures once there are any. */
export function OverviewScreen({ go, prepare }: { go: Go; prepare: Prepare }): ReactNode {
  const { t } = useTranslation();
  const maySearch = useOperation("get_settings", {}).data?.search_sessions === true;
  // A user who turns the search on within the welcome stays there.
  const [chosenView, setView] = useState<View | undefined>(maySearch ? "activity" : undefined);
  const [period, setPeriod] = useState<(typeof PERIODS)[number]>("30");
  const usageQuery = useOperation("get_usage_by_day", { days: Number(period) });
  const snapshotsQuery = useOperation("list_contexts", { limit: LATEST_SNAPSHOTS });

  const content = (usage: UsageByDay, snapshots: SnapshotCard[]): ReactNode => {
    const isNewUser = usage.all.preparations === 0 && snapshots.length === 0;
    const view = chosenView ?? (isNewUser ? "welcome" : "reductions");
    if (view === "welcome") return <Welcome go={go} prepare={prepare} onActivity={() => setView("activity")} />;
    return (
      <FiguresPage>
        <header className="overview-header">
          <h1>{t("screens.overview")}</h1>
          <Segments
            label={t("sessions.view")}
            options={FIGURES}
            nameOf={(figures) => t(`overview.${figures}`)}
            value={view}
            onChange={setView}
          />
          {isNewUser && (
            <Button className="button quiet" onPress={() => setView("welcome")}>
              {t("overview.firstSteps")}
            </Button>
          )}
          <Segments
            label={t("overview.periodLabel")}
            options={PERIODS}
            nameOf={(days) => (days === "365" ? t("overview.year") : t("overview.days", { days }))}
            value={period}
            onChange={setPeriod}
          />
        </header>
        {view === "activity" ? (
          <ActivityView days={Number(period)} maySearch={maySearch} go={go} />
        ) : (
          <Reductions usage={usage} snapshots={snapshots} go={go} />
        )}
      </FiguresPage>
    );
  };
  return (
    <Loaded query={usageQuery}>
      {(usage) => <Loaded query={snapshotsQuery}>{({ contexts }) => content(usage, contexts)}</Loaded>}
    </Loaded>
  );
}

function FiguresPage({ children }: { children: ReactNode }): ReactNode {
  // The window's benchmark reads this mark.
  useEffect(() => {
    requestAnimationFrame(() => performance.mark("usable"));
  }, []);
  return <div className="page">{children}</div>;
}
