import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction, useChangeSettings } from "../core/actions";
import { MenuButton } from "../core/components/MenuButton";
import { Prompt } from "../core/components/Prompt";
import { ChoiceRow, Row } from "../core/components/Rows";
import { relativeTime } from "../core/format";
import { useOperation } from "../core/queries";
import type { Backup } from "../generated/operations";

/** The hours between backups: never, hourly, daily and weekly. */
const SCHEDULES = ["0", "1", "24", "168"] as const;

export function BackupSchedule({ hours }: { hours: number }): ReactNode {
  const { t } = useTranslation();
  const change = useChangeSettings();
  // The command line can set any number of hours, and then no option shows as chosen.
  const chosen = String(hours) as (typeof SCHEDULES)[number];
  return (
    <ChoiceRow
      label={t("backups.schedule")}
      help={t("backups.scheduleHelp")}
      options={SCHEDULES}
      nameOf={(hours) => t(`backups.every${hours}`)}
      value={chosen}
      onChange={(hours) => change({ backup_hours: Number(hours) })}
    />
  );
}

/** Says when the last backup was made, and offers to restore one or to make another. */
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

  const help = (): string => {
    if (backups[0]) return t("backups.last", { when: relativeTime(backups[0].created, i18n.language) });
    return t(safetyCopy ? "backups.onlySafetyCopy" : "backups.none");
  };
  const backUp = async (): Promise<string> => {
    await call("back_up", {});
    return t("backups.done");
  };
  const restore = async ({ path }: Backup): Promise<string> => {
    await call("restore_backup", { path });
    return t("backups.restored");
  };
  return (
    <>
      <Row label={t("backups.title")} help={help()}>
        <div className="actions">
          {choices.length > 0 && <MenuButton items={choices}>{t("backups.restore")}</MenuButton>}
          {canBackUp && (
            <Button className="button" onPress={() => run(backUp)}>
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
          onConfirm={() => run(() => restore(chosen))}
          onClose={() => setChosen(undefined)}
        >
          <p>{t("backups.restoreBody")}</p>
        </Prompt>
      )}
    </>
  );
}
