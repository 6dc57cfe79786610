import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useAction } from "../actions";
import { call } from "../backend";
import { CardList } from "../components/CardList";
import { ConnectCommands } from "../components/ConnectCommands";
import { SwitchRow } from "../components/Rows";
import { SnapshotRows } from "../components/SnapshotRows";
import { Empty, Loaded } from "../components/States";
import { relativeTime } from "../format";
import type { SessionCard } from "../generated/operations";
import type { Go } from "../navigation";
import { useOperation } from "../queries";
import { inOut } from "../wording";

const RECENT_SNAPSHOTS = 10;

const keyOf = (session: SessionCard): string => `${session.host} ${session.id}`;
const titleOf = (session: SessionCard): string => session.project ?? session.client;

export function Sessions({ selectedId, go }: { selectedId?: string; go: Go }): ReactNode {
  const { t, i18n } = useTranslation();
  return (
    <Loaded query={useOperation("list_sessions", {})}>
      {({ sessions }) => {
        const selected = sessions.find((session) => keyOf(session) === selectedId) ?? sessions[0];
        if (!selected) {
          return (
            <Empty title={t("sessions.empty")} body={t("sessions.emptyBody")}>
              <ConnectCommands />
            </Empty>
          );
        }
        const cards = sessions.map((session) => ({
          id: keyOf(session),
          title: titleOf(session),
          detail: `${session.client} · ${session.paused ? t("sessions.paused") : relativeTime(session.last_seen, i18n.language)}`,
          group: { id: session.state, title: t(`sessions.${session.state}`) },
          mark: <i className={`dot ${session.paused ? "paused" : session.state}`} />,
        }));
        return (
          <div className="split">
            <div className="master">
              <header>
                <h1>{t("screens.sessions")}</h1>
              </header>
              <CardList
                label={t("screens.sessions")}
                cards={cards}
                selectedId={keyOf(selected)}
                onSelect={(id) => go("sessions", id)}
              />
            </div>
            <SessionDetail session={selected} go={go} />
          </div>
        );
      }}
    </Loaded>
  );
}

function SessionDetail({ session, go }: { session: SessionCard; go: Go }): ReactNode {
  const { t, i18n } = useTranslation();
  const run = useAction();
  const snapshots = useOperation("find_contexts", { query: "" });
  const pause = (paused: boolean): void =>
    run(async () => {
      await call("pause_session", { id: session.id, host: session.host, paused });
      return t(paused ? "sessions.didPause" : "sessions.didResume");
    });
  const facts = [
    [t("sessions.folder"), session.folder],
    [t("sessions.started"), relativeTime(session.first_seen, i18n.language)],
    [t("sessions.lastActive"), relativeTime(session.last_seen, i18n.language)],
    [t("sessions.preparations"), session.usage.preparations.toLocaleString(i18n.language)],
    [t("sessions.tokens"), session.usage.preparations > 0 && inOut(session.usage, t)],
  ] as const;
  return (
    <article className="detail scrolls">
      <header>
        <h2>{titleOf(session)}</h2>
        <p>
          {session.client} · {t(`sessions.${session.paused ? "paused" : session.state}`)}
        </p>
      </header>
      {!(session.is_connection && session.state === "ended") && (
        <section className="panel">
          <SwitchRow
            label={t("sessions.pause")}
            help={t(session.is_connection ? "sessions.pauseConnectionHelp" : "sessions.pauseHelp")}
            isOn={session.paused}
            onChange={pause}
          />
        </section>
      )}
      <dl className="panel facts">
        {facts.map(
          ([name, value]) =>
            value && (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
      </dl>
      <section className="panel">
        <header>
          <h2>{t("sessions.snapshots")}</h2>
        </header>
        <Loaded query={snapshots}>
          {({ contexts }) => (
            <SnapshotRows
              cards={contexts
                .filter((card) => card.session_id === session.id && card.client === session.client)
                .slice(0, RECENT_SNAPSHOTS)}
              go={go}
            />
          )}
        </Loaded>
      </section>
    </article>
  );
}
