import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { SavingPrompt } from "../core/components/SavingPrompt";
import { TextBox } from "../core/components/TextBox";
import { useToast } from "../core/components/Toasts";
import { useOperation } from "../core/queries";
import { rememberedText } from "../core/wording";
import type { EntryCard, PageFacts } from "../generated/operations";

interface NotePromptProps {
  /** Empty to ask for a name. */
  notebook: string;
  /** The entry to correct, with all its text. */
  entry?: EntryCard;
  page?: PageFacts;
  onSaved: (notebook: string, entry: string) => void;
  onClose: () => void;
}

export function NotePrompt({ notebook, entry, page, onSaved, onClose }: NotePromptProps): ReactNode {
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
  const notebooks = useOperation("list_memories", {}).data?.memories ?? [];
  const namesake = notebook
    ? undefined
    : notebooks.find((other) => other.name.toLowerCase() === name.trim().toLowerCase());
  /** The notebook in use that the user has agreed to add to. */
  const [agreed, setAgreed] = useState<string>();
  const mustAsk = namesake !== undefined && agreed !== namesake.name;
  // An edit must show the page as it was when the typing began.
  const [version] = useState(page?.version ?? undefined);
  const save = async (): Promise<void> => {
    if (entry) {
      const labels =
        category === (entry.category ?? "") && tags === (entry.tags?.join(", ") ?? "")
          ? {}
          : { category, tags: [tags] };
      const { id, path } = await call("revise_memory", {
        name,
        entry: page?.path ?? String(entry.id),
        content,
        version,
        ...labels,
        category: labels.category?.padEnd(1),
      });
      onSaved(name, path ?? String(id));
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
    onSaved(saved.name, saved.path ?? String(saved.id));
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
    <SavingPrompt
      title={title}
      canSave={name.trim() !== "" && content.trim() !== "" && !mustAsk}
      save={save}
      onClose={onClose}
    >
      {!notebook && box("name", { autoFocus: true })}
      {mustAsk && (
        <p role="alert">
          {t("memory.nameInUse", { name: namesake.name })}{" "}
          <Button className="inline-link" onPress={() => setAgreed(namesake.name)}>
            {t("memory.addToIt")}
          </Button>
        </p>
      )}
      {box("note", { hint: t("memory.noteHint"), isLong: true, autoFocus: !!notebook })}
      <div className="filters">
        {!entry && box("key", { hint: t("memory.optional") })}
        {box("category", { hint: t("memory.optional") })}
        {box("tags", { hint: t("memory.optional") })}
      </div>
      <small>{t(page ? "memory.editHelp" : entry ? "memory.correctHelp" : "memory.keyHelp")}</small>
    </SavingPrompt>
  );
}
