import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { asFailure, call } from "../backend";
import { SavingPrompt } from "../core/components/SavingPrompt";
import { TextBox } from "../core/components/TextBox";
import { useToast } from "../core/components/Toasts";

interface MovePromptProps {
  vault: string;
  page: string;
  onMoved: (path: string) => void;
  onClose: () => void;
}

/** Moves or renames a page. If that changes the user's own files, it names them and asks again. */
export function MovePrompt({ vault, page, onMoved, onClose }: MovePromptProps): ReactNode {
  const { t } = useTranslation();
  const toast = useToast();
  const [to, setTo] = useState(page);
  const [reason, setReason] = useState("");
  const [warnedOf, setWarnedOf] = useState<string>();
  const outside = warnedOf === to;
  const move = async (): Promise<void> => {
    try {
      const moved = await call("move_page", { name: vault, page, to, reason, outside });
      onMoved(moved.path);
      toast({ text: moved.summary });
    } catch (error) {
      if (asFailure(error).code === "confirmation_required") setWarnedOf(to);
      throw error;
    }
  };
  return (
    <SavingPrompt
      title={t("tending.moveTitle")}
      confirmLabel={t(outside ? "tending.moveAnyway" : "tending.confirmMove")}
      canSave={to.trim() !== "" && to !== page}
      save={move}
      onClose={onClose}
    >
      <TextBox label={t("tending.newPath")} value={to} onChange={setTo} autoFocus />
      <TextBox label={t("tending.reason")} hint={t("memory.optional")} value={reason} onChange={setReason} />
      <small>{t("tending.moveHelp")}</small>
    </SavingPrompt>
  );
}
