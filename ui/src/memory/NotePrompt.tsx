import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { SavingPrompt } from "../components/SavingPrompt";
import { TextBox } from "../components/TextBox";
import { useToast } from "../components/Toasts";
import type { EntryCard } from "../generated/operations";
import { rememberedText } from "../wording";

interface NotePromptProps {
  /** Empty to ask for a name. */
  notebook: string;
  /** The entry to correct, with all its text. */
  entry?: EntryCard;
  onSaved: (notebook: string, id: number) => void;
  onClose: () => void;
}

export function NotePrompt({ notebook, entry, onSaved, onClose }: NotePromptProps): ReactNode {
  const { t } = useTranslation();
  const toast = useToast();
  const [typed, setTyped] = useState({
    name: notebook,
    note: entry?.text ?? "",
    key: "",
    category: entry?.category ?? "",
    tags: entry?.tags?.join(", ") ?? "",
  });
  const { name, note: content, key, category, tags } = typed;
  const save = async (): Promise<void> => {
    if (entry) {
      onSaved(
        name,
        (
          await call("revise_memory", {
            name,
            entry: String(entry.id),
            content,
            category: category || " ",
            tags: [tags],
          })
        ).id,
      );
      toast({ text: t("memory.corrected") });
      return;
    }
    const saved = await call("remember_memory", {
      name,
      content,
      key: key.trim(),
      category,
      tags: tags ? [tags] : undefined,
    });
    if (saved.status === "paused") throw Object.assign(new Error(), { code: "paused" });
    toast({ text: rememberedText(saved, t), isFailure: saved.has_secret });
    onSaved(saved.name, saved.id ?? 0);
  };
  const box = (
    field: keyof typeof typed,
    more?: { hint?: string; isLong?: boolean; autoFocus?: boolean },
  ): ReactNode => (
    <TextBox
      label={t(`memory.${field}`)}
      value={typed[field]}
      onChange={(value) => setTyped({ ...typed, [field]: value })}
      {...more}
    />
  );
  const title = entry
    ? t("memory.correct")
    : notebook
      ? t("memory.addTo", { name: notebook })
      : t("memory.newNotebook");
  return (
    <SavingPrompt title={title} canSave={name.trim() !== "" && content.trim() !== ""} save={save} onClose={onClose}>
      {!notebook && box("name", { autoFocus: true })}
      {box("note", { hint: t("memory.noteHint"), isLong: true, autoFocus: !!notebook })}
      <div className="filters">
        {!entry && box("key", { hint: t("memory.optional") })}
        {box("category", { hint: t("memory.optional") })}
        {box("tags", { hint: t("memory.optional") })}
      </div>
      <small>{t(entry ? "memory.correctHelp" : "memory.keyHelp")}</small>
    </SavingPrompt>
  );
}
