// The charts of tokens in and out: by day, by assistant and by project.

import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { Bar, BarChart, CartesianGrid, XAxis, YAxis } from "recharts";
import { compact } from "../core/format";
import { clientName } from "../core/wording";
import type { NamedUsage, UsageByDay } from "../generated/operations";
import { AXIS, DailyBars, FiguresTooltip, HEIGHT } from "./chartParts";

const MAX_BARS = 5;
const MAX_NAME_CHARS = 16;

export default function UsageCharts({ usage }: { usage: UsageByDay }): ReactNode {
  const { t } = useTranslation();
  return (
    <>
      <DailyChart days={usage.days} />
      <ShareChart
        title={t("overview.byAssistant")}
        shares={usage.by_client.map((client) => ({ ...client, name: clientName(client.name, client.own_client, t) }))}
      />
      <ShareChart
        title={t("overview.byProject")}
        shares={usage.by_project.map((project) => ({ ...project, name: project.name || t("overview.noProject") }))}
      />
    </>
  );
}

function DailyChart({ days }: { days: NamedUsage[] }): ReactNode {
  const { t } = useTranslation();
  return (
    <section className="panel chart" aria-label={t("overview.daily")}>
      <header>
        <h2>{t("overview.daily")}</h2>
        <span className="legend">
          <i className="in" /> {t("overview.in")} <i className="out" /> {t("overview.out")}
        </span>
      </header>
      <DailyBars title={t("overview.daily")} days={days}>
        <Series />
      </DailyBars>
    </section>
  );
}

function ShareChart({ title, shares }: { title: string; shares: NamedUsage[] }): ReactNode {
  const { t, i18n } = useTranslation();
  const data = shares.slice(0, MAX_BARS);
  return (
    <section className="panel chart" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {shares.length > MAX_BARS && <small>{t("overview.top", { shown: MAX_BARS, all: shares.length })}</small>}
      </header>
      {data.length === 0 ? (
        <p className="nothing">{t("overview.noUse")}</p>
      ) : (
        <BarChart
          data={data}
          layout="vertical"
          title={title}
          responsive
          width="100%"
          height={HEIGHT}
          barGap={2}
          margin={{ top: 8, right: 16 }}
        >
          <CartesianGrid horizontal={false} stroke="var(--line)" />
          <XAxis
            type="number"
            tickCount={4}
            niceTicks="snap125"
            tickFormatter={(tokens: number) => compact(tokens, i18n.language)}
            {...AXIS}
          />
          <YAxis type="category" dataKey="name" width="auto" interval={0} tickFormatter={axisName} {...AXIS} />
          <Series />
        </BarChart>
      )}
    </section>
  );
}

/** A name on one line. The chart library would break it at any ordinary space. */
function axisName(name: string): string {
  const shortName = name.length > MAX_NAME_CHARS ? `${name.slice(0, MAX_NAME_CHARS - 1)}…` : name;
  return shortName.replaceAll(" ", "\u00a0");
}

/** The two bars and their tooltip. A small result beside a huge history still gets two pixels. */
function Series(): ReactNode {
  const { t } = useTranslation();
  const bar = {
    isAnimationActive: false,
    maxBarSize: 14,
    radius: 2,
    minPointSize: (tokens?: number | null) => (tokens ? 2 : 0),
  };
  return (
    <>
      <FiguresTooltip />
      <Bar dataKey="input_tokens" name={t("overview.in")} fill="var(--series-in)" {...bar} />
      <Bar dataKey="output_tokens" name={t("overview.out")} fill="var(--series-out)" {...bar} />
    </>
  );
}
