import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction } from "../core/actions";
import { SwitchRow } from "../core/components/Rows";
import { Segments } from "../core/components/Segments";
import { Loaded } from "../core/components/States";
import { relativeTime } from "../core/format";
import type { Go } from "../core/navigation";
import { useOperation } from "../core/queries";
import { inOut, sessionTitle } from "../core/wording";
import type { SessionCard } from "../generated/operations";
import { Workbench } from "../handoff/Workbench";
import { SnapshotRows } from "../snapshots/SnapshotRows";

const RECENT_SNAPSHOTS = 10;

interface SessionProps {
  session: SessionCard;
  go: Go;
}

export function SessionDetail({ session, go }: SessionProps): ReactNode {
  const { t } = useTranslation();
  const [view, setView] = useState<"handoff" | "details">("handoff");
  const hasTranscript = session.title !== null;
  const about = [session.client, session.project, t(`sessions.${session.paused ? "paused" : session.state}`)];
  return (
    <article className="detail">
      <header className="with-control">
        <div>
          <h2>{sessionTitle(session)}</h2>
          <p>{about.filter(Boolean).join(" · ")}</p>
        </div>
        {hasTranscript && (
          <Segments
            label={t("sessions.view")}
            options={["handoff", "details"]}
            nameOf={(option) => t(`sessions.${option}`)}
            value={view}
            onChange={setView}
          />
        )}
      </header>
      {hasTranscript && view === "handoff" ? (
        <Workbench
          source={{ session: { host: session.host, id: session.id } }}
          version={session.last_seen}
          project={session.project}
        />
      ) : (
        <SessionFacts session={session} go={go} />
      )}
    </article>
  );
}

function SessionFacts({ session, go }: SessionProps): ReactNode {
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
    [t("sessions.started"), session.first_seen && relativeTime(session.first_seen, i18n.language)],
    [t("sessions.lastActive"), relativeTime(session.last_seen, i18n.language)],
    [t("sessions.preparations"), session.usage.preparations.toLocaleString(i18n.language)],
    [t("sessions.tokens"), session.usage.preparations > 0 && inOut(session.usage, t)],
  ] as const;
  return (
    <div className="stack">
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
    </div>
  );
}
