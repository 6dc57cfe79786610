import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { failureText } from "../wording";
import { Prompt } from "./Prompt";

interface SavingPromptProps {
  title: string;
  /** By default it says Save. */
  confirmLabel?: string;
  isNarrow?: boolean;
  canSave: boolean;
  save: () => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
}

/** It stays open until what was typed is stored, so that a failure loses nothing. */
export function SavingPrompt({
  title,
  confirmLabel,
  isNarrow,
  canSave,
  save,
  onClose,
  children,
}: SavingPromptProps): ReactNode {
  const { t, i18n } = useTranslation();
  const [failure, setFailure] = useState<string>();
  const [isSaving, setIsSaving] = useState(false);
  const confirm = (): void => {
    setIsSaving(true);
    save().then(onClose, (error: unknown) => {
      setFailure(failureText(error, i18n));
      setIsSaving(false);
    });
  };
  return (
    <Prompt
      title={title}
      confirmLabel={confirmLabel ?? t("common.save")}
      canConfirm={canSave && !isSaving}
      isWide={!isNarrow}
      staysOpen
      onConfirm={confirm}
      onClose={onClose}
    >
      {children}
      {failure && (
        <p className="check failed" role="alert">
          {failure}
        </p>
      )}
    </Prompt>
  );
}
