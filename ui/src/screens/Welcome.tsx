import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { ClientRow } from "../components/ClientRow";
import { Empty, Loaded } from "../components/States";
import { useOperation } from "../queries";
import { inOut } from "../wording";

/** The Overview before anything has happened. */
export function Welcome(): ReactNode {
  const { t, i18n } = useTranslation();
  const sample = useOperation("try_tomc", { language: i18n.language === "zh" ? "zh" : "en" });
  const found = useOperation("list_clients", {}).data?.clients.filter((client) => client.found) ?? [];
  return (
    <div className="page narrow">
      <Empty mood="awake" title={t("welcome.title")} body={t("welcome.body")} />
      <section className="panel">
        <Loaded query={sample}>
          {({ days, context_reduction, values }) => (
            <>
              <header>
                <h2>{t("welcome.sample", { days })}</h2>
                <strong className="accent">{inOut(context_reduction, t)}</strong>
              </header>
              <dl className="facts">
                {values.map(({ key, value, replaced }) => (
                  <div key={key}>
                    <dt>{key}</dt>
                    <dd>
                      {value} <small>{t("welcome.was", { values: replaced.join(" → ") })}</small>
                    </dd>
                  </div>
                ))}
              </dl>
            </>
          )}
        </Loaded>
      </section>
      <section className="panel">
        <header>
          <h2>{t("welcome.connect")}</h2>
        </header>
        {found.length === 0 && <p className="row">{t("assistants.noneFound")}</p>}
        {found.map((client) => (
          <ClientRow key={client.host} state={client} />
        ))}
      </section>
    </div>
  );
}
