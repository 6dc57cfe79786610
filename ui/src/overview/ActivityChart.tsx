import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { Bar } from "recharts";
import type { ActivityGroup } from "../generated/operations";
import { DailyBars, FiguresTooltip } from "./chartParts";
import type { Measure } from "./measures";

const BAR = { isAnimationActive: false, maxBarSize: 24, stackId: "day" };

/** A bar for each day. Its tokens are stacked by their kinds. */
export default function ActivityChart({ days, measure }: { days: ActivityGroup[]; measure: Measure }): ReactNode {
  const { t } = useTranslation();
  return (
    <DailyBars key={measure} title={t("activity.daily")} days={days}>
      <FiguresTooltip />
      {measure === "tokens" && (
        <>
          <Bar dataKey="cached_tokens" name={t("activity.cached")} fill="var(--series-in)" {...BAR} />
          <Bar dataKey="input_tokens" name={t("activity.input")} fill="var(--series-out)" {...BAR} />
        </>
      )}
      {measure === "sessions" ? (
        <Bar dataKey="sessions" name={t("activity.sessions")} fill="var(--series-out)" {...BAR} />
      ) : (
        <Bar dataKey="output_tokens" name={t("activity.output")} fill="var(--series-written)" {...BAR} />
      )}
    </DailyBars>
  );
}
