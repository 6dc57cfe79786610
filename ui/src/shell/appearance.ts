import { useEffect, useLayoutEffect } from "react";
import { useTranslation } from "react-i18next";
import type { DesktopDescription } from "../backend";
import { queryClient } from "../core/queries";
import type { Settings } from "../generated/operations";

/** The window keeps its own note of the language, for when the database cannot be read. */
const LANGUAGE_KEY = "language";

/** Applies the user's language and theme to the whole window, and returns the language. */
export function useAppearance(settings: Settings | undefined, desktop: DesktopDescription | undefined): string {
  const { i18n } = useTranslation();
  const storedChoice = settings?.language;
  useEffect(() => {
    if (storedChoice) localStorage.setItem(LANGUAGE_KEY, storedChoice);
  }, [storedChoice]);

  const choice = storedChoice ?? localStorage.getItem(LANGUAGE_KEY) ?? "system";
  const language = choice === "system" ? (desktop?.system_language ?? "en") : choice;
  const theme = settings?.theme ?? "system";
  useLayoutEffect(() => {
    document.documentElement.lang = language === "zh" ? "zh-CN" : language;
    document.documentElement.dataset.theme = theme;
    if (i18n.language === language) return;
    void i18n.changeLanguage(language);
    // The answers on screen hold messages in the language before.
    void queryClient.invalidateQueries();
  }, [i18n, language, theme]);
  return language;
}
