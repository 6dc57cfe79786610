// What the Overview's charts are built from.

import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from "recharts";
import { compact, shortDay } from "../core/format";

export const HEIGHT = 168;
export const AXIS = { tickLine: false, axisLine: false, tick: { fill: "var(--muted)", fontSize: 12 } };
/** With more days than this, the bars are too thin to leave a gap between them. */
const MAX_DAYS_WITH_GAP = 31;

interface DailyBarsProps {
  title: string;
  /** Each is named by its day, as YYYY-MM-DD. */
  days: { name: string }[];
  /** The bars. */
  children: ReactNode;
}

export function DailyBars({ title, days, children }: DailyBarsProps): ReactNode {
  const { i18n } = useTranslation();
  return (
    <BarChart
      data={days.map((day) => ({ ...day, name: shortDay(day.name, i18n.language) }))}
      responsive
      width="100%"
      height={HEIGHT}
      barGap={days.length > MAX_DAYS_WITH_GAP ? 0 : 2}
      aria-label={title}
      margin={{ top: 8, right: 16 }}
    >
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis dataKey="name" minTickGap={24} {...AXIS} />
      <YAxis
        width={52}
        allowDecimals={false}
        niceTicks="snap125"
        tickFormatter={(size: number) => compact(size, i18n.language)}
        {...AXIS}
      />
      {children}
    </BarChart>
  );
}

/** Gives the exact figures of the bars under the pointer. */
export function FiguresTooltip(): ReactNode {
  const { i18n } = useTranslation();
  return (
    <Tooltip
      wrapperClassName="chart-tip"
      cursor={{ fill: "var(--hover)" }}
      isAnimationActive={false}
      formatter={(size) => Number(size).toLocaleString(i18n.language)}
    />
  );
}
