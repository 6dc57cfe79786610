import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { asFailure } from "../backend";
import { useChangeSettings } from "../core/actions";
import { ChoiceRow, Row } from "../core/components/Rows";
import { Loaded } from "../core/components/States";
import { useOperation } from "../core/queries";
import type { Settings } from "../generated/operations";
import { Backups, BackupSchedule } from "./Backups";
import { ClearAll } from "./ClearAll";
import { DesktopSettings } from "./DesktopSettings";
import { MeaningSettings } from "./MeaningSettings";
import { MediaSettings } from "./MediaSettings";
import { StoringSettings } from "./StoringSettings";

export function SettingsScreen({ onCleared }: { onCleared: () => void }): ReactNode {
  const { t } = useTranslation();
  const query = useOperation("get_status", {});
  if (query.isError && asFailure(query.error).code === "database_damaged") return <Rescue onCleared={onCleared} />;
  return (
    <Loaded query={query}>
      {(status) => (
        <div className="page narrow">
          <h1>{t("screens.settings")}</h1>
          <StoringSettings settings={status.settings} />
          <MeaningSettings meaning={status.meaning} resources={status.settings.resources} />
          <MediaSettings />
          <DesktopSettings wantsShortcut={status.settings.handoff_shortcut} />
          <AppearanceSettings settings={status.settings} />
          <section className="panel" aria-label={t("settings.data")}>
            <Row label={t("settings.location")} help={<code>{status.database}</code>} />
            <BackupSchedule hours={status.settings.backup_hours} />
            <Backups canBackUp />
            <ClearAll status={status} onCleared={onCleared} />
          </section>
          <small>{t("settings.version", { version: status.version })}</small>
        </div>
      )}
    </Loaded>
  );
}

function AppearanceSettings({ settings }: { settings: Settings }): ReactNode {
  const { t } = useTranslation();
  const change = useChangeSettings();
  return (
    <section className="panel" aria-label={t("settings.appearance")}>
      <ChoiceRow
        label={t("settings.language")}
        options={["system", "en", "zh"]}
        nameOf={(language) => t(`settings.${language}`)}
        value={settings.language}
        onChange={(language) => change({ language })}
      />
      <ChoiceRow
        label={t("settings.theme")}
        options={["system", "light", "dark"]}
        nameOf={(theme) => t(`settings.${theme}`)}
        value={settings.theme}
        onChange={(theme) => change({ theme })}
      />
    </section>
  );
}

/** All that Settings can offer while the database is damaged. */
function Rescue({ onCleared }: { onCleared: () => void }): ReactNode {
  const { t } = useTranslation();
  return (
    <div className="page narrow">
      <h1>{t("screens.settings")}</h1>
      <p role="alert">{t("backups.damaged")}</p>
      <section className="panel" aria-label={t("settings.data")}>
        <Backups canBackUp={false} />
        <ClearAll onCleared={onCleared} />
      </section>
    </div>
  );
}
