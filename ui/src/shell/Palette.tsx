import {
  BookMarked,
  Copy,
  FileText,
  FolderOpen,
  MessagesSquare,
  Pause,
  Play,
  Search,
  type LucideIcon,
} from "lucide-react";
import { useState, type ReactNode } from "react";
import { Autocomplete, Dialog, Input, Menu, MenuItem, Modal, ModalOverlay, TextField } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { useChangeSettings, useCopyHandoff, useOpenHistory } from "../core/actions";
import { SCREENS, sessionKey, type Go, type Prepare } from "../core/navigation";
import { useLiveOperation, useOperation } from "../core/queries";
import { keysFor } from "../core/shortcuts";
import { sessionTitle } from "../core/wording";

/** They fit the smallest window without scrolling. */
const MOST_CHOICES = 12;
const MOST_OF_A_KIND = 6;

interface Choice {
  id: string;
  Icon: LucideIcon;
  title: string;
  detail?: string;
  run: () => void;
}

/** Finds any screen, action, session, snapshot or notebook by its words. */
export function Palette({ go, prepare, onClose }: { go: Go; prepare: Prepare; onClose: () => void }): ReactNode {
  const { t } = useTranslation();
  const [openFile, copy, change] = [useOpenHistory(prepare), useCopyHandoff(), useChangeSettings()];
  const [typed, setTyped] = useState("");
  const sessions = useOperation("list_sessions", {}).data?.sessions ?? [];
  const notebooks = useOperation("list_memories", {}).data?.memories ?? [];
  const snapshots = useLiveOperation("find_contexts", { query: typed }).data?.contexts ?? [];
  const isOn = useOperation("get_settings", {}).data?.enabled ?? true;

  const words = typed.toLowerCase().split(/\s+/);
  const matches = ({ title, detail = "" }: Choice): boolean =>
    words.every((word) => `${title} ${detail}`.toLowerCase().includes(word));
  const latest = sessions.filter((session) => session.title !== null).slice(0, 1);
  const actions: Choice[] = [
    ...latest.map(({ host, id }) => ({
      id: "copy",
      Icon: Copy,
      title: t("palette.copyLatest"),
      run: () => copy({ source: { session: { host, id } } }),
    })),
    { id: "open", Icon: FolderOpen, title: t("palette.prepareFile"), run: openFile },
    {
      id: "pause",
      Icon: isOn ? Pause : Play,
      title: t(isOn ? "palette.pause" : "palette.resume"),
      run: () => change({ enabled: !isOn }),
    },
    ...SCREENS.map(([screen, Icon], index) => ({
      id: screen,
      Icon,
      title: t(`screens.${screen}`),
      detail: keysFor(String(index + 1)),
      run: () => go(screen),
    })),
  ];
  const found: Choice[][] = [
    sessions
      .map((session) => ({
        id: `session ${sessionKey(session)}`,
        Icon: MessagesSquare,
        title: sessionTitle(session),
        detail: [session.client, session.project].filter(Boolean).join(" · "),
        run: () => go("sessions", sessionKey(session)),
      }))
      .filter(matches),
    notebooks
      .map(({ name }) => ({
        id: `notebook ${name}`,
        Icon: BookMarked,
        title: name,
        detail: t("handoff.notebook"),
        run: () => go("memory", name),
      }))
      .filter(matches),
    snapshots.slice(0, MOST_OF_A_KIND).map(({ id, title }) => ({
      id: `snapshot ${id}`,
      Icon: FileText,
      title,
      detail: t("palette.snapshot"),
      run: () => go("contexts", id),
    })),
  ];
  const choices = [...actions.filter(matches), ...found.flatMap((kind) => kind.slice(0, MOST_OF_A_KIND))].slice(
    0,
    MOST_CHOICES,
  );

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
