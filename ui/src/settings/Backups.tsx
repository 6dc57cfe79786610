import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction, useChangeSettings } from "../core/actions";
import { MenuButton } from "../core/components/MenuButton";
import { Prompt } from "../core/components/Prompt";
import { Row } from "../core/components/Rows";
import { Segments } from "../core/components/Segments";
import { relativeTime } from "../core/format";
import { useOperation } from "../core/queries";
import type { Backup } from "../generated/operations";

const SCHEDULES = ["0", "1", "24", "168"] as const;

export function BackupSchedule({ hours }: { hours: number }): ReactNode {
  const { t } = useTranslation();
  const change = useChangeSettings();
  return (
    <Row label={t("backups.schedule")} help={t("backups.scheduleHelp")}>
      <Segments
        label={t("backups.schedule")}
        options={SCHEDULES}
        nameOf={(hours) => t(`backups.every${hours}`)}
        value={String(hours) as "0"}
        onChange={(hours) => change({ backup_hours: Number(hours) })}
      />
    </Row>
  );
}

export function Backups({ canBackUp }: { canBackUp: boolean }): ReactNode {
  const { t, i18n } = useTranslation();
  const run = useAction();
  const [chosen, setChosen] = useState<Backup>();
  const { backups = [], safety_copy: safetyCopy } = useOperation("list_backups", {}).data ?? {};
  const when = ({ created }: Backup): string => new Date(created).toLocaleString(i18n.language);
  const choices = backups.map((backup) => ({ label: when(backup), run: () => setChosen(backup) }));
  if (safetyCopy) {
    choices.push({ label: t("backups.safetyCopy", { when: when(safetyCopy) }), run: () => setChosen(safetyCopy) });
  }
  const help = backups[0]
    ? t("backups.last", { when: relativeTime(backups[0].created, i18n.language) })
    : t(safetyCopy ? "backups.onlySafetyCopy" : "backups.none");
  return (
    <>
      <Row label={t("backups.title")} help={help}>
        <div className="actions">
          {choices.length > 0 && <MenuButton items={choices}>{t("backups.restore")}</MenuButton>}
          {canBackUp && (
            <Button className="button" onPress={() => run(() => call("back_up", {}).then(() => t("backups.done")))}>
              {t("backups.now")}
            </Button>
          )}
        </div>
      </Row>
      {chosen && (
        <Prompt
          title={t("backups.restoreTitle", { when: when(chosen) })}
          confirmLabel={t("backups.restore")}
          isDestructive
          onConfirm={() => run(() => call("restore_backup", { path: chosen.path }).then(() => t("backups.restored")))}
          onClose={() => setChosen(undefined)}
        >
          <p>{t("backups.restoreBody")}</p>
        </Prompt>
      )}
    </>
  );
}
