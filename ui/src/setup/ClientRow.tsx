import type { i18n } from "i18next";
import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { joinFacts, relativeTime } from "../core/format";
import { checkText } from "../core/wording";
import type { ClientState } from "../generated/operations";
import { SetupPrompt, type SetupAction } from "./SetupPrompt";

/** An assistant, whether it is set up and has really connected, and the buttons that change that. */
export function ClientRow({ state }: { state: ClientState }): ReactNode {
  const { t, i18n } = useTranslation();
  const [chosen, setChosen] = useState<SetupAction>();
  return (
    <div className="row client" role="group" aria-label={state.client}>
      <i className={`dot ${dotClass(state)}`} />
      <div>
        <strong>{state.client}</strong>
        {state.found && !hasFailed(state) && <p>{statusText(state, i18n)}</p>}
        {state.problems.map((problem) => (
          <p key={problem.message} className={`check ${problem.verdict}`}>
            {/* The Repair button takes the place of the advice. */}
            {checkText(state.can_repair ? { ...problem, fix: null } : problem)}
          </p>
        ))}
      </div>
      <div className="actions">
        {actionsFor(state).map((action) => (
          <Button key={action} className={buttonClass(action, state)} onPress={() => setChosen(action)}>
            {t(`assistants.${action}`)}
          </Button>
        ))}
      </div>
      {chosen && <SetupPrompt state={state} action={chosen} onClose={() => setChosen(undefined)} />}
    </div>
  );
}

function hasFailed(state: ClientState): boolean {
  return state.problems.some((problem) => problem.verdict === "failed");
}

/** The dots take the colours of a session's states. */
function dotClass(state: ClientState): string {
  if (hasFailed(state)) return "limited";
  if (!state.configured) return "";
  return state.last_connected ? "active" : "paused";
}

function statusText(state: ClientState, { t, language }: i18n): string {
  const facts: string[] = [];
  if (!state.configured) facts.push(t("assistants.notSetUp"));
  else if (!state.last_connected) facts.push(t("assistants.waiting"));
  else facts.push(t("assistants.connected", { when: relativeTime(state.last_connected, language) }));
  if (state.has_plugin) facts.push(t("assistants.plugin"));
  if (state.hooks) facts.push(t(state.last_hook ? "assistants.hooksRan" : "assistants.hooksWaiting"));
  return joinFacts(facts);
}

function actionsFor(state: ClientState): SetupAction[] {
  const actions: SetupAction[] = [];
  if (!state.configured) actions.push("connect");
  if (state.can_repair) actions.push("repair");
  // For an assistant that takes no hooks, `hooks` is null.
  if (state.configured && !state.can_repair && state.hooks === false) actions.push("addHooks");
  // A plugin is removed in the assistant itself.
  if (state.configured && !state.has_plugin) actions.push("disconnect");
  return actions;
}

function buttonClass(action: SetupAction, state: ClientState): string {
  if (action === "disconnect") return "button quiet";
  return state.found && action !== "addHooks" ? "button primary" : "button";
}
