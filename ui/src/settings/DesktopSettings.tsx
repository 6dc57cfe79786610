import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { startAtLogin } from "../backend";
import { useAction, useChangeSettings } from "../core/actions";
import { SwitchRow } from "../core/components/Rows";
import { queryClient, useDesktop } from "../core/queries";

/** Starting at login, and the shortcut that copies the latest handoff. */
export function DesktopSettings({ wantsShortcut }: { wantsShortcut: boolean }): ReactNode {
  const { t } = useTranslation();
  const run = useAction();
  const change = useChangeSettings();
  const desktop = useDesktop();
  const setStart = (isOn: boolean): void =>
    run(async () => {
      // The system's own list is the only record of this, so no change to the data announces it.
      await startAtLogin(isOn).finally(() => queryClient.invalidateQueries({ queryKey: ["desktop"] }));
      return t("settings.saved");
    });
  return (
    <section className="panel" aria-label={t("settings.desktop")}>
      <SwitchRow
        label={t("settings.login")}
        help={t("settings.loginHelp")}
        isOn={!!desktop?.starts_at_login}
        onChange={setStart}
      />
      <SwitchRow
        label={t("settings.shortcut")}
        help={t(wantsShortcut && !desktop?.shortcut_is_active ? "settings.shortcutTaken" : "settings.shortcutHelp")}
        isOn={wantsShortcut}
        onChange={(handoff_shortcut) => change({ handoff_shortcut })}
      />
    </section>
  );
}
