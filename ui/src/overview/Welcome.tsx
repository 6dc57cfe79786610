import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { TwoLines } from "../core/components/CardList";
import { Kitten } from "../core/components/Kitten";
import { Loaded } from "../core/components/States";
import { relativeTime } from "../core/format";
import { sessionKey, type Go, type Prepare } from "../core/navigation";
import { useOperation } from "../core/queries";
import { inOut, sessionTitle } from "../core/wording";
import { FindSessions } from "../sessions/SessionsScreen";
import { ClientRow } from "../setup/ClientRow";

/** The Overview until something has been prepared or handed off. */
export function Welcome({ go, prepare }: { go: Go; prepare: Prepare }): ReactNode {
  const { t, i18n } = useTranslation();
  const language = i18n.language === "zh" ? "zh" : "en";
  const sample = useOperation("try_tomc", { language });
  const clients = useOperation("list_clients", {}).data?.clients.filter((client) => client.found) ?? [];
  const mayRead = useOperation("get_settings", {}).data?.read_transcripts;
  const sessions = useOperation("list_sessions", {});
  const latest = sessions.data?.sessions.find((session) => session.title !== null);
  return (
    <div className="page narrow">
      <header className="greeting">
        <Kitten mood="awake" size={72} />
        <div>
          <h1>{t("welcome.title")}</h1>
          <p>{t("welcome.body")}</p>
        </div>
      </header>
      <Step number={1} title={t("welcome.sample", { days: sample.data?.days ?? 120 })}>
        <Loaded query={sample}>
          {({ context_reduction, values }) => (
            <div className="row">
              <div className="shrink">
                <strong className="accent">{inOut(context_reduction, t)}</strong>
                <p>
                  {t("welcome.values", { values: values.map(({ key, value }) => `${key} = ${value}`).join(" · ") })}
                </p>
              </div>
              <Button className="button" onPress={() => prepare({ sample: language })}>
                {t("welcome.seeSample")}
              </Button>
            </div>
          )}
        </Loaded>
      </Step>
      <Step number={2} title={t("welcome.connect")} isDone={clients.some((client) => client.configured)}>
        {clients.map((client) => (
          <ClientRow key={client.host} state={client} />
        ))}
        {clients.length === 0 && (
          <div className="row">
            <p>{t("assistants.noneFound")}</p>
            <Button className="button" onPress={() => go("assistants")}>
              {t("common.seeAll")}
            </Button>
          </div>
        )}
      </Step>
      <Step number={3} title={t("welcome.brief")}>
        <div className="row">
          {latest ? (
            <>
              <TwoLines
                title={sessionTitle(latest)}
                detail={`${latest.client} · ${relativeTime(latest.last_seen, i18n.language)}`}
              />
              <Button className="button primary" onPress={() => go("sessions", sessionKey(latest))}>
                {t("welcome.seeBrief")}
              </Button>
            </>
          ) : (
            <>
              <p>{t(!mayRead ? "sessions.findBody" : sessions.isFetching ? "common.loading" : "sessions.emptyBody")}</p>
              {!mayRead && <FindSessions />}
            </>
          )}
        </div>
      </Step>
    </div>
  );
}

function Step({
  number,
  title,
  isDone,
  children,
}: {
  number: number;
  title: string;
  isDone?: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="panel step">
      <header>
        <i className={isDone ? "done" : undefined} aria-hidden>
          {isDone ? <Check /> : number}
        </i>
        <h2>{title}</h2>
      </header>
      {children}
    </section>
  );
}
