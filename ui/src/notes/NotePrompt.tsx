// The prompts in which a note is written or corrected.

import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call, pausedFailure } from "../backend";
import { SavingPrompt } from "../core/components/SavingPrompt";
import { TextBox } from "../core/components/TextBox";
import { useToast } from "../core/components/Toasts";
import { useLiveOperation, useNotebooks } from "../core/queries";
import type { EntryCard, PageFacts, Remembered, ReviseMemory } from "../generated/operations";
import { entryNumbers, useReplace } from "./replacing";
import { rememberedText } from "./wording";

interface NotePromptProps {
  /** With an empty name, the prompt asks for a new notebook's. */
  notebook: string;
  /** The text to start from. */
  outline?: string;
  onSaved: (notebook: string) => void;
  onClose: () => void;
}

export function NotePrompt({ notebook, outline = "", onSaved, onClose }: NotePromptProps): ReactNode {
  const { t } = useTranslation();
  const [name, setName] = useState(notebook);
  const [content, setContent] = useState(outline);
  const [reason, setReason] = useState("");
  const [key, setKey] = useState("");
  const [labels, setLabels] = useState<Labels>({ category: "", tags: "" });
  const [replacesText, setReplacesText] = useState("");
  const replaces = entryNumbers(replacesText);
  const announce = useAnnounceSaved();
  const isNewNotebook = notebook === "";

  // A user who means to start a notebook must not add to an old one unawares.
  const [agreedNotebook, setAgreedNotebook] = useState<string>();
  const namesake = useNotebooks().find((other) => other.name.toLowerCase() === name.trim().toLowerCase());
  const mustAsk = isNewNotebook && namesake !== undefined && namesake.name !== agreedNotebook;
  const isVault = namesake !== undefined && namesake.folder !== null;

  const save = async (): Promise<void> => {
    const tags = labels.tags ? [labels.tags] : undefined;
    const note = { name, content, key: key.trim(), category: labels.category, tags, replaces, reason };
    const saved = await call("remember_memory", note);
    if (saved.status === "paused") throw pausedFailure();
    announce(saved);
    onSaved(saved.name);
  };
  return (
    <SavingPrompt
      title={isNewNotebook ? t("memory.newNotebook") : t("memory.addTo", { name: notebook })}
      canSave={name.trim() !== "" && content.trim() !== "" && replaces !== undefined && !mustAsk}
      save={save}
      onClose={onClose}
    >
      {isNewNotebook && <TextBox label={t("memory.name")} value={name} onChange={setName} autoFocus />}
      {mustAsk && (
        <p role="alert">
          {t("memory.nameInUse", { name: namesake.name })}{" "}
          <Button className="inline-link" onPress={() => setAgreedNotebook(namesake.name)}>
            {t("memory.addToIt")}
          </Button>
        </p>
      )}
      <TextBox
        label={t("memory.note")}
        hint={t("memory.noteHint")}
        value={content}
        onChange={setContent}
        isLong
        autoFocus={!isNewNotebook}
      />
      {isVault && (
        <DraftHints
          vault={namesake.name}
          draft={content}
          onLink={(link) => setContent(`${content.trimEnd()} ${link}`)}
        />
      )}
      <div className="filters">
        <TextBox label={t("memory.key")} hint={t("memory.optional")} value={key} onChange={setKey} />
        <LabelBoxes labels={labels} onChange={setLabels} />
      </div>
      <small>{t("memory.keyHelp")}</small>
      {isVault && (
        <TextBox label={t("tending.reason")} hint={t("memory.optional")} value={reason} onChange={setReason} />
      )}
      {!isNewNotebook && !isVault && (
        <TextBox
          label={t("memory.replacesEntries")}
          hint={t("memory.replacesHint")}
          value={replacesText}
          onChange={setReplacesText}
        />
      )}
    </SavingPrompt>
  );
}

interface DraftHintsProps {
  vault: string;
  draft: string;
  onLink: (link: string) => void;
}

