// The ways to begin a handoff or send one on, which other features offer too.

import { useTranslation } from "react-i18next";
import { asFailure, call, choosePath, copyHandoff } from "../backend";
import { useAction } from "../core/actions";
import { useToast } from "../core/components/Toasts";
import type { Prepare } from "../core/navigation";
import { failureText } from "../core/wording";
import type { WriteHandoff } from "../generated/operations";

/** Asks where to save a handoff, and saves it there. */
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

/** Copies a handoff, and offers a file instead if the clipboard does not take it. A `title` names it in the toast. */
export function useCopyHandoff(): (handoff: WriteHandoff, title?: string) => void {
  const { t, i18n } = useTranslation();
  const run = useAction();
  const toast = useToast();
  const saveToFile = useSaveHandoff();
  return (handoff, title) =>
    run(async () => {
      try {
        const tokens = await copyHandoff(handoff);
        return title === undefined ? t("contexts.copied", { tokens }) : t("contexts.copiedNamed", { title, tokens });
      } catch (error) {
        if (asFailure(error).code !== "clipboard_unavailable") throw error;
        const action = { label: t("contexts.saveInstead"), run: () => saveToFile(handoff) };
        toast({ text: failureText(error, i18n), isFailure: true, action });
        return undefined;
      }
    });
}

/** Asks for a file, and shows it on the Prepare screen. */
export function useOpenHistory(prepare: Prepare): () => void {
  const run = useAction();
  return () =>
    run(async () => {
      const file = await choosePath("open_history");
      if (file !== null) prepare({ file });
      return undefined;
    });
}
