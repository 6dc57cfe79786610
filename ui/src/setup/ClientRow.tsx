import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction } from "../core/actions";
import { Prompt } from "../core/components/Prompt";
import { SwitchRow } from "../core/components/Rows";
import { relativeTime } from "../core/format";
import { useLiveOperation } from "../core/queries";
import { checkText, failureText } from "../core/wording";
import type { ClientState, SettingsChange } from "../generated/operations";

type Job = "connect" | "repair" | "addHooks" | "disconnect";

/** An assistant, whether it is set up and has really connected, and the buttons that change that. */
export function ClientRow({ state }: { state: ClientState }): ReactNode {
  const { t, i18n } = useTranslation();
  const [job, setJob] = useState<Job>();
  const { configured, last_connected, problems } = state;
  const hasFailed = problems.some((problem) => problem.verdict === "failed");
  const waiting = configured ? t("assistants.waiting") : t("assistants.notSetUp");
  const status =
    configured && last_connected
      ? t("assistants.connected", { when: relativeTime(last_connected, i18n.language) })
      : waiting;
  const hooks = state.last_hook ? t("assistants.hooksRan") : t("assistants.hooksWaiting");
  const jobs: (Job | false)[] = [
    !configured && "connect",
    state.can_repair && "repair",
    configured && !state.can_repair && state.hooks === false && "addHooks",
    configured && !state.has_plugin && "disconnect",
  ];
  return (
    <div className="row client" role="group" aria-label={state.client}>
      <i className={`dot ${hasFailed ? "limited" : !configured ? "" : last_connected ? "active" : "paused"}`} />
      <div>
        <strong>{state.client}</strong>
        {state.found && !hasFailed && (
          <p>
            {[status, state.has_plugin && t("assistants.plugin"), state.hooks && hooks].filter(Boolean).join(" · ")}
          </p>
        )}
        {problems.map((problem) => (
          <p key={problem.message} className={`check ${problem.verdict}`}>
            {checkText(state.can_repair ? { ...problem, fix: null } : problem, i18n)}
          </p>
        ))}
      </div>
      <div className="actions">
        {jobs.map(
          (job) =>
            job && (
              <Button
                key={job}
                className={`button ${job === "disconnect" ? "quiet" : state.found && job !== "addHooks" ? "primary" : ""}`}
                onPress={() => setJob(job)}
              >
                {t(`assistants.${job}`)}
              </Button>
            ),
        )}
      </div>
      {job && <SetupPrompt state={state} job={job} onClose={() => setJob(undefined)} />}
    </div>
  );
}

function SetupPrompt({ state, job, onClose }: { state: ClientState; job: Job; onClose: () => void }): ReactNode {
  const { t, i18n } = useTranslation();
  const run = useAction();
  const { client, host } = state;
  const [hooks, setHooks] = useState(job === "repair" ? state.hooks === true : state.hooks !== null);
  const order = { client: host, hooks, remove: job === "disconnect" };
  const preview = useLiveOperation("set_up_client", { ...order, write: false });
  const changes = preview.data?.changes ?? [];
  return (
    <Prompt
      title={`${t(`assistants.${job}`)} · ${client}`}
      confirmLabel={t(`assistants.${job}`)}
      isWide
      isDestructive={order.remove}
      canConfirm={preview.isSuccess && changes.length > 0}
      onConfirm={() =>
        run(async () => {
          await call("set_up_client", { ...order, write: true });
          return t(order.remove ? "assistants.removed" : "assistants.done", { client });
        })
      }
      onClose={onClose}
    >
      {preview.isError ? (
        <p className="check failed">{failureText(preview.error, i18n)}</p>
      ) : (
        <>
          <p>{t(preview.isSuccess && changes.length === 0 ? "assistants.noChange" : "assistants.willChange")}</p>
          <pre className="diff" role="region" aria-label={t("assistants.changes")} tabIndex={0}>
            {changes.map((change) => (
              <Diff key={change.path} change={change} />
            ))}
          </pre>
        </>
      )}
      {job === "connect" && state.hooks !== null && (
        <SwitchRow label={t("assistants.hooks")} help={t("assistants.hooksHelp")} isOn={hooks} onChange={setHooks} />
      )}
      {hooks && !order.remove && (
        <p>{t(host === "codex" ? "assistants.trustCodex" : "assistants.trust", { client })}</p>
      )}
    </Prompt>
  );
}

function Diff({ change }: { change: SettingsChange }): ReactNode {
  // Its first two lines name the file.
  const lines = change.diff.trimEnd().split("\n").slice(2);
  return (
    <>
      <strong>{change.path}</strong>
      {lines.map((line, index) => (
        <span key={index} className={line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : undefined}>
          {line.startsWith("@@") ? index > 0 && " …" : line}
        </span>
      ))}
    </>
  );
}
