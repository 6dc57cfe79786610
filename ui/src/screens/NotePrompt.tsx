import { FileUp } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button, Input, Label, TextArea, TextField } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { useImportNotes } from "../actions";
import { call } from "../backend";
import { Prompt } from "../components/Prompt";
import { useToast } from "../components/Toasts";
import { failureText, rememberedText } from "../wording";

interface NotePromptProps {
  /** Empty to ask for a name. */
  notebook: string;
  onSaved: (notebook: string) => void;
  onClose: () => void;
}

/** It stays open until the note is stored, so that a failure loses nothing that was typed. */
export function NotePrompt({ notebook, onSaved, onClose }: NotePromptProps): ReactNode {
  const { t, i18n } = useTranslation();
  const [toast, importNotes] = [useToast(), useImportNotes()];
  const [name, setName] = useState(notebook);
  const [content, setContent] = useState("");
  const [failure, setFailure] = useState<string>();
  const finish = (name: string): void => {
    onSaved(name);
    onClose();
  };
  const save = (): void =>
    void call("remember_memory", { name, content }).then(
      (saved) => {
        if (saved.status === "paused") {
          setFailure(t("errors.paused"));
          return;
        }
        toast({ text: rememberedText(saved, t), isFailure: saved.has_secret });
        finish(saved.name);
      },
      (error: unknown) => setFailure(failureText(error, i18n)),
    );
  return (
    <Prompt
      title={notebook ? t("memory.addTo", { name: notebook }) : t("memory.newNotebook")}
      confirmLabel={t("common.save")}
      canConfirm={name.trim() !== "" && content.trim() !== ""}
      isWide
      staysOpen
      onConfirm={save}
      onClose={onClose}
    >
      {!notebook && (
        <TextField className="field" value={name} onChange={setName} maxLength={120} autoFocus>
          <Label>{t("memory.name")}</Label>
          <Input />
        </TextField>
      )}
      <TextField className="field" value={content} onChange={setContent} autoFocus={!!notebook}>
        <Label>{t("memory.note")}</Label>
        <TextArea placeholder={t("memory.noteHint")} />
      </TextField>
      {!notebook && content === "" && (
        <Button className="button quiet" isDisabled={name.trim() === ""} onPress={() => importNotes(name, finish)}>
          <FileUp aria-hidden /> {t("memory.fromFile")}
        </Button>
      )}
      {failure && (
        <p className="check failed" role="alert">
          {failure}
        </p>
      )}
    </Prompt>
  );
}
