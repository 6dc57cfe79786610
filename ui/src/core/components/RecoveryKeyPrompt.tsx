import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { call } from "../../backend";
import { SavingPrompt } from "./SavingPrompt";
import { TextBox } from "./TextBox";
import { useToast } from "./Toasts";

/** Takes the recovery key into a keychain that lacks it. */
export function RecoveryKeyPrompt({ onClose }: { onClose: () => void }): ReactNode {
  const { t } = useTranslation();
  const toast = useToast();
  const [key, setKey] = useState("");
  const unlock = async (): Promise<void> => {
    await call("use_recovery_key", { recovery_key: key });
    toast({ text: t("remedy.unlocked") });
  };
  return (
    <SavingPrompt
      title={t("remedy.recoveryTitle")}
      confirmLabel={t("remedy.unlock")}
      canSave={key.trim() !== ""}
      save={unlock}
      onClose={onClose}
    >
      <p>{t("remedy.recoveryBody")}</p>
      <TextBox label={t("memory.recoveryKey")} value={key} onChange={setKey} autoFocus />
    </SavingPrompt>
  );
}
