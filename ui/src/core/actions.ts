// Things the user does. Each one answers with a toast, whether it works or not.

import { useRef } from "react";
import { useTranslation } from "react-i18next";
import { asFailure, call } from "../backend";
import type { ChangeSettings, Code } from "../generated/operations";
import { useToast } from "./components/Toasts";
import { failureText } from "./wording";

/** It resolves to what to tell the user, or to nothing if they cancelled. */
type Action = () => Promise<string | undefined>;

/** The second click of a double-click comes within this time. */
const DOUBLE_CLICK_MS = 700;

/** The failures that one setting mends. */
const MENDING_SETTINGS = {
  paused: { enabled: true },
  saving_disabled: { save_contexts: true },
} satisfies Partial<Record<Code, ChangeSettings>>;

/** The setting that mends a failure, with the code under which its button's text is listed. */
export function mendingOf(
  error: unknown,
): { code: keyof typeof MENDING_SETTINGS; changes: ChangeSettings } | undefined {
  const { code } = asFailure(error);
  return code === "paused" || code === "saving_disabled" ? { code, changes: MENDING_SETTINGS[code] } : undefined;
}

/** Runs an action. If a setting stands in its way, the toast offers to change that and run it again. */
export function useAction(): (action: Action) => void {
  const { t, i18n } = useTranslation();
  const toast = useToast();
  const run = (action: Action): void => {
    action().then(
      (text) => {
        if (text) toast({ text });
      },
      (error: unknown) => {
        const mending = mendingOf(error);
        const remedy = mending && {
          label: t(`remedy.${mending.code}`),
          run: () => run(() => call("change_settings", mending.changes).then(action)),
        };
        toast({ text: failureText(error, i18n), isFailure: true, action: remedy });
      },
    );
  };
  return run;
}

/** As `useAction`, for an action that makes a copy of something. A double-click makes one. */
export function useSingleAction(): (action: Action) => void {
  const run = useAction();
  const busyUntil = useRef(0);
  return (action) => {
    const startedAt = performance.now();
    if (startedAt < busyUntil.current) return;
    busyUntil.current = Infinity;
    run(() => action().finally(() => (busyUntil.current = startedAt + DOUBLE_CLICK_MS)));
  };
}

export function useChangeSettings(): (changes: ChangeSettings) => void {
  const { t } = useTranslation();
  const run = useAction();
  return (changes) =>
    run(async () => {
      await call("change_settings", changes);
      // A new language or theme is its own answer.
      return changes.language || changes.theme ? undefined : t("settings.saved");
    });
}
