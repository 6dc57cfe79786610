import type { TFunction } from "i18next";
import {
  BookMarked,
  Copy,
  FileText,
  FolderOpen,
  MessagesSquare,
  Pause,
  Play,
  Search,
  StickyNote,
  TextSearch,
  type LucideIcon,
} from "lucide-react";
import { useState, type ReactNode } from "react";
import { Autocomplete, Dialog, Input, Menu, MenuItem, Modal, ModalOverlay, TextField } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { useChangeSettings } from "../core/actions";
import { joinFacts } from "../core/format";
import { SCREENS, sessionKey, type Go, type Prepare } from "../core/navigation";
import { useLiveOperation, useNotebooks, useOperation, useSessions } from "../core/queries";
import { keysFor } from "../core/shortcuts";
import { sessionTitle } from "../core/wording";
import type { EntryCard, SnapshotCard, Notebook, SessionCard, SessionHit } from "../generated/operations";
import { useCopyHandoff, useOpenHistory } from "../handoff/actions";
import { latestSession } from "../sessions/latest";
import { keyOfHit, useTextSearch } from "../sessions/textSearch";

/** This many choices fit the smallest window without scrolling. */
const MAX_CHOICES = 12;
/** One kind of thing must not crowd out the others. */
const MAX_OF_A_KIND = 6;
/** A note leads to its notebook's search, which has the others. */
const MAX_NOTES = 3;

interface Choice {
  id: string;
  Icon: LucideIcon;
  title: string;
  detail?: string;
  run: () => void;
}

/** Finds any screen, action, session, snapshot, notebook or note by its words. */
export function Palette({ go, prepare, onClose }: { go: Go; prepare: Prepare; onClose: () => void }): ReactNode {
  const { t } = useTranslation();
  const [typed, setTyped] = useState("");
  const actions = useActionChoices(go, prepare);
  const sessions = useSessions().map((session) => sessionChoice(session, go));
  const notebooks = useNotebooks().map((notebook) => notebookChoice(notebook, go, t));
  // The product searches the snapshots, since it can look into their text too.
  const snapshots = useLiveOperation("find_contexts", { query: typed }).data?.contexts ?? [];
  const { hits } = useTextSearch(typed);
  const notes = useFoundNotes(typed);

  const words = typed.toLowerCase().split(/\s+/);
  const hasWords = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const matches = ({ title, detail = "" }: Choice): boolean => hasWords(`${title} ${detail}`);
  const choices = [
    ...actions.filter(({ title }) => hasWords(title)),
    ...sessions.filter(matches).slice(0, MAX_OF_A_KIND),
    ...notebooks.filter(matches).slice(0, MAX_OF_A_KIND),
    ...snapshots.slice(0, MAX_OF_A_KIND).map((snapshot) => snapshotChoice(snapshot, go, t)),
    ...notes.map((note) => noteChoice(note, typed, go)),
    ...hits.slice(0, MAX_OF_A_KIND).map((hit, place) => hitChoice(hit, place, typed, go)),
  ].slice(0, MAX_CHOICES);

  return (
    <ModalOverlay className="overlay top" isOpen isDismissable onOpenChange={onClose}>
      <Modal className="modal palette">
        <Dialog aria-label={t("palette.open")}>
          <Autocomplete inputValue={typed} onInputChange={setTyped}>
            <TextField className="search" aria-label={t("palette.hint")} autoFocus>
              <Search aria-hidden />
              <Input placeholder={t("palette.hint")} />
            </TextField>
            <Menu
              items={choices}
              aria-label={t("palette.open")}
              renderEmptyState={() => <p>{t("contexts.noMatch")}</p>}
            >
              {({ Icon, title, detail, run }) => (
                <MenuItem
                  className="menu-item"
                  textValue={title}
                  onAction={() => {
                    onClose();
                    run();
                  }}
                >
                  <Icon aria-hidden /> <span>{title}</span> <small>{detail}</small>
                </MenuItem>
              )}
            </Menu>
          </Autocomplete>
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}

function useFoundNotes(words: string): EntryCard[] {
  const isWanted = words.trim() !== "";
  const search = { query: words, all: true, limit: MAX_NOTES };
  const { data, isError } = useLiveOperation("search_memory", search, undefined, isWanted);
  return isWanted && !isError ? (data?.results ?? []) : [];
}

/** The things to do, and after them the screens. */
function useActionChoices(go: Go, prepare: Prepare): Choice[] {
  const { t } = useTranslation();
  const openHistory = useOpenHistory(prepare);
  const copyHandoff = useCopyHandoff();
  const changeSettings = useChangeSettings();
  const isOn = useOperation("get_settings", {}).data?.enabled ?? true;
  const latest = latestSession(useSessions());

  const choices: Choice[] = [];
  if (latest) {
    const source = { session: { host: latest.host, id: latest.id } };
    const title = sessionTitle(latest);
    choices.push({
      id: "copy",
      Icon: Copy,
      title: t("palette.copyLatest"),
      detail: title,
      run: () => copyHandoff({ source }, title),
    });
  }
  choices.push({ id: "open", Icon: FolderOpen, title: t("palette.prepareFile"), run: openHistory });
  choices.push({
    id: "pause",
    Icon: isOn ? Pause : Play,
    title: t(isOn ? "palette.pause" : "palette.resume"),
    run: () => changeSettings({ enabled: !isOn }),
  });
  for (const [index, { screen, Icon }] of SCREENS.entries()) {
    const detail = keysFor(String(index + 1));
    choices.push({ id: screen, Icon, title: t(`screens.${screen}`), detail, run: () => go(screen) });
  }
  return choices;
}

function sessionChoice(session: SessionCard, go: Go): Choice {
  return {
    id: `session ${sessionKey(session)}`,
    Icon: MessagesSquare,
    title: sessionTitle(session),
    detail: joinFacts([session.client, session.project]),
    run: () => go("sessions", sessionKey(session)),
  };
}

function hitChoice(hit: SessionHit, place: number, words: string, go: Go): Choice {
  return {
    id: `hit ${place}`,
    Icon: TextSearch,
    title: hit.title,
    detail: joinFacts([hit.project, hit.date]),
    run: () => go("sessions", keyOfHit(hit), words),
  };
}

function notebookChoice({ name }: Notebook, go: Go, t: TFunction): Choice {
  return {
    id: `notebook ${name}`,
    Icon: BookMarked,
    title: name,
    detail: t("handoff.notebook"),
    run: () => go("memory", name),
  };
}

function noteChoice({ notebook, id, text }: EntryCard, words: string, go: Go): Choice {
  return {
    id: `note ${notebook ?? ""} ${String(id)}`,
    Icon: StickyNote,
    title: text,
    detail: notebook,
    run: () => go("memory", notebook, words),
  };
}

function snapshotChoice({ id, title }: SnapshotCard, go: Go, t: TFunction): Choice {
  return {
    id: `snapshot ${id}`,
    Icon: FileText,
    title,
    detail: t("palette.snapshot"),
    run: () => go("contexts", id),
  };
}
