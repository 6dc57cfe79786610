import { useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction, useChangeSettings, useSingleAction } from "../core/actions";
import { MenuButton } from "../core/components/MenuButton";
import { Prompt } from "../core/components/Prompt";
import { ChoiceRow, Row } from "../core/components/Rows";
import { useToast } from "../core/components/Toasts";
import { dayAndTime, fileSize, joinFacts, relativeTime } from "../core/format";
import { useOperation } from "../core/queries";
import { failureText } from "../core/wording";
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
  const run = useSingleAction();
  const toast = useToast();
  const [chosen, setChosen] = useState<Backup>();
  const { backups = [], safety_copy: safetyCopy } = useOperation("list_backups", {}).data ?? {};
  const choices = [...backups, ...(safetyCopy ? [safetyCopy] : [])].map((backup) => ({
    label: joinFacts([
      dayAndTime(backup.created, i18n.language),
      t(`backups.${backup.kind}`),
      fileSize(backup.bytes, i18n.language),
    ]),
    run: () => setChosen(backup),
  }));

  const help = (): string => {
    if (backups[0]) return t("backups.last", { when: relativeTime(backups[0].created, i18n.language) });
    return t(safetyCopy ? "backups.onlySafetyCopy" : "backups.none");
  };
  const backUp = async (): Promise<string> => {
    toast({ text: t("backups.backingUp"), isWorking: true });
    await call("back_up", {});
    return t("backups.done");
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
      {chosen && <RestorePrompt backup={chosen} onClose={() => setChosen(undefined)} />}
    </>
  );
}

/** Says what a backup holds, and restores it if the user agrees. */
function RestorePrompt({ backup: { path, created }, onClose }: { backup: Backup; onClose: () => void }): ReactNode {
  const { t, i18n } = useTranslation();
  const run = useAction();
  const toast = useToast();
  // It unpacks the whole backup, so a change to the data must not run it again.
  const contents = useQuery({
    queryKey: ["inspect_backup", path],
    queryFn: () => call("inspect_backup", { path }),
    staleTime: "static",
  });
  const restore = async (): Promise<string> => {
    toast({ text: t("backups.restoring"), isWorking: true });
    await call("restore_backup", { path });
    return t("backups.restored");
  };
  return (
    <Prompt
      title={t("backups.restoreTitle", { when: dayAndTime(created, i18n.language) })}
      confirmLabel={t("backups.restore")}
      isDestructive
      canConfirm={contents.isSuccess}
      onConfirm={() => run(restore)}
      onClose={onClose}
    >
      {contents.isError ? (
        <p className="check failed">{failureText(contents.error, i18n)}</p>
      ) : (
        <strong>{contents.isSuccess ? t("backups.holds", { ...contents.data }) : t("common.loading")}</strong>
      )}
      <p>{t("backups.restoreBody")}</p>
    </Prompt>
  );
}
