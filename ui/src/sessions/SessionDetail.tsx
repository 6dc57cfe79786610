import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction } from "../core/actions";
import { Fact } from "../core/components/Fact";
import { SwitchRow } from "../core/components/Rows";
import { Segments } from "../core/components/Segments";
import { Loaded } from "../core/components/States";
import { joinFacts, relativeTime } from "../core/format";
import type { Go } from "../core/navigation";
import { useOperation } from "../core/queries";
import { sessionTitle, tokensInAndOut } from "../core/wording";
import type { SnapshotCard, SessionCard, SessionHit } from "../generated/operations";
import { Workbench } from "../handoff/Workbench";
import { SnapshotRows } from "../snapshots/SnapshotRows";
import { Transcript } from "./Transcript";

const RECENT_SNAPSHOTS = 10;

interface SessionProps {
  session: SessionCard;
  go: Go;
}

interface FoundProps {
  /** The search that led here, and what it found in this session. */
  words: string;
  hit?: SessionHit;
}

type View = "handoff" | "transcript" | "details";

/** A session's handoff or its text, or its details where there is no transcript to show. */
export function SessionDetail({ session, hit, words, go }: SessionProps & FoundProps): ReactNode {
  const { t, i18n } = useTranslation();
  const [chosenView, setView] = useState<View>(hit ? "transcript" : "handoff");
  const hasTranscript = session.title !== null;
  const isIndexed = useOperation("get_settings", {}).data?.search_sessions !== false && !session.paused;
  const views: View[] = isIndexed ? ["handoff", "transcript", "details"] : ["handoff", "details"];
  const view = hasTranscript && views.includes(chosenView) ? chosenView : "details";
  const state = session.paused ? "paused" : session.state;
  const standing = state === "ended" ? relativeTime(session.last_seen, i18n.language) : t(`sessions.${state}`);
  const about = [session.client, session.project, standing];
  return (
    <article className="detail">
      <header className="with-control">
        <div>
          <h2>{sessionTitle(session)}</h2>
          <p>{joinFacts(about)}</p>
        </div>
        {hasTranscript && (
          <Segments
            label={t("sessions.view")}
            options={views}
            nameOf={(option) => t(`sessions.${option}`)}
            value={view}
            onChange={setView}
          />
        )}
      </header>
      {view === "handoff" && (
        <Workbench
          source={{ session: { host: session.host, id: session.id } }}
          version={session.last_seen}
          project={session.project}
        />
      )}
      {view === "transcript" && <Transcript sessionId={session.id} words={words} hit={hit} />}
      {view === "details" && <SessionDetails session={session} go={go} />}
    </article>
  );
}

/** A session of which only the index is left. */
export function PrunedSessionDetail({ hit, words }: Required<FoundProps>): ReactNode {
  const { t } = useTranslation();
  return (
    <article className="detail">
      <header>
        <h2>{hit.title}</h2>
        <p>{joinFacts([hit.project, hit.date, t("past.pruned")])}</p>
      </header>
      <Transcript sessionId={hit.session} words={words} hit={hit} />
    </article>
  );
}

function SessionDetails({ session, go }: SessionProps): ReactNode {
  // A connection that has ended makes no more calls, so there is nothing to pause.
  const canPause = !(session.is_connection && session.state === "ended");
  return (
    <div className="stack">
      {canPause && <PauseSwitch session={session} />}
      <SessionFacts session={session} />
      <SessionSnapshots session={session} go={go} />
    </div>
  );
}

function PauseSwitch({ session }: { session: SessionCard }): ReactNode {
  const { t } = useTranslation();
  const run = useAction();
  const setPaused = async (paused: boolean): Promise<string> => {
    await call("pause_session", { id: session.id, host: session.host, paused });
    return t(paused ? "sessions.didPause" : "sessions.didResume");
  };
  return (
    <section className="panel">
      <SwitchRow
        label={t("sessions.pause")}
        help={t(session.is_connection ? "sessions.pauseConnectionHelp" : "sessions.pauseHelp")}
        isOn={session.paused}
        onChange={(paused) => run(() => setPaused(paused))}
      />
    </section>
  );
}

function SessionFacts({ session }: { session: SessionCard }): ReactNode {
  const { t, i18n } = useTranslation();
  const { folder, first_seen, last_seen, usage } = session;
  return (
    <dl className="panel facts">
      {folder && <Fact name={t("sessions.folder")}>{folder}</Fact>}
      {first_seen && <Fact name={t("sessions.started")}>{relativeTime(first_seen, i18n.language)}</Fact>}
      <Fact name={t("sessions.lastActive")}>{relativeTime(last_seen, i18n.language)}</Fact>
      <Fact name={t("sessions.preparations")}>{usage.preparations.toLocaleString(i18n.language)}</Fact>
      {usage.preparations > 0 && <Fact name={t("sessions.tokens")}>{tokensInAndOut(usage, t)}</Fact>}
    </dl>
  );
}

function SessionSnapshots({ session, go }: SessionProps): ReactNode {
  const { t } = useTranslation();
  const snapshots = useOperation("find_contexts", { query: "" });
  const isOwn = (card: SnapshotCard): boolean => card.session_id === session.id && card.client === session.client;
  return (
    <section className="panel">
      <header>
        <h2>{t("sessions.snapshots")}</h2>
      </header>
      <Loaded query={snapshots}>
        {({ contexts }) => <SnapshotRows cards={contexts.filter(isOwn).slice(0, RECENT_SNAPSHOTS)} go={go} />}
      </Loaded>
    </section>
  );
}
