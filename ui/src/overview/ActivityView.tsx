// The sessions of every assistant, and the tokens that their transcripts record.

import { lazy, Suspense, useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { Segments } from "../core/components/Segments";
import { EmptyState, Loaded } from "../core/components/States";
import { compact } from "../core/format";
import type { Go } from "../core/navigation";
import { useOperation } from "../core/queries";
import type { Activity, ActivityGroup } from "../generated/operations";
import { SearchConsent } from "../sessions/SearchConsent";
import { ActiveSessions } from "./ActiveSessions";
import { MEASURES, sizeOf, type Measure } from "./measures";

const ActivityChart = lazy(() => import("./ActivityChart"));

/** A ranking shows this many rows until it is unfolded. */
const FOLDED_ROWS = 5;

export function ActivityView({ days, maySearch, go }: { days: number; maySearch: boolean; go: Go }): ReactNode {
  const { t } = useTranslation();
  if (maySearch) return <IndexedActivity days={days} go={go} />;
  return (
    <EmptyState mood="awake" title={t("activity.off")} body={t("activity.offBody")}>
      <SearchConsent label={t("activity.turnOn")} />
    </EmptyState>
  );
}

function IndexedActivity({ days, go }: { days: number; go: Go }): ReactNode {
  const { t } = useTranslation();
  const [measure, setMeasure] = useState<Measure>("tokens");
  const query = useOperation("get_activity", { days });
  const ranking = (title: string, groups: ActivityGroup[], unnamed: string): ReactNode => (
    <Ranking title={title} groups={groups} unnamed={unnamed} measure={measure} />
  );
  return (
    <Loaded query={query}>
      {(activity) => (
        <>
          <Totals activity={activity} go={go} />
          <section className="panel chart" aria-label={t("activity.daily")}>
            <header>
              <h2>{t("activity.daily")}</h2>
              {measure === "tokens" && (
                <span className="legend">
                  <i className="in" /> {t("activity.cached")} <i className="out" /> {t("activity.input")}
                  <i className="written" /> {t("activity.output")}
                </span>
              )}
              <Segments
                label={t("activity.measure")}
                options={MEASURES}
                nameOf={(measure) => t(`activity.${measure}`)}
                value={measure}
                onChange={setMeasure}
              />
            </header>
            <div className="plot">
              {activity.by_client.length === 0 ? (
                <p className="nothing">{t(activity.waiting > 0 ? "common.loading" : "activity.nothing")}</p>
              ) : (
                <Suspense>
                  <ActivityChart days={activity.days} measure={measure} />
                </Suspense>
              )}
            </div>
          </section>
          {activity.by_client.length > 0 && (
            <div className="rankings">
              {ranking(t("overview.byAssistant"), activity.by_client, "")}
              {ranking(t("activity.byModel"), activity.by_model, t("activity.noModel"))}
              {ranking(t("overview.byProject"), activity.by_project, t("overview.noProject"))}
            </div>
          )}
          <small>{t("activity.asRecorded")}</small>
        </>
      )}
    </Loaded>
  );
}

function Totals({ activity: { total, days, waiting }, go }: { activity: Activity; go: Go }): ReactNode {
  const { t, i18n } = useTranslation();
  const tokens = sizeOf(total, "tokens");
  const daysInUse = days.filter((day) => day.sessions > 0).length;
  const figure = (measure: Measure, detail: string): ReactNode => (
    <div className="panel figure">
      <span>{t(`activity.${measure}`)}</span>
      <strong title={sizeOf(total, measure).toLocaleString(i18n.language)}>
        {compact(sizeOf(total, measure), i18n.language)}
      </strong>
      <small>{detail}</small>
    </div>
  );
  const percentCached = tokens === 0 ? 0 : Math.floor((100 * total.cached_tokens) / tokens);
  return (
    <div className="figures">
      <ActiveSessions go={go} />
      {figure(
        "sessions",
        waiting > 0 ? t("past.indexing", { number: waiting }) : t("activity.onDays", { count: daysInUse }),
      )}
      {figure("tokens", t("activity.percentCached", { percent: percentCached }))}
      {figure("output", t("activity.outputHelp"))}
    </div>
  );
}

interface RankingProps {
  title: string;
  groups: ActivityGroup[];
  /** What a group with no name is called. */
  unnamed: string;
  measure: Measure;
}

/** The groups from the largest down, each with a bar for its size beside the largest. */
function Ranking({ title, groups, unnamed, measure }: RankingProps): ReactNode {
  const { t, i18n } = useTranslation();
  const [isUnfolded, setIsUnfolded] = useState(false);
  const ranked = [...groups].sort((a, b) => sizeOf(b, measure) - sizeOf(a, measure));
  const largest = Math.max(1, ...ranked.map((group) => sizeOf(group, measure)));
  return (
    <section className="panel ranking" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {ranked.length > FOLDED_ROWS && (
          <Button className="button quiet" aria-expanded={isUnfolded} onPress={() => setIsUnfolded(!isUnfolded)}>
            {isUnfolded ? t("activity.fewer") : t("activity.all", { number: ranked.length })}
          </Button>
        )}
      </header>
      <ol>
        {ranked.slice(0, isUnfolded ? undefined : FOLDED_ROWS).map((group, place) => {
          const size = sizeOf(group, measure);
          return (
            <li key={place}>
              <span className="one-line" title={group.name}>
                {group.name || unnamed}
              </span>
              <strong title={size.toLocaleString(i18n.language)}>
                {size === 0 ? "–" : compact(size, i18n.language)}
              </strong>
              <progress aria-hidden value={size} max={largest} />
            </li>
          );
        })}
      </ol>
    </section>
  );
}