/** The pages that a draft nearly repeats, and those that it could link to. */
function DraftHints({ vault, draft, onLink }: DraftHintsProps): ReactNode {
  const { t } = useTranslation();
  const hasText = draft.trim() !== "";
  const plan = useLiveOperation("plan_note", { name: vault, draft }, undefined, hasText).data;
  if (!plan || !hasText) return null;
  return (
    <>
      {plan.duplicates.length > 0 && (
        <p className="check warning" role="status">
          {t("tending.nearlyRepeats", { links: plan.duplicates.join(" ") })}
        </p>
      )}
      {plan.links.length > 0 && (
        <div className="chips">
          <small>{t("tending.addLink")}</small>
          {plan.links.map((link) => (
            <Button key={link} className="chip" onPress={() => onLink(link)}>
              {link}
            </Button>
          ))}
        </div>
      )}
    </>
  );
}

/** Says that a note is saved, and offers to replace the entry that it is likeliest to have changed. */
function useAnnounceSaved(): (saved: Remembered) => void {
  const { t } = useTranslation();
  const toast = useToast();
  const replace = useReplace();
  return (saved) => {
    const { id, name } = saved;
    const isSettled = saved.supersedes !== null || saved.replaced.length > 0;
    const older = saved.replaces[0] ?? saved.related[0];
    if (!older || id === null || isSettled || saved.has_secret) {
      toast({ text: rememberedText(saved, t), isFailure: saved.has_secret });
      return;
    }
    const action = { label: t("memory.replaceEntry", { id: older.id }), run: () => replace(name, id, older.id) };
    toast({ text: t("memory.mayReplace", { id: older.id, said: older.said }), action });
  };
}

interface CorrectionPromptProps {
  notebook: string;
  /** The entry to correct, with all its text. */
  entry: EntryCard;
  page?: PageFacts;
  onSaved: (numberOrPath: string) => void;
  onClose: () => void;
}

export function CorrectionPrompt({ notebook, entry, page, onSaved, onClose }: CorrectionPromptProps): ReactNode {
  const { t } = useTranslation();
  const toast = useToast();
  const oldLabels = { category: entry.category ?? "", tags: entry.tags?.join(", ") ?? "" };
  const [content, setContent] = useState(entry.text);
  const [labels, setLabels] = useState(oldLabels);
  // The version from when the typing began is sent, so that a change made meanwhile is not overwritten.
  const [version] = useState(page?.version ?? undefined);

  const save = async (): Promise<void> => {
    const { id, path } = await call("revise_memory", {
      name: notebook,
      entry: page?.path ?? String(entry.id),
      content,
      version,
      ...changedLabels(oldLabels, labels),
    });
    onSaved(path ?? String(id));
    toast({ text: t("memory.corrected") });
  };
  return (
    <SavingPrompt title={t("memory.correct")} canSave={content.trim() !== ""} save={save} onClose={onClose}>
      <TextBox
        label={t("memory.note")}
        hint={t("memory.noteHint")}
        value={content}
        onChange={setContent}
        isLong
        autoFocus
      />
      <div className="filters">
        <LabelBoxes labels={labels} onChange={setLabels} />
      </div>
      <small>{t(page ? "memory.editHelp" : "memory.correctHelp")}</small>
    </SavingPrompt>
  );
}

/** An entry's labels as they are typed. The tags are one text, which the product splits at its commas. */
interface Labels {
  category: string;
  tags: string;
}

/** The product takes an empty argument for one that was not given, and a blank category for the removal of the old. */
const NO_CATEGORY = " ";

function changedLabels(before: Labels, after: Labels): Pick<ReviseMemory, "category" | "tags"> {
  if (after.category === before.category && after.tags === before.tags) return {};
  return { category: after.category || NO_CATEGORY, tags: [after.tags] };
}

function LabelBoxes({ labels, onChange }: { labels: Labels; onChange: (labels: Labels) => void }): ReactNode {
  const { t } = useTranslation();
  return (
    <>
      <TextBox
        label={t("memory.category")}
        hint={t("memory.optional")}
        value={labels.category}
        onChange={(category) => onChange({ ...labels, category })}
      />
      <TextBox
        label={t("memory.tags")}
        hint={t("memory.optional")}
        value={labels.tags}
        onChange={(tags) => onChange({ ...labels, tags })}
      />
    </>
  );
}
