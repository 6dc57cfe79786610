import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { BackupsNotice } from "../core/components/BackupsNotice";
import { Prompt } from "../core/components/Prompt";
import { Segments } from "../core/components/Segments";

const REACHES = ["oneValue", "wholeHistory"] as const;

interface DeleteEntryPromptProps {
  /** An entry's number, or a page's path. */
  entry: string;
  isPage: boolean;
  /** Its key, if other entries have had that key too. */
  sharedKey?: string;
  /** Gets the entry, or the key if its whole history is to go. */
  onConfirm: (numberOrKey: string) => void;
  onClose: () => void;
}

/** Asks before an entry is deleted, and for a key with a history whether all its values should go. */
export function DeleteEntryPrompt({ entry, isPage, sharedKey, onConfirm, onClose }: DeleteEntryPromptProps): ReactNode {
  const { t } = useTranslation();
  const [reach, setReach] = useState<(typeof REACHES)[number]>("oneValue");
  const key = isPage ? undefined : sharedKey;
  const toDelete = key !== undefined && reach === "wholeHistory" ? key : entry;
  return (
    <Prompt
      title={t("memory.deleteEntryTitle")}
      confirmLabel={t("contexts.delete")}
      isDestructive
      onConfirm={() => onConfirm(toDelete)}
      onClose={onClose}
    >
      <p>{t(isPage ? "memory.trashBody" : "memory.deleteEntryBody")}</p>
      {key !== undefined && (
        <>
          <Segments
            label={t("memory.deleteReach")}
            options={REACHES}
            nameOf={(reach) => t(`memory.${reach}`)}
            value={reach}
            onChange={setReach}
          />
          <p>{t(`memory.${reach}Body`, { key })}</p>
        </>
      )}
      {!isPage && <BackupsNotice />}
    </Prompt>
  );
}
