import { useState, type ReactNode } from "react";
import { Input, NumberField } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { asFailure, startAtLogin } from "../backend";
import { useAction, useChangeSettings } from "../core/actions";
import { Prompt } from "../core/components/Prompt";
import { Row, SwitchRow } from "../core/components/Rows";
import { Segments } from "../core/components/Segments";
import { Loaded } from "../core/components/States";
import { queryClient, useDesktop, useOperation } from "../core/queries";
import type { LanguageChoice, Theme } from "../generated/operations";
import { Backups, BackupSchedule } from "./Backups";
import { ClearAll } from "./ClearAll";
import { MeaningSettings } from "./MeaningSettings";

const PROMINENCES = ["off", "light", "balanced", "maximal"] as const;
const SWITCHES = ["enabled", "save_contexts", "save_mcp_results", "read_transcripts"] as const;

export function SettingsScreen({ onCleared }: { onCleared: () => void }): ReactNode {
  const { t } = useTranslation();
  const change = useChangeSettings();
  const query = useOperation("get_status", {});
  if (query.isError && asFailure(query.error).code === "database_damaged") return <Rescue />;
  return (
    <Loaded query={query}>
      {(status) => (
        <div className="page narrow">
          <h1>{t("screens.settings")}</h1>
          <section className="panel" aria-label={t("settings.storing")}>
            {SWITCHES.map((name) => (
              <SwitchRow
                key={name}
                label={t(`settings.${name}`)}
                help={t(`settings.${name}Help`)}
                isOn={status.settings[name]}
                isDisabled={name === "save_mcp_results" && !status.settings.save_contexts}
                onChange={(isOn) => change({ [name]: isOn })}
              />
            ))}
            <Retention days={status.settings.retention_days} />
            <Row label={t("settings.prominence")} help={t(`settings.${status.settings.prominence}Offers`)}>
              <Segments
                label={t("settings.prominence")}
                options={PROMINENCES}
                nameOf={(level) => t(`settings.${level}Level`)}
                value={status.settings.prominence}
                onChange={(prominence) => change({ prominence })}
              />
            </Row>
          </section>
          <MeaningSettings meaning={status.meaning} resources={status.settings.resources} />
          <DesktopSettings wantsShortcut={status.settings.handoff_shortcut} />
          <section className="panel" aria-label={t("settings.appearance")}>
            <Choice
              label={t("settings.language")}
              options={["system", "en", "zh"]}
              value={status.settings.language}
              onChange={(language) => change({ language })}
            />
            <Choice
              label={t("settings.theme")}
              options={["system", "light", "dark"]}
              value={status.settings.theme}
              onChange={(theme) => change({ theme })}
            />
          </section>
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

/** All that Settings can offer while the database is damaged. */
function Rescue(): ReactNode {
  const { t } = useTranslation();
  return (
    <div className="page narrow">
      <h1>{t("screens.settings")}</h1>
      <p role="alert">{t("backups.damaged")}</p>
      <section className="panel" aria-label={t("settings.data")}>
        <Backups canBackUp={false} />
      </section>
    </div>
  );
}

function DesktopSettings({ wantsShortcut }: { wantsShortcut: boolean }): ReactNode {
  const { t } = useTranslation();
  const [run, change, desktop] = [useAction(), useChangeSettings(), useDesktop()];
  const setStart = (isOn: boolean): void =>
    run(async () => {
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

function Retention({ days }: { days: number }): ReactNode {
  const { t } = useTranslation();
  const change = useChangeSettings();
  const [shorter, setShorter] = useState<number>();
  const choose = (chosen: number): void => {
    if (chosen < days) setShorter(chosen);
    if (chosen > days) change({ retention_days: chosen });
  };
  return (
    <Row label={t("settings.retention")} help={t("settings.retentionHelp")}>
      <NumberField
        className="number"
        aria-label={t("settings.retention")}
        value={shorter ?? days}
        minValue={1}
        maxValue={3650}
        step={1}
        isWheelDisabled
        onChange={choose}
      >
        <Input /> {t("settings.days")}
      </NumberField>
      {shorter !== undefined && (
        <Prompt
          title={t("settings.shortenTitle")}
          confirmLabel={t("settings.shorten")}
          isDestructive
          onConfirm={() => change({ retention_days: shorter })}
          onClose={() => setShorter(undefined)}
        >
          <p>{t("settings.shortenBody")}</p>
        </Prompt>
      )}
    </Row>
  );
}

interface ChoiceProps<T> {
  label: string;
  options: T[];
  value: T;
  onChange: (value: T) => void;
}

function Choice<T extends LanguageChoice | Theme>({ label, options, value, onChange }: ChoiceProps<T>): ReactNode {
  const { t } = useTranslation();
  const nameOf = (option: LanguageChoice | Theme): string => t(`settings.${option}`);
  return (
    <Row label={label}>
      <Segments label={label} options={options} nameOf={nameOf} value={value} onChange={onChange} />
    </Row>
  );
}
