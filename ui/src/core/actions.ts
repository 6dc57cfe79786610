// Things the user does. Each one answers with a toast, whether it works or not.

import { useTranslation } from "react-i18next";
import { asFailure, call, choosePath, copyHandoff } from "../backend";
import type { ChangeSettings, WriteHandoff } from "../generated/operations";
import { useToast } from "./components/Toasts";
import type { Prepare } from "./navigation";
import { failureText } from "./wording";

/** Runs an action that resolves to what to tell the user, or to nothing if they cancelled. */
export function useAction(): (action: () => Promise<string | undefined>) => void {
  const { i18n } = useTranslation();
  const toast = useToast();
  return (action) => {
    action().then(
      (text) => text && toast({ text }),
      (error: unknown) => toast({ text: failureText(error, i18n), isFailure: true }),
    );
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

export function useSaveHandoff(): (handoff: WriteHandoff) => void {
  const { t } = useTranslation();
  const run = useAction();
  return (handoff) =>
    run(async () => {
      const path = await choosePath("save_handoff", "handoff");
      if (path === null) return undefined;
      await call("save_handoff", { handoff, path });
      return t("contexts.saved");
    });
}

export function useCopyHandoff(): (handoff: WriteHandoff) => void {
  const { t, i18n } = useTranslation();
  const run = useAction();
  const toast = useToast();
  const saveToFile = useSaveHandoff();
  return (handoff) =>
    run(async () => {
      try {
        return t("contexts.copied", { tokens: await copyHandoff(handoff) });
      } catch (error) {
        if (asFailure(error).code !== "clipboard_unavailable") throw error;
        const action = { label: t("contexts.saveInstead"), run: () => saveToFile(handoff) };
        toast({ text: failureText(error, i18n), isFailure: true, action });
        return undefined;
      }
    });
}

export function useOpenHistory(prepare: Prepare): () => void {
  const run = useAction();
  return () =>
    run(async () => {
      const file = await choosePath("open_history");
      if (file !== null) prepare({ file });
      return undefined;
    });
}
