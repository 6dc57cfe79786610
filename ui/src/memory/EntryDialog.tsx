import { Archive, ArchiveRestore, Pencil, Pin, PinOff, Trash2, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button, Dialog, Heading, Modal, ModalOverlay } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { useAction } from "../actions";
import { call } from "../backend";
import { IconButton } from "../components/IconButton";
import { Prompt } from "../components/Prompt";
import { Loaded } from "../components/States";
import type { EntryCard, Revision } from "../generated/operations";
import { useOperation } from "../queries";
import { EntryView } from "./EntryView";
import { NotePrompt } from "./NotePrompt";

/** Laying out more takes seconds. Prepare shows a text of any length. */
const SHOWN_CHARS = 50_000;
const SHOWN_HISTORY = 100;

/** One entry among the others of its history, newest first, and what can be done to it. */
export function EntryDialog({
  notebook: name,
  id: firstId,
  onClose,
}: {
  notebook: string;
  id: number;
  onClose: () => void;
}): ReactNode {
  const { t } = useTranslation();
  const run = useAction();
  const [id, setId] = useState(firstId);
  const [asking, setAsking] = useState<"correct" | "delete">();
  const entry = String(id);
  const reading = useOperation("read_memory", { name, entry });
  const revise = (action: Exclude<Revision, "correct">): void =>
    run(async () => {
      setId((await call("revise_memory", { name, entry, action })).id);
      return t(`memory.did_${action}`);
    });
  const forget = async (): Promise<string> => {
    onClose();
    return t(
      (await call("forget_entry", { name, entry })).backups_remain
        ? "memory.deletedButBackedUp"
        : "memory.entryDeleted",
    );
  };
  const button = (action: Exclude<Revision, "correct">, icon: ReactNode): ReactNode => (
    <Button className="button" onPress={() => revise(action)}>
      {icon} {t(`memory.do_${action}`)}
    </Button>
  );
  const content = (own: EntryCard, history: EntryCard[]): ReactNode => (
    <>
      <ol className="timeline" tabIndex={0} aria-label={t("memory.history")}>
        {[{ ...own, text: own.text.slice(0, SHOWN_CHARS) }, ...history.slice(0, SHOWN_HISTORY)]
          .sort(
            (a, b) =>
              Number(a.status === "superseded") - Number(b.status === "superseded") ||
              b.date.localeCompare(a.date) ||
              b.id - a.id,
          )
          .map((step) => (
            <li key={step.id} className={step.id === id ? "entry current" : "entry"} aria-current={step.id === id}>
              <EntryView entry={step} />
              {step.id === id && own.text.length > SHOWN_CHARS && <small>{t("memory.cut")}</small>}
            </li>
          ))}
      </ol>
      <div className="actions">
        <IconButton label={t("memory.deleteEntry")} onPress={() => setAsking("delete")}>
          <Trash2 aria-hidden />
        </IconButton>
        {own.status === "current" || own.status === "uncertain"
          ? button("archive", <Archive aria-hidden />)
          : button("restore", <ArchiveRestore aria-hidden />)}
        {own.status !== "superseded" && (
          <>
            {own.pinned ? button("unpin", <PinOff aria-hidden />) : button("pin", <Pin aria-hidden />)}
            <Button className="button primary" onPress={() => setAsking("correct")}>
              <Pencil aria-hidden /> {t("memory.correct")}
            </Button>
          </>
        )}
      </div>
      {asking === "correct" && (
        <NotePrompt notebook={name} entry={own} onSaved={(_, id) => setId(id)} onClose={() => setAsking(undefined)} />
      )}
      {asking === "delete" && (
        <Prompt
          title={t("memory.deleteEntryTitle")}
          confirmLabel={t("contexts.delete")}
          isDestructive
          onConfirm={() => run(forget)}
          onClose={() => setAsking(undefined)}
        >
          <p>{t("memory.deleteEntryBody")}</p>
        </Prompt>
      )}
    </>
  );
  return (
    <ModalOverlay className="overlay" isOpen isDismissable onOpenChange={onClose}>
      <Modal className="modal wide">
        <Dialog className="sheet">
          <div className="with-control">
            <Heading slot="title">{t("memory.history")}</Heading>
            <IconButton label={t("prepare.close")} onPress={onClose}>
              <X aria-hidden />
            </IconButton>
          </div>
          <Loaded query={reading}>{({ entry, history }) => entry && content(entry, history)}</Loaded>
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}
