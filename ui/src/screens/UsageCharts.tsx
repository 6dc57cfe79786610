import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from "recharts";
import { compact, shortDay } from "../format";
import type { NamedUsage } from "../generated/operations";
import { clientName } from "../wording";

const HEIGHT = 184;
const MAX_ASSISTANTS = 4;
const AXIS = { tickLine: false, axisLine: false, tick: { fill: "var(--muted)", fontSize: 12 } };

export function DailyChart({ days }: { days: NamedUsage[] }): ReactNode {
  const { t, i18n } = useTranslation();
  const data = days.map((day) => ({ ...day, name: shortDay(day.name, i18n.language) }));
  return (
    <section className="panel chart" aria-label={t("overview.daily")}>
      <header>
        <h2>{t("overview.daily")}</h2>
        <span className="legend">
          <i className="in" /> {t("overview.in")} <i className="out" /> {t("overview.out")}
        </span>
      </header>
      <BarChart data={data} responsive width="100%" height={HEIGHT} barGap={2} margin={{ top: 8, right: 8 }}>
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis dataKey="name" minTickGap={24} {...AXIS} />
        <YAxis
          width={52}
          allowDecimals={false}
          niceTicks="snap125"
          tickFormatter={(tokens: number) => compact(tokens, i18n.language)}
          {...AXIS}
        />
        <Series />
      </BarChart>
      <small>{t("overview.period")}</small>
    </section>
  );
}

export function AssistantChart({ clients }: { clients: NamedUsage[] }): ReactNode {
  const { t, i18n } = useTranslation();
  const data = clients.slice(0, MAX_ASSISTANTS).map((client) => ({ ...client, name: clientName(client.name, t) }));
  return (
    <section className="panel chart" aria-label={t("overview.byAssistant")}>
      <header>
        <h2>{t("overview.byAssistant")}</h2>
      </header>
      {data.length === 0 ? (
        <p className="nothing">{t("overview.noUse")}</p>
      ) : (
        <BarChart
          data={data}
          layout="vertical"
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
          <YAxis type="category" dataKey="name" width="auto" {...AXIS} />
          <Series />
        </BarChart>
      )}
    </section>
  );
}

/** The two bars and their tooltip. A small result beside a huge history still gets two pixels. */
function Series(): ReactNode {
  const { t, i18n } = useTranslation();
  const bar = {
    isAnimationActive: false,
    maxBarSize: 14,
    radius: 2,
    minPointSize: (tokens?: number | null) => (tokens ? 2 : 0),
  };
  return (
    <>
      <Tooltip
        wrapperClassName="chart-tip"
        cursor={{ fill: "var(--hover)" }}
        isAnimationActive={false}
        formatter={(tokens) => Number(tokens).toLocaleString(i18n.language)}
      />
      <Bar dataKey="input_tokens" name={t("overview.in")} fill="var(--series-in)" {...bar} />
      <Bar dataKey="output_tokens" name={t("overview.out")} fill="var(--series-out)" {...bar} />
    </>
  );
}
