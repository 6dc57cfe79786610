// How much context TOMC's preparations and handoffs have spared.

import { lazy, Suspense, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { compact } from "../core/format";
import type { Go } from "../core/navigation";
import type { SnapshotCard, Usage, UsageByDay } from "../generated/operations";
import { SnapshotRows } from "../snapshots/SnapshotRows";
import { ActiveSessions } from "./ActiveSessions";

// The chart library is half of the window's code, and the rest of the screen need not wait for it.
const UsageCharts = lazy(() => import("./UsageCharts"));

interface ReductionsProps {
  usage: UsageByDay;
  snapshots: SnapshotCard[];
  go: Go;
}

export function Reductions({ usage, snapshots, go }: ReductionsProps): ReactNode {
  const { t } = useTranslation();
  return (
    <>
      <div className="figures">
        <ActiveSessions go={go} />
        <Reduction label={t("overview.today")} usage={usage.today} />
        <Reduction label={t("overview.week")} usage={usage.week} />
        <Reduction label={t("overview.all")} usage={usage.all} />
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
      <small>{t("overview.estimate")}</small>
    </>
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
