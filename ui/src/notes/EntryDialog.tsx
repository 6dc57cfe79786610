import { useQuery } from "@tanstack/react-query";
import { Archive, ArchiveRestore, FolderInput, Pencil, Pin, PinOff, Trash2, X, type LucideIcon } from "lucide-react";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { Button, Dialog, Heading, Modal, ModalOverlay } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction } from "../core/actions";
import { IconButton } from "../core/components/IconButton";
import { Loaded } from "../core/components/States";
import { useToast } from "../core/components/Toasts";
import { useOperation } from "../core/queries";
import { deletedText } from "../core/wording";
import type { EntryCard, PageAbilities, PageFacts, Revision } from "../generated/operations";
import { DeleteEntryPrompt } from "./DeleteEntryPrompt";
import { PageDetails, Timeline } from "./EntryHistory";
import { MovePrompt } from "./MovePrompt";
import { CorrectionPrompt } from "./NotePrompt";

/** The revisions that take one click and no text. */
type QuickRevision = Exclude<Revision, "correct" | "supersede" | "move">;

const REVISION_ICONS: Record<QuickRevision, LucideIcon> = {
  archive: Archive,
  restore: ArchiveRestore,
  pin: Pin,
  unpin: PinOff,
};

interface EntryDialogProps {
  notebook: string;
  /** An entry's number, or a page's path. */
  entry: string;
  onClose: () => void;
}

/** One entry among the others of its history, newest first, and what can be done to it. */
export function EntryDialog({ notebook, entry: firstEntry, onClose }: EntryDialogProps): ReactNode {
  const { t } = useTranslation();
  // A revision or a link leads on to another entry, within the same dialog.
  const [numberOrPath, setNumberOrPath] = useState(firstEntry);
  const reading = useOperation("read_memory", { name: notebook, entry: numberOrPath });
  const path = reading.data?.page?.path;
  const { data: pageAbilities } = useQuery({
    queryKey: ["get_page_abilities", notebook, path],
    queryFn: () => call("get_page_abilities", { name: notebook, path: path ?? "" }),
    enabled: path !== undefined,
  });
  // The button that led to another entry goes with the old one, and Escape needs the focus to be here.
  const sheet = useRef<HTMLElement>(null);
  useEffect(() => sheet.current?.focus(), [numberOrPath]);
  return (
    <ModalOverlay className="overlay" isOpen isDismissable onOpenChange={onClose}>
      <Modal className="modal wide">
        <Dialog className="sheet" ref={sheet}>
          <div className="with-control">
            <Heading slot="title">{t("memory.history")}</Heading>
            <IconButton label={t("prepare.close")} onPress={onClose}>
              <X aria-hidden />
            </IconButton>
          </div>
          <Loaded query={reading}>
            {({ entry, history, page }) =>
              entry && (
                <>
                  <Timeline entry={entry} history={history} onOpen={setNumberOrPath} />
                  {page && (
                    <PageDetails page={page} linkTargets={pageAbilities?.link_targets} onOpen={setNumberOrPath} />
                  )}
                  <EntryActions
                    notebook={notebook}
                    numberOrPath={numberOrPath}
                    entry={entry}
                    history={history}
                    page={page ?? undefined}
                    abilities={page ? pageAbilities : abilitiesOf(entry)}
                    onOpen={setNumberOrPath}
                    onClose={onClose}
                  />
                </>
              )
            }
          </Loaded>
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}

type Abilities = Omit<PageAbilities, "link_targets">;

/** What can be done with a notebook's entry. For a page, the product says. */
function abilitiesOf({ status }: EntryCard): Abilities {
  return { can_delete: true, can_move: false, can_mark: status !== "superseded", can_correct: status !== "superseded" };
}

interface EntryActionsProps {
  notebook: string;
  numberOrPath: string;
  entry: EntryCard;
  history: EntryCard[];
  page?: PageFacts;
  /** They are missing until the product has answered. */
  abilities?: Abilities;
  onOpen: (numberOrPath: string) => void;
  onClose: () => void;
}

function EntryActions({
  notebook,
  numberOrPath,
  entry,
  history,
  page,
  abilities,
  onOpen,
  onClose,
}: EntryActionsProps): ReactNode {
  const { t } = useTranslation();
  const run = useAction();
  const toast = useToast();
  const [asking, setAsking] = useState<"correct" | "delete" | "move">();

  const revise = (action: QuickRevision): void =>
    run(async () => {
      const { id, path } = await call("revise_memory", { name: notebook, entry: numberOrPath, action });
      onOpen(path ?? String(id));
      return t(`memory.did_${action}`);
    });
  const forget = async (numberOrKey: string): Promise<string | undefined> => {
    onClose();
    const deleted = await call("forget_entry", { name: notebook, entry: numberOrKey });
    if (!page) return deletedText(t("memory.entryDeleted"), deleted, t);
    toast({ text: t("memory.trashed"), action: { label: t("review.undo"), run: () => revise("restore") } });
    return undefined;
  };

  if (!abilities) return null;
  const moving = abilities.can_move && (
    <>
      <Button className="button" onPress={() => setAsking("move")}>
        <FolderInput aria-hidden /> {t("tending.move")}
      </Button>
      {asking === "move" && (
        <MovePrompt
          vault={notebook}
          page={page?.path ?? numberOrPath}
          onMoved={onOpen}
          onClose={() => setAsking(undefined)}
        />
      )}
    </>
  );
  if (!abilities.can_delete) {
    return (
      <div className="actions">
        <small>{t("memory.notOurs")}</small>
        {moving}
      </div>
    );
  }
  // An entry can be brought back from any state, and a page only from the archive.
  const isInUse = page ? entry.status !== "archived" : entry.status === "current" || entry.status === "uncertain";
  const hasOtherValues = history.some((other) => other.key !== undefined);
  return (
    <>
      <div className="actions">
        <IconButton label={t("memory.deleteEntry")} onPress={() => setAsking("delete")}>
          <Trash2 aria-hidden />
        </IconButton>
        {moving}
        {(abilities.can_mark || !page) && <RevisionButton action={isInUse ? "archive" : "restore"} revise={revise} />}
        {abilities.can_mark && <RevisionButton action={entry.pinned ? "unpin" : "pin"} revise={revise} />}
        {abilities.can_correct && (
          <Button className="button primary" onPress={() => setAsking("correct")}>
            <Pencil aria-hidden /> {t("memory.correct")}
          </Button>
        )}
      </div>
      {asking === "correct" && (
        <CorrectionPrompt
          notebook={notebook}
          entry={entry}
          page={page}
          onSaved={onOpen}
          onClose={() => setAsking(undefined)}
        />
      )}
      {asking === "delete" && (
        <DeleteEntryPrompt
          entry={page ? numberOrPath : String(entry.id)}
          isPage={page !== undefined}
          sharedKey={hasOtherValues ? entry.key : undefined}
          onConfirm={(numberOrKey) => run(() => forget(numberOrKey))}
          onClose={() => setAsking(undefined)}
        />
      )}
    </>
  );
}

function RevisionButton({
  action,
  revise,
}: {
  action: QuickRevision;
  revise: (action: QuickRevision) => void;
}): ReactNode {
  const { t } = useTranslation();
  const Icon = REVISION_ICONS[action];
  return (
    <Button className="button" onPress={() => revise(action)}>
      <Icon aria-hidden /> {t(`memory.do_${action}`)}
    </Button>
  );
}
