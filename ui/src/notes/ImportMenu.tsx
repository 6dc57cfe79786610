import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { asFailure, call, choosePath, type PathPurpose } from "../backend";
import { useAction } from "../core/actions";
import { MenuButton, type MenuChoice } from "../core/components/MenuButton";
import { useToast } from "../core/components/Toasts";
import { fileName } from "../core/format";
import { useNotebooks } from "../core/queries";
import type { Code, ImportReport, Notebook } from "../generated/operations";
import { EncryptedStorePrompt, VaultNamePrompt, type StoreAnswers } from "./ImportPrompts";
import { VaultDemo } from "./VaultDemo";
import { rememberedText } from "./wording";

/** A number must still fit within a notebook's name. */
const MAX_BASE_NAME_CHARS = 110;

/** What must be asked before a path can be taken in, and the failure that shows it. */
const QUESTIONS = { storeKey: "key_unavailable", vaultName: "already_exists" } satisfies Record<string, Code>;
type Question = keyof typeof QUESTIONS;

interface ImportMenuProps {
  /** The notebook to import into. With none, what is imported names a new one. */
  notebook?: string;
  isVault?: boolean;
  onImported?: (notebook: string) => void;
  /** Gets a report that has remarks. */
  onReport: (report: ImportReport) => void;
}

/** The menu that takes a file or a folder into a notebook, or adds a vault. */
export function ImportMenu({ notebook, isVault, onImported, onReport }: ImportMenuProps): ReactNode {
  const { t } = useTranslation();
  const run = useAction();
  const toast = useToast();
  const [asking, setAsking] = useState<{ question: Question; path: string }>();
  const [isShowingDemo, setIsShowingDemo] = useState(false);
  const notebooks = useNotebooks();

  // Each of these takes a path in, and tells the user how that went.
  const takeNotes = async (path: string, answers?: StoreAnswers): Promise<void> => {
    const report = await call("import_notes", { name: notebook, path, ...answers });
    toast({ text: t("memory.imported", { ...report }), isFailure: report.skipped > 0 });
    if (report.remarks.length > 0 || report.recovery_key !== undefined) onReport(report);
    if (report.name) onImported?.(report.name);
  };
  const takeText = async (path: string, category?: string): Promise<void> => {
    const saved = await call("remember_file", { name: notebook ?? freeName(path, notebooks), path, category });
    toast({ text: rememberedText(saved, t), isFailure: saved.has_secret || saved.status === "paused" });
    onImported?.(saved.name);
  };
  const takeVault = async (folder: string, name?: string): Promise<void> => {
    const added = await call("add_vault", { folder, name });
    onImported?.(added.name);
    const { total } = await call("list_review", { name: added.name });
    toast({ text: t("memory.indexed", { pages: added.pages, problems: total }), isFailure: added.problems > 0 });
  };

  const takeShared = async (folder: string): Promise<void> => {
    const joined = await call("share_notebook", { name: freeName(folder, notebooks), folder });
    onImported?.(joined.name);
    toast({ text: joined.summary });
  };

  const item = (
    label: string,
    purpose: PathPurpose,
    take: (path: string) => Promise<void>,
    question?: Question,
  ): MenuChoice => {
    const takeOrAsk = async (path: string): Promise<undefined> => {
      toast({ text: t("memory.importing"), isWorking: true });
      try {
        await take(path);
      } catch (error) {
        if (question === undefined || asFailure(error).code !== QUESTIONS[question]) throw error;
        toast(undefined);
        setAsking({ question, path });
      }
    };
    const chooseAndTake = async (): Promise<undefined> => {
      const path = await choosePath(purpose);
      if (path !== null) run(() => takeOrAsk(path));
    };
    return { label, run: () => run(chooseAndTake) };
  };

  const items: MenuChoice[] = [];
  if (!notebook) items.push(item(t("memory.addVault"), "open_vault", takeVault, "vaultName"));
  if (isVault) {
    items.push(item(t("memory.copy_source"), "open_history", (path) => takeText(path, "source")));
    items.push(item(t("memory.copy_evidence"), "open_history", (path) => takeText(path, "evidence")));
  } else {
    items.push(item(t("memory.importText"), "open_history", takeText));
    items.push(item(t("memory.importFile"), "open_notes", takeNotes, "storeKey"));
    items.push(item(t("memory.importFolder"), "open_folder", takeNotes, "storeKey"));
  }
  if (!notebook) {
    items.push(item(t("memory.joinShared"), "any_folder", takeShared));
    items.push({ label: t("tending.demo"), run: () => setIsShowingDemo(true) });
  }
  const close = (): void => setAsking(undefined);
  return (
    <>
      <MenuButton items={items}>{t(notebook ? "contexts.import" : "memory.importNew")}</MenuButton>
      {isShowingDemo && <VaultDemo onClose={() => setIsShowingDemo(false)} />}
      {asking?.question === "storeKey" && (
        <EncryptedStorePrompt onConfirm={(answers) => takeNotes(asking.path, answers)} onClose={close} />
      )}
      {asking?.question === "vaultName" && (
        <VaultNamePrompt
          takenName={fileName(asking.path)}
          suggestedName={freeName(asking.path, notebooks)}
          onConfirm={(name) => takeVault(asking.path, name)}
          onClose={close}
        />
      )}
    </>
  );
}

/** The file's name, with a number if a notebook has that name already. */
function freeName(path: string, notebooks: Notebook[]): string {
  const base = fileName(path).slice(0, MAX_BASE_NAME_CHARS);
  const taken = new Set(notebooks.map(({ name }) => name.toLowerCase()));
  let name = base;
  for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${base} ${number}`;
  return name;
}
