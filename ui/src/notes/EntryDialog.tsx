import { Archive, ArchiveRestore, Pencil, Pin, PinOff, Trash2, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button, Dialog, Heading, Modal, ModalOverlay } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction } from "../core/actions";
import { IconButton } from "../core/components/IconButton";
import { Loaded } from "../core/components/States";
import { useToast } from "../core/components/Toasts";
import { useOperation } from "../core/queries";
import { deletedText } from "../core/wording";
import type { EntryCard, Revision } from "../generated/operations";
import { DeleteEntryPrompt } from "./DeleteEntryPrompt";
import { EntryView } from "./EntryView";
import { NotePrompt } from "./NotePrompt";

/** Laying out more takes seconds. Prepare shows a text of any length. */
const SHOWN_CHARS = 50_000;
const SHOWN_LINKS = 12;
const SHOWN_HISTORY = 100;

/** One entry among the others of its history, newest first, and what can be done to it. */
export function EntryDialog({
  notebook: name,
  entry: first,
  onClose,
}: {
  notebook: string;
  /** An entry's number, or a page's path. */
  entry: string;
  onClose: () => void;
}): ReactNode {
  const { t } = useTranslation();
  const [run, toast] = [useAction(), useToast()];
  const [entry, setEntry] = useState(first);
  const [asking, setAsking] = useState<"correct" | "delete">();
  const reading = useOperation("read_memory", { name, entry });
  const page = reading.data?.page;
  const isOurs =
    !page || (page.path.startsWith("Knowledge Base/") && !page.path.includes("/Evidence/") && page.version !== null);
  const revise = (action: Exclude<Revision, "correct" | "supersede">): void =>
    run(async () => {
      const { id, path } = await call("revise_memory", { name, entry, action });
      setEntry(path ?? String(id));
      return t(`memory.did_${action}`);
    });
  const forget = async (numberOrKey: string): Promise<string | undefined> => {
    onClose();
    const deleted = await call("forget_entry", { name, entry: numberOrKey });
    if (!page) return deletedText(t("memory.entryDeleted"), deleted, t);
    toast({ text: t("memory.trashed"), action: { label: t("review.undo"), run: () => revise("restore") } });
    return undefined;
  };
  const button = (action: Exclude<Revision, "correct" | "supersede">, icon: ReactNode): ReactNode => (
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
            <li
              key={step.id}
              className={step.id === own.id ? "entry current" : "entry"}
              aria-current={step.id === own.id}
            >
              <EntryView entry={step} />
              {step.id === own.id && own.text.length > SHOWN_CHARS && <small>{t("memory.cut")}</small>}
            </li>
          ))}
      </ol>
      {page && (
        <dl className="facts">
          {(["properties", "outline", "links", "backlinks"] as const)
            .filter((list) => page[list].length > 0)
            .map((list) => (
              <div key={list}>
                <dt>{t(`memory.${list}`)}</dt>
                <dd>
                  {page[list].slice(0, SHOWN_LINKS).map((item) =>
                    list === "properties" ? (
                      <div key={item}>{item}</div>
                    ) : list === "outline" ? (
                      <span key={item}>{item} </span>
                    ) : (
                      <Button key={item} className="inline-link" onPress={() => setEntry(item)}>
                        {item.split("/").pop()}
                      </Button>
                    ),
                  )}
                </dd>
              </div>
            ))}
        </dl>
      )}
      {!isOurs && <small>{t("memory.notOurs")}</small>}
      <div className="actions" hidden={!isOurs}>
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
        <NotePrompt
          notebook={name}
          entry={own}
          page={page ?? undefined}
          onSaved={(_, entry) => setEntry(entry)}
          onClose={() => setAsking(undefined)}
        />
      )}
      {asking === "delete" && (
        <DeleteEntryPrompt
          entry={page ? entry : String(own.id)}
          isPage={!!page}
          sharedKey={history.some(({ key }) => key !== undefined) ? own.key : undefined}
          onConfirm={(numberOrKey) => run(() => forget(numberOrKey))}
          onClose={() => setAsking(undefined)}
        />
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
