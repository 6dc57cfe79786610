import type { i18n } from "i18next";
import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { CardList, type Card } from "../core/components/CardList";
import { SearchBox } from "../core/components/SearchBox";
import { useFirstShown } from "../core/components/selection";
import { EmptyState, Loaded } from "../core/components/States";
import { joinFacts, relativeTime } from "../core/format";
import { sessionKey, type Go } from "../core/navigation";
import { useOperation } from "../core/queries";
import { failureText, sessionTitle } from "../core/wording";
import type { SessionCard, Unreadable } from "../generated/operations";
import { FindSessions } from "./FindSessions";
import { SessionDetail } from "./SessionDetail";

/** The sessions, grouped by their state, beside the one that is selected. */
export function SessionsScreen({ selectedId, go }: { selectedId?: string; go: Go }): ReactNode {
  const { t, i18n } = useTranslation();
  const [words, setWords] = useState("");
  const mayRead = useOperation("get_settings", {}).data?.read_transcripts ?? true;
  const list = useOperation("list_sessions", {});
  const first = list.data?.sessions[0];
  const firstShown = useFirstShown(first && sessionKey(first));

  return (
    <Loaded query={list}>
      {({ sessions, unreadable }) => {
        if (sessions.length === 0) {
          return (
            <EmptyState
              title={t("sessions.empty")}
              body={t(mayRead ? "sessions.emptyBody" : "sessions.findBody")}
              isScreen
            >
              {!mayRead && <FindSessions />}
              <UnreadableFiles files={unreadable} />
            </EmptyState>
          );
        }
        const found = sessions.filter((session) => mentions(session, words));
        const selected = found.find((session) => sessionKey(session) === (selectedId ?? firstShown)) ?? found[0];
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
                cardOf={(session) => cardOf(session, i18n)}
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
              <EmptyState title={t("contexts.noMatch")} body={t("sessions.noMatchBody")} />
            )}
          </div>
        );
      }}
    </Loaded>
  );
}

function mentions(session: SessionCard, words: string): boolean {
  const text = [session.title, session.client, session.folder].join("\n");
  return text.toLowerCase().includes(words.trim().toLowerCase());
}

function cardOf(session: SessionCard, { t, language }: i18n): Card {
  // A session without a title already has its project as its title.
  const project = session.title === null ? null : session.project;
  const when = session.paused ? t("sessions.paused") : relativeTime(session.last_seen, language);
  return {
    title: sessionTitle(session),
    detail: joinFacts([session.client, project, when]),
    heading: t(`sessions.${session.state}`),
    mark: <i className={`dot ${session.paused ? "paused" : session.state}`} />,
  };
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
