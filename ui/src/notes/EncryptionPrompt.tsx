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

export function EncryptionPrompt({ notebook: name, isEncrypted, onClose }: EncryptionPromptProps): ReactNode {
  const { t } = useTranslation();
  const [run, toast] = [useAction(), useToast()];
  const [way] = useState<"encrypt" | "decrypt">(isEncrypted ? "decrypt" : "encrypt");
  const [recoveryKey, setRecoveryKey] = useState<string>();
  const [isWorking, setIsWorking] = useState(false);
  const change = async (): Promise<undefined> => {
    setIsWorking(true);
    const { recovery_key, plain_backups } = await call("set_encryption", {
      name,
      encrypted: way === "encrypt",
    }).finally(() => setIsWorking(false));
    toast(
      plain_backups.length > 0
        ? { text: t("memory.plainBackups", { paths: plain_backups.join(", ") }), isFailure: true }
        : { text: t(`memory.did_${way}`) },
    );
    if (recovery_key === null) onClose();
    else setRecoveryKey(recovery_key);
    return undefined;
  };
  // The key is shown only once, so the prompt must outlast the work.
  return recoveryKey === undefined ? (
    <Prompt
      title={t(`memory.${way}`)}
      confirmLabel={t(`memory.${way}`)}
      canConfirm={!isWorking}
      staysOpen
      onConfirm={() => run(change)}
      onClose={() => isWorking || onClose()}
    >
      <p>{t(`memory.${way}Body`)}</p>
    </Prompt>
  ) : (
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
