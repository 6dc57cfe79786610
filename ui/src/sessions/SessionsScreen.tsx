import type { i18n } from "i18next";
import { useEffect, useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { CardList, type Card } from "../core/components/CardList";
import { SearchBox } from "../core/components/SearchBox";
import { useSteadyChoice } from "../core/components/selection";
import { EmptyState, Loaded } from "../core/components/States";
import { joinFacts, longDay, relativeTime } from "../core/format";
import { sessionKey, type Go } from "../core/navigation";
import { useOperation } from "../core/queries";
import { sessionTitle } from "../core/wording";
import type { SessionCard, SessionHit, Unreadable } from "../generated/operations";
import { FindSessions } from "./FindSessions";
import { SearchConsent } from "./SearchConsent";
import { PrunedSessionDetail, SessionDetail } from "./SessionDetail";
import { TextFilterChips } from "./TextFilterChips";
import { keyOfHit, useTextSearch, type TextFilters } from "./textSearch";

/** A row of the list. A hit has no session if its assistant has deleted the transcript. */
type Listed = { key: string } & (
  { session: SessionCard; hit?: undefined } | { session?: SessionCard; hit: SessionHit }
);

interface SessionsScreenProps {
  selectedId?: string;
  /** The words that the search box starts with. */
  searchedFor?: string;
  /** Gets the key of the session whose detail is on show. */
  onShow: (key: string | undefined) => void;
  go: Go;
}

/** The sessions, grouped by their state, beside the one that is selected. */
export function SessionsScreen({ selectedId, searchedFor = "", onShow, go }: SessionsScreenProps): ReactNode {
  const { t, i18n } = useTranslation();
  const [words, setWords] = useState(searchedFor);
  const [chosenKey, setChosenKey] = useState(selectedId);
  const [filters, setFilters] = useState<TextFilters>({});
  const settings = useOperation("get_settings", {}).data;
  const mayRead = settings?.read_transcripts ?? true;
  const maySearch = settings?.search_sessions ?? true;
  const isSearching = words.trim() !== "";
  const { hits, waiting, isLoose, isBehind } = useTextSearch(words, filters);
  const list = useOperation("list_sessions", {});
  const found = rowsOf(list.data?.sessions ?? [], hits, words, isSearching ? filters : {});
  // The best hit is shown once it has come. After that, nothing that the index finds takes its place.
  const search = JSON.stringify([words, filters, isBehind, hits.length > 0]);
  const selected = useSteadyChoice(found, ({ key }) => key, chosenKey, search);
  const shownKey = selected?.key;
  useEffect(() => onShow(shownKey), [onShow, shownKey]);
  const searchFor = (typed: string): void => {
    setWords(typed);
    // Ending a search keeps the session that it has led to.
    setChosenKey(typed.trim() === "" ? shownKey : undefined);
  };

  return (
    <Loaded query={list}>
      {({ sessions, unreadable }) => {
        if (sessions.length === 0 && !settings?.keep_pruned_sessions) {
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
        return (
          <div className="split">
            <div className="master">
              <header>
                <h1>{t("screens.sessions")}</h1>
              </header>
              <SearchBox value={words} onChange={searchFor} />
              {isSearching && maySearch && (
                <TextFilterChips sessions={sessions} filters={filters} onChange={setFilters} />
              )}
              <CardList
                key={words}
                label={t("screens.sessions")}
                items={found}
                groupOf={({ session, hit }) => (hit ? "text" : session.state)}
                cardOf={({ session, hit }) => (hit ? cardOfHit(hit, session, isLoose, i18n) : cardOf(session, i18n))}
                selected={selected}
                onSelect={({ key }) => setChosenKey(key)}
              />
              {waiting > 0 && (
                <footer role="status">
                  <small>{t("past.indexing", { number: waiting })}</small>
                </footer>
              )}
              {!mayRead && (
                <footer>
                  <small>{t("sessions.findBody")}</small>
                  <FindSessions />
                </footer>
              )}
              {mayRead && !maySearch && isSearching && (
                <footer>
                  <small>{t("sessions.noMatchBody")}</small>
                  <SearchConsent />
                </footer>
              )}
              <UnreadableFiles files={unreadable} />
            </div>
            {selected ? (
              <Detail key={`${selected.key} ${selected.hit?.turn ?? ""}`} row={selected} words={words} go={go} />
            ) : (
              <EmptyState
                title={t("contexts.noMatch")}
                body={t(maySearch ? "past.noMatchBody" : "sessions.noMatchBody")}
              />
            )}
          </div>
        );
      }}
    </Loaded>
  );
}

function Detail({ row: { session, hit }, words, go }: { row: Listed; words: string; go: Go }): ReactNode {
  if (session) return <SessionDetail session={session} hit={hit} words={words} go={go} />;
  return hit && <PrunedSessionDetail hit={hit} words={words} />;
}

/** The sessions whose text matches, and after them the others whose titles do. */
function rowsOf(sessions: SessionCard[], hits: SessionHit[], words: string, { client, from }: TextFilters): Listed[] {
  const byKey = new Map(sessions.map((session) => [sessionKey(session), session]));
  const rows = new Map<string, Listed>();
  for (const hit of hits) {
    const key = keyOfHit(hit);
    if (!rows.has(key)) rows.set(key, { key, hit, session: byKey.get(key) });
  }
  for (const [key, session] of byKey) {
    const passesFilters = (client ?? session.host) === session.host && session.last_seen >= (from ?? "");
    if (!rows.has(key) && passesFilters && mentions(session, words)) rows.set(key, { key, session });
  }
  return [...rows.values()];
}

function cardOfHit(hit: SessionHit, session: SessionCard | undefined, isLoose: boolean, { t, language }: i18n): Card {
  return {
    title: hit.title,
    detail: joinFacts([session?.client, hit.project, longDay(hit.date, language)]),
    heading: t(isLoose ? "past.loose" : "past.inText"),
  };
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
  const { t } = useTranslation();
  if (files.length === 0) return null;
  return (
    <details className="unreadable">
      <summary>{t("sessions.unreadable", { number: files.length })}</summary>
      {files.map(({ path, failure }) => (
        <p key={path}>{failure.message}</p>
      ))}
    </details>
  );
}
