import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction } from "../core/actions";
import { Prompt } from "../core/components/Prompt";
import { SwitchRow } from "../core/components/Rows";
import { useLiveOperation } from "../core/queries";
import { failureText } from "../core/wording";
import type { ClientState, SettingsChange } from "../generated/operations";

export type SetupAction = "connect" | "repair" | "addHooks" | "disconnect";

/** A diff starts with two lines that name its file. */
const DIFF_HEADER_LINES = 2;

interface SetupPromptProps {
  state: ClientState;
  action: SetupAction;
  onClose: () => void;
}

/** Shows how an assistant's settings would change, and changes them if the user agrees. */
export function SetupPrompt({ state, action, onClose }: SetupPromptProps): ReactNode {
  const { t, i18n } = useTranslation();
  const run = useAction();
  const { client, host } = state;
  const takesHooks = state.hooks !== null;
  // A repair keeps the hooks as they are, and anything else offers them.
  const [hooks, setHooks] = useState(action === "repair" ? state.hooks === true : takesHooks);
  const order = { client: host, hooks, remove: action === "disconnect" };
  const preview = useLiveOperation("set_up_client", { ...order, write: false });
  const changes = preview.data?.changes ?? [];
  const write = async (): Promise<string> => {
    await call("set_up_client", { ...order, write: true });
    return t(order.remove ? "assistants.removed" : "assistants.done", { client });
  };
  return (
    <Prompt
      title={`${t(`assistants.${action}`)} · ${client}`}
      confirmLabel={t(`assistants.${action}`)}
      isWide
      isDestructive={order.remove}
      canConfirm={preview.isSuccess && changes.length > 0}
      onConfirm={() => run(write)}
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
      {action === "connect" && takesHooks && (
        <SwitchRow label={t("assistants.hooks")} help={t("assistants.hooksHelp")} isOn={hooks} onChange={setHooks} />
      )}
      {hooks && !order.remove && (
        <p>{t(host === "codex" ? "assistants.trustCodex" : "assistants.trust", { client })}</p>
      )}
    </Prompt>
  );
}

function Diff({ change }: { change: SettingsChange }): ReactNode {
  const lines = change.diff.trimEnd().split("\n").slice(DIFF_HEADER_LINES);
  return (
    <>
      <strong>{change.path}</strong>
      {lines.map((line, index) => (
        <DiffLine key={index} line={line} isFirst={index === 0} />
      ))}
    </>
  );
}

function DiffLine({ line, isFirst }: { line: string; isFirst: boolean }): ReactNode {
  if (line.startsWith("+")) return <span className="added">{line}</span>;
  if (line.startsWith("-")) return <span className="removed">{line}</span>;
  // Line numbers mean nothing to the user, so they show only as a gap between two parts.
  if (line.startsWith("@@")) return <span>{isFirst ? "" : " …"}</span>;
  return <span>{line}</span>;
}
