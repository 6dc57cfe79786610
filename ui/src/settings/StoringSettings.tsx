import { useState, type ReactNode } from "react";
import { Input, NumberField } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { useChangeSettings } from "../core/actions";
import { Prompt } from "../core/components/Prompt";
import { ChoiceRow, Row, SwitchRow } from "../core/components/Rows";
import type { Settings } from "../generated/operations";

const PROMINENCES = ["off", "light", "balanced", "maximal"] as const;
const SWITCHES = [
  "enabled",
  "save_contexts",
  "save_mcp_results",
  "read_transcripts",
  "search_sessions",
  "keep_pruned_sessions",
] as const;
/** A session whose transcript is gone stays only while all of these are on. */
const KEEPING_SWITCHES = ["read_transcripts", "search_sessions", "keep_pruned_sessions"];
/** The product keeps a snapshot for ten years at most. */
const MAX_RETENTION_DAYS = 3650;

/** What TOMC may keep and read, and for how long. */
export function StoringSettings({ settings }: { settings: Settings }): ReactNode {
  const { t } = useTranslation();
  const change = useChangeSettings();
  const [turningOff, setTurningOff] = useState<string>();
  const losesKeptSessions = (name: string): boolean =>
    settings.search_sessions && settings.keep_pruned_sessions && KEEPING_SWITCHES.includes(name);
  return (
    <section className="panel" aria-label={t("settings.storing")}>
      {SWITCHES.map((name) => (
        <SwitchRow
          key={name}
          label={t(`settings.${name}`)}
          help={t(`settings.${name}Help`)}
          isOn={settings[name]}
          isDisabled={
            (name === "save_mcp_results" && !settings.save_contexts) ||
            (name === "keep_pruned_sessions" && !settings.search_sessions)
          }
          onChange={(isOn) => (!isOn && losesKeptSessions(name) ? setTurningOff(name) : change({ [name]: isOn }))}
        />
      ))}
      {turningOff && (
        <Prompt
          title={t("past.loseKeptTitle")}
          confirmLabel={t("past.turnOff")}
          isDestructive
          onConfirm={() => change({ [turningOff]: false })}
          onClose={() => setTurningOff(undefined)}
        >
          <p>{t("past.loseKeptBody")}</p>
        </Prompt>
      )}
      <Retention days={settings.retention_days} />
      <ChoiceRow
        label={t("settings.prominence")}
        help={t(`settings.${settings.prominence}Offers`)}
        options={PROMINENCES}
        nameOf={(level) => t(`settings.${level}Level`)}
        value={settings.prominence}
        onChange={(prominence) => change({ prominence })}
      />
    </section>
  );
}

/** A shorter time deletes snapshots at once, so the user is asked first. */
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
        maxValue={MAX_RETENTION_DAYS}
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
