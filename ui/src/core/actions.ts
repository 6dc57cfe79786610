// Things the user does. Each one answers with a toast, whether it works or not.

import { useTranslation } from "react-i18next";
import { call } from "../backend";
import type { ChangeSettings } from "../generated/operations";
import { useToast } from "./components/Toasts";
import { failureText } from "./wording";

/** Runs an action that resolves to what to tell the user, or to nothing if they cancelled. */
export function useAction(): (action: () => Promise<string | undefined>) => void {
  const { i18n } = useTranslation();
  const toast = useToast();
  return (action) => {
    action().then(
      (text) => {
        if (text) toast({ text });
      },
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
