// What an import may have to ask, and what it has to say afterwards.

import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { Prompt } from "../core/components/Prompt";
import { SavingPrompt } from "../core/components/SavingPrompt";
import { Segments } from "../core/components/Segments";
import { NameBox, TextBox } from "../core/components/TextBox";
import type { ImportNotes, ImportReport } from "../generated/operations";
import { RecoveryKey } from "./EncryptionPrompt";

export type StoreAnswers = Pick<ImportNotes, "toon_key" | "encrypted">;

interface EncryptedStorePromptProps {
  onConfirm: (answers: StoreAnswers) => Promise<unknown>;
  onClose: () => void;
}

/** Asks for the key of an encrypted store, and how to keep its notes. */
export function EncryptedStorePrompt({ onConfirm, onClose }: EncryptedStorePromptProps): ReactNode {
  const { t } = useTranslation();
  const [key, setKey] = useState("");
  const [way, setWay] = useState<"keepEncrypted" | "asPlainText">("keepEncrypted");
  return (
    <SavingPrompt
      title={t("memory.storeIsEncrypted")}
      confirmLabel={t("contexts.import")}
      canSave={key.trim() !== ""}
      save={() => onConfirm({ toon_key: key.trim(), encrypted: way === "keepEncrypted" })}
      onClose={onClose}
    >
      <TextBox label={t("memory.storeKey")} hint={t("memory.storeKeyHint")} value={key} onChange={setKey} autoFocus />
      <Segments
        label={t("memory.storeIsEncrypted")}
        options={["keepEncrypted", "asPlainText"]}
        nameOf={(way) => t(`memory.${way}`)}
        value={way}
        onChange={setWay}
      />
      <p>{t(way === "keepEncrypted" ? "memory.encryptBody" : "memory.asPlainTextBody")}</p>
    </SavingPrompt>
  );
}

interface VaultNamePromptProps {
  takenName: string;
  suggestedName: string;
  onConfirm: (name: string) => Promise<unknown>;
  onClose: () => void;
}

/** Asks for a vault's name, when a notebook has that of its folder. */
export function VaultNamePrompt({ takenName, suggestedName, onConfirm, onClose }: VaultNamePromptProps): ReactNode {
  const { t } = useTranslation();
  const [name, setName] = useState(suggestedName);
  return (
    <SavingPrompt
      title={t("memory.nameVault")}
      confirmLabel={t("memory.confirmVault")}
      isNarrow
      canSave={name.trim() !== ""}
      save={() => onConfirm(name)}
      onClose={onClose}
    >
      <p>{t("memory.nameVaultBody", { name: takenName })}</p>
      <NameBox label={t("memory.name")} value={name} onChange={setName} />
    </SavingPrompt>
  );
}

export function ImportRemarks({ report, onClose }: { report: ImportReport; onClose: () => void }): ReactNode {
  const { t } = useTranslation();
  return (
    <Prompt
      title={t("memory.imported", { ...report })}
      confirmLabel={t("prepare.close")}
      isWide
      isNotice
      staysOpen={report.recovery_key !== undefined}
      onConfirm={onClose}
      onClose={onClose}
    >
      {report.recovery_key !== undefined && <RecoveryKey value={report.recovery_key} />}
      <ul lang="en">
        {report.remarks.map((remark) => (
          <li key={remark}>{remark}</li>
        ))}
      </ul>
    </Prompt>
  );
}
