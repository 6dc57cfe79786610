import { useState, type ReactNode } from "react";
import { Input, Label, TextField } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction } from "../core/actions";
import { Prompt } from "../core/components/Prompt";
import { useToast } from "../core/components/Toasts";

interface EncryptionPromptProps {
  notebook: string;
  isEncrypted: boolean;
  onClose: () => void;
}

/** Encrypts a notebook or undoes that. A new recovery key is shown afterwards. */
export function EncryptionPrompt({ notebook, isEncrypted, onClose }: EncryptionPromptProps): ReactNode {
  const { t } = useTranslation();
  const run = useAction();
  const toast = useToast();
  // The direction is fixed at the opening, since `isEncrypted` changes while the prompt is still open.
  const [direction] = useState<"encrypt" | "decrypt">(isEncrypted ? "decrypt" : "encrypt");
  const [recoveryKey, setRecoveryKey] = useState<string>();
  const [isWorking, setIsWorking] = useState(false);

  const change = async (): Promise<undefined> => {
    setIsWorking(true);
    const work = call("set_encryption", { name: notebook, encrypted: direction === "encrypt" });
    const { recovery_key, plain_backups, bytes_remain } = await work.finally(() => setIsWorking(false));
    if (plain_backups.length > 0) {
      toast({ text: t("memory.plainBackups", { paths: plain_backups.join(", ") }), isFailure: true });
    } else {
      const done = t(`memory.did_${direction}`);
      toast({ text: bytes_remain ? t("remains.after", { done, remains: t("remains.bytes") }) : done });
    }
    if (recovery_key === null) onClose();
    else setRecoveryKey(recovery_key);
    return undefined;
  };
  // The key is shown only once, so the prompt must outlast the work.
  const closeUnlessWorking = (): void => {
    if (!isWorking) onClose();
  };

  if (recoveryKey !== undefined) {
    return (
      <Prompt
        title={t("memory.recoveryKey")}
        confirmLabel={t("memory.keyKept")}
        isWide
        isNotice
        staysOpen
        onConfirm={onClose}
        onClose={onClose}
      >
        <RecoveryKey value={recoveryKey} />
      </Prompt>
    );
  }
  return (
    <Prompt
      title={t(`memory.${direction}`)}
      confirmLabel={t(`memory.${direction}`)}
      canConfirm={!isWorking}
      staysOpen
      onConfirm={() => run(change)}
      onClose={closeUnlessWorking}
    >
      <p>{t(`memory.${direction}Body`)}</p>
    </Prompt>
  );
}

export function RecoveryKey({ value }: { value: string }): ReactNode {
  const { t } = useTranslation();
  return (
    <>
      <p>{t("memory.recoveryBody")}</p>
      <TextField className="field key" value={value} isReadOnly autoFocus>
        <Label>{t("memory.recoveryKey")}</Label>
        <Input onFocus={(event) => event.target.select()} />
      </TextField>
    </>
  );
}
