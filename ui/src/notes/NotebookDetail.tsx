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
import { relativeTime } from "../core/format";
import type { Prepare } from "../core/navigation";
import { deletedText } from "../core/wording";
import type { Notebook } from "../generated/operations";
import { EncryptionPrompt } from "./EncryptionPrompt";
import { Entries } from "./Entries";
import { OrganiseMenu } from "./OrganiseMenu";
import { ReviewList } from "./ReviewList";
import { SummaryTree } from "./SummaryTree";

const VIEWS = ["entries", "tree", "review"] as const;

interface NotebookDetailProps {
  notebook: Notebook;
  prepare: Prepare;
  importMenu: ReactNode;
  onWrite: () => void;
  /** Shows the notebook of this name. */
  onSelect: (name: string) => void;
}

export function NotebookDetail({
  notebook: { name, entries, updated, encrypted, project, folder, offline },
  prepare,
  importMenu,
  onWrite,
  onSelect,
}: NotebookDetailProps): ReactNode {
  const { t, i18n } = useTranslation();
  const run = useAction();
  const [view, setView] = useState<(typeof VIEWS)[number]>("entries");
  const [asking, setAsking] = useState<"delete" | "encryption">();
  const exportNotes = (): void =>
    run(async () => {
      const path = await choosePath("export_notes", "notes");
      if (path === null) return undefined;
      await call("export_notes", { name, path, replace: true });
      return t("memory.exported", { path });
    });
  const about = [
    t("memory.entries", { count: entries }),
    relativeTime(updated, i18n.language),
    encrypted && t("memory.encrypted"),
    offline && t("memory.offline"),
    folder,
    project?.replace(/[/\\]\.git$/, ""),
  ];
  return (
    <article className="detail">
      <header className="with-control">
        <div>
          <h2>{name}</h2>
          <p className="one-line">{about.filter(Boolean).join(" · ")}</p>
        </div>
        <Segments
          label={t("sessions.view")}
          options={VIEWS}
          nameOf={(view) => t(`memory.view_${view}`)}
          value={view}
          onChange={setView}
        />
      </header>
      <Recoverable key={view}>
        {view === "entries" ? (
          <Entries notebook={name} />
        ) : view === "tree" ? (
          <SummaryTree notebook={name} />
        ) : (
          <ReviewList notebook={name} />
        )}
      </Recoverable>
      <div className="toolbar">
        <Button className="button primary" onPress={onWrite}>
          <Plus aria-hidden /> {t("memory.add")}
        </Button>
        {importMenu}
        <OrganiseMenu name={name} isVault={folder !== null} onChanged={onSelect} />
        <IconButton label={t("memory.prepare")} onPress={() => prepare({ notebook: name })}>
          <Scissors aria-hidden />
        </IconButton>
        <IconButton label={t("memory.export")} onPress={exportNotes}>
          <Download aria-hidden />
        </IconButton>
        {folder === null && (
          <IconButton
            label={t(encrypted ? "memory.decrypt" : "memory.encrypt")}
            onPress={() => setAsking("encryption")}
          >
            {encrypted ? <LockOpen aria-hidden /> : <Lock aria-hidden />}
          </IconButton>
        )}
        <IconButton label={t(folder ? "memory.removeVault" : "memory.delete")} onPress={() => setAsking("delete")}>
          <Trash2 aria-hidden />
        </IconButton>
      </div>
      {asking === "encryption" && (
        <EncryptionPrompt notebook={name} isEncrypted={encrypted} onClose={() => setAsking(undefined)} />
      )}
      {asking === "delete" && (
        <Prompt
          title={t(folder ? "memory.removeVaultTitle" : "memory.deleteTitle", { name })}
          confirmLabel={t(folder ? "bench.remove" : "contexts.delete")}
          isDestructive
          onConfirm={() => run(async () => deletedText(t("memory.deleted"), await call("forget_memory", { name }), t))}
          onClose={() => setAsking(undefined)}
        >
          <p>
            {t(folder ? "memory.removeVaultBody" : "memory.deleteBody", {
              entries: t("memory.entries", { count: entries }),
            })}
          </p>
          <BackupsNotice />
        </Prompt>
      )}
    </article>
  );
}
