import { Download, Lock, LockOpen, Plus, Scissors, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call, choosePath } from "../backend";
import { useAction } from "../core/actions";
import { BackupsNotice } from "../core/components/BackupsNotice";
import { IconButton } from "../core/components/IconButton";
import { Prompt } from "../core/components/Prompt";
import { Segments } from "../core/components/Segments";
import { Recoverable } from "../core/components/States";
import { joinFacts, relativeTime } from "../core/format";
import type { Prepare } from "../core/navigation";
import { deletedText } from "../core/wording";
import type { Notebook } from "../generated/operations";
import { EncryptionPrompt } from "./EncryptionPrompt";
import { Entries } from "./Entries";
import { OrganiseMenu } from "./OrganiseMenu";
import { ReviewList } from "./ReviewList";
import { SummaryTree } from "./SummaryTree";
import { Tables } from "./Tables";

const VIEWS = ["entries", "tree", "review"] as const;
const VAULT_VIEWS = [...VIEWS, "tables"] as const;

interface NotebookDetailProps {
  notebook: Notebook;
  searchedFor?: string;
  prepare: Prepare;
  importMenu: ReactNode;
  onWrite: () => void;
  /** Shows the notebook of this name. */
  onSelect: (name: string) => void;
}

/** One notebook in one of its views, above what can be done to it. */
export function NotebookDetail(props: NotebookDetailProps): ReactNode {
  const { t, i18n } = useTranslation();
  const { name, entries, updated, encrypted, project, folder, offline, shared, everywhere } = props.notebook;
  const [view, setView] = useState<(typeof VAULT_VIEWS)[number]>("entries");
  const about = joinFacts([
    t("memory.entries", { count: entries }),
    relativeTime(updated, i18n.language),
    encrypted && t("memory.encrypted"),
    offline && t("memory.offline"),
    everywhere === true && t("memory.everywhere"),
    shared !== null && t("memory.sharedIn", { folder: shared }),
    folder,
    // A project is known by its repository's .git folder, and the user knows it by the folder around that.
    project?.replace(/[/\\]\.git$/, ""),
  ]);
  return (
    <article className="detail">
      <header className="with-control">
        <div>
          <h2>{name}</h2>
          <p className="one-line">{about}</p>
        </div>
        <Segments
          label={t("sessions.view")}
          options={folder === null ? VIEWS : VAULT_VIEWS}
          nameOf={(view) => t(`memory.view_${view}`)}
          value={view}
          onChange={setView}
        />
      </header>
      <Recoverable key={view}>
        {view === "entries" && <Entries notebook={name} searchedFor={props.searchedFor} />}
        {view === "tree" && <SummaryTree notebook={name} />}
        {view === "review" && <ReviewList notebook={name} />}
        {view === "tables" && <Tables vault={name} />}
      </Recoverable>
      <NotebookToolbar {...props} />
    </article>
  );
}

function NotebookToolbar({ notebook, prepare, importMenu, onWrite, onSelect }: NotebookDetailProps): ReactNode {
  const { t } = useTranslation();
  const run = useAction();
  const [asking, setAsking] = useState<"delete" | "encryption">();
  const { name, encrypted } = notebook;
  const isVault = notebook.folder !== null;
  const exportNotes = async (): Promise<string | undefined> => {
    const path = await choosePath("export_notes", "notes");
    if (path === null) return undefined;
    await call("export_notes", { name, path, replace: true });
    return t("memory.exported", { path });
  };
  return (
    <div className="toolbar">
      <Button className="button primary" onPress={onWrite}>
        <Plus aria-hidden /> {t("memory.add")}
      </Button>
      {importMenu}
      <OrganiseMenu notebook={notebook} onChanged={onSelect} />
      <IconButton label={t("memory.prepare")} onPress={() => prepare({ notebook: name })}>
        <Scissors aria-hidden />
      </IconButton>
      <IconButton label={t("memory.export")} onPress={() => run(exportNotes)}>
        <Download aria-hidden />
      </IconButton>
      {!isVault && (
        <IconButton label={t(encrypted ? "memory.decrypt" : "memory.encrypt")} onPress={() => setAsking("encryption")}>
          {encrypted ? <LockOpen aria-hidden /> : <Lock aria-hidden />}
        </IconButton>
      )}
      <IconButton label={t(isVault ? "memory.removeVault" : "memory.delete")} onPress={() => setAsking("delete")}>
        <Trash2 aria-hidden />
      </IconButton>
      {asking === "encryption" && (
        <EncryptionPrompt notebook={name} isEncrypted={encrypted} onClose={() => setAsking(undefined)} />
      )}
      {asking === "delete" && <DeleteNotebookPrompt notebook={notebook} onClose={() => setAsking(undefined)} />}
    </div>
  );
}

/** Deleting a vault removes only its index, so its prompt has other words. */
function DeleteNotebookPrompt({ notebook, onClose }: { notebook: Notebook; onClose: () => void }): ReactNode {
  const { t } = useTranslation();
  const run = useAction();
  const { name } = notebook;
  const isVault = notebook.folder !== null;
  const entries = t("memory.entries", { count: notebook.entries });
  const forget = async (): Promise<string> => {
    const deleted = await call("forget_memory", { name });
    return deletedText(t("memory.deleted"), deleted, t);
  };
  return (
    <Prompt
      title={t(isVault ? "memory.removeVaultTitle" : "memory.deleteTitle", { name })}
      confirmLabel={t(isVault ? "bench.remove" : "contexts.delete")}
      isDestructive
      onConfirm={() => run(forget)}
      onClose={onClose}
    >
      <p>{t(isVault ? "memory.removeVaultBody" : "memory.deleteBody", { entries })}</p>
      <BackupsNotice />
    </Prompt>
  );
}
