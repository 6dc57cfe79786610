import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { useChangeSettings } from "../core/actions";
import { CardList, type Card } from "../core/components/CardList";
import { SearchBox } from "../core/components/SearchBox";
import { Empty, Loaded } from "../core/components/States";
import { relativeTime } from "../core/format";
import { sessionKey, type Go } from "../core/navigation";
import { useOperation } from "../core/queries";
import { failureText, sessionTitle } from "../core/wording";
import type { SessionCard, Unreadable } from "../generated/operations";
import { SessionDetail } from "./SessionDetail";

export function SessionsScreen({ selectedId, go }: { selectedId?: string; go: Go }): ReactNode {
  const { t, i18n } = useTranslation();
  const [words, setWords] = useState("");
  // The list reorders itself as sessions work, and must not take the selection with it.
  const [firstShown, setFirstShown] = useState<string>();
  const mayRead = useOperation("get_settings", {}).data?.read_transcripts ?? true;
  const list = useOperation("list_sessions", {});
  const first = list.data?.sessions[0];
  if (firstShown === undefined && first) setFirstShown(sessionKey(first));

  const matches = (session: SessionCard): boolean =>
    [session.title, session.client, session.folder].join("\n").toLowerCase().includes(words.trim().toLowerCase());
  return (
    <Loaded query={list}>
      {({ sessions, unreadable }) => {
        if (sessions.length === 0) {
          return (
            <Empty title={t("sessions.empty")} body={t(mayRead ? "sessions.emptyBody" : "sessions.findBody")} isScreen>
              {!mayRead && <FindSessions />}
              <UnreadableFiles files={unreadable} />
            </Empty>
          );
        }
        const found = sessions.filter(matches);
        const selected = found.find((session) => sessionKey(session) === (selectedId ?? firstShown)) ?? found[0];
        const cardOf = (session: SessionCard): Card => ({
          title: sessionTitle(session),
          detail: [
            session.client,
            session.title !== null && session.project,
            session.paused ? t("sessions.paused") : relativeTime(session.last_seen, i18n.language),
          ]
            .filter(Boolean)
            .join(" · "),
          heading: t(`sessions.${session.state}`),
          mark: <i className={`dot ${session.paused ? "paused" : session.state}`} />,
        });
        return (
          <div className="split">
            <div className="master">
              <header>
                <h1>{t("screens.sessions")}</h1>
              </header>
              <SearchBox value={words} onChange={setWords} />
              <CardList
                label={t("screens.sessions")}
                items={found}
                groupOf={({ state }) => state}
                cardOf={cardOf}
                selected={selected}
                onSelect={(session) => go("sessions", sessionKey(session))}
              />
              {!mayRead && (
                <footer>
                  <small>{t("sessions.findBody")}</small>
                  <FindSessions />
                </footer>
              )}
              <UnreadableFiles files={unreadable} />
            </div>
            {selected ? (
              <SessionDetail key={sessionKey(selected)} session={selected} go={go} />
            ) : (
              <Empty title={t("contexts.noMatch")} body={t("sessions.noMatchBody")} />
            )}
          </div>
        );
      }}
    </Loaded>
  );
}

export function FindSessions(): ReactNode {
  const { t } = useTranslation();
  const change = useChangeSettings();
  return (
    <Button className="button primary" onPress={() => change({ read_transcripts: true })}>
      {t("sessions.find")}
    </Button>
  );
}

function UnreadableFiles({ files }: { files: Unreadable[] }): ReactNode {
  const { t, i18n } = useTranslation();
  if (files.length === 0) return null;
  return (
    <details className="unreadable">
      <summary>{t("sessions.unreadable", { number: files.length })}</summary>
      {files.map(({ path, failure }) => (
        <p key={path}>{i18n.language === "en" ? failure.message : `${path}: ${failureText(failure, i18n)}`}</p>
      ))}
    </details>
  );
}
