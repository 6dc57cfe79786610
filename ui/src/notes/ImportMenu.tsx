import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { asFailure, call, choosePath, type PathPurpose } from "../backend";
import { useAction } from "../core/actions";
import { MenuButton, type MenuChoice } from "../core/components/MenuButton";
import { Prompt } from "../core/components/Prompt";
import { Segments } from "../core/components/Segments";
import { useToast } from "../core/components/Toasts";
import { fileName } from "../core/format";
import { useNotebooks } from "../core/queries";
import type { ImportReport, Notebook } from "../generated/operations";
import { RecoveryKey } from "./EncryptionPrompt";
import { rememberedText } from "./wording";

/** A number must still fit within a notebook's name. */
const MAX_BASE_NAME_CHARS = 110;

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
  /** The path of an encrypted store, while the user is asked how to keep its notes. */
  const [encryptedStore, setEncryptedStore] = useState<string>();
  const notebooks = useNotebooks();

  // Each of these takes a path in, tells the user how that went, and returns the notebook if anything was stored.
  const takeNotes = async (path: string, encrypted?: boolean): Promise<string | null> => {
    try {
      const report = await call("import_notes", { name: notebook, path, encrypted });
      toast({ text: t("memory.imported", { ...report }), isFailure: report.skipped > 0 });
      if (report.remarks.length > 0 || report.recovery_key !== undefined) onReport(report);
      return report.name;
    } catch (error) {
      if (asFailure(error).code !== "confirmation_required") throw error;
      toast({ text: t("memory.storeIsEncrypted") });
      setEncryptedStore(path);
      return null;
    }
  };
  const takeText = async (path: string, category?: string): Promise<string> => {
    const saved = await call("remember_file", {
      name: notebook ?? freeName(path, notebooks),
      path,
      category,
    });
    toast({ text: rememberedText(saved, t), isFailure: saved.has_secret || saved.status === "paused" });
    return saved.name;
  };
  const takeVault = async (folder: string): Promise<string> => {
    const added = await call("add_vault", { folder });
    toast({ text: t("memory.indexed", { ...added }), isFailure: added.problems > 0 });
    return added.name;
  };

  const announce = (name: string | null): undefined => {
    if (name) onImported?.(name);
  };
  const item = (label: string, purpose: PathPurpose, take: (path: string) => Promise<string | null>): MenuChoice => {
    const chooseAndTake = async (): Promise<undefined> => {
      const path = await choosePath(purpose);
      if (path === null) return;
      toast({ text: t("memory.importing"), isWorking: true });
      announce(await take(path));
    };
    return { label, run: () => run(chooseAndTake) };
  };

  const items: MenuChoice[] = [];
  if (!notebook) items.push(item(t("memory.addVault"), "open_vault", takeVault));
  if (isVault) {
    items.push(item(t("memory.copy_source"), "open_history", (path) => takeText(path, "source")));
    items.push(item(t("memory.copy_evidence"), "open_history", (path) => takeText(path, "evidence")));
  } else {
    items.push(item(t("memory.importText"), "open_history", takeText));
    items.push(item(t("memory.importFile"), "open_notes", takeNotes));
    items.push(item(t("memory.importFolder"), "open_folder", takeNotes));
  }
  return (
    <>
      <MenuButton items={items}>{t(notebook ? "contexts.import" : "memory.importNew")}</MenuButton>
      {encryptedStore !== undefined && (
        <EncryptedStorePrompt
          onConfirm={(encrypted) => run(() => takeNotes(encryptedStore, encrypted).then(announce))}
          onClose={() => setEncryptedStore(undefined)}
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

interface EncryptedStorePromptProps {
  onConfirm: (encrypted: boolean) => void;
  onClose: () => void;
}

function EncryptedStorePrompt({ onConfirm, onClose }: EncryptedStorePromptProps): ReactNode {
  const { t } = useTranslation();
  const [way, setWay] = useState<"keepEncrypted" | "asPlainText">("keepEncrypted");
  return (
    <Prompt
      title={t("memory.storeIsEncrypted")}
      confirmLabel={t("contexts.import")}
      onConfirm={() => onConfirm(way === "keepEncrypted")}
      onClose={onClose}
    >
      <Segments
        label={t("memory.storeIsEncrypted")}
        options={["keepEncrypted", "asPlainText"]}
        nameOf={(way) => t(`memory.${way}`)}
        value={way}
        onChange={setWay}
      />
      <p>{t(way === "keepEncrypted" ? "memory.encryptBody" : "memory.asPlainTextBody")}</p>
    </Prompt>
  );
}

export function ImportRemarks({ report, onClose }: { report: ImportReport; onClose: () => void }): ReactNode {
  const { t } = useTranslation();
  return (
    <Prompt
      title={t("memory.imported", { ...report })}
      confirmLabel={t("prepare.close")}
      isWide
      isNotice
      staysOpen={report.recovery_key !== undefined}
      onConfirm={onClose}
      onClose={onClose}
    >
      {report.recovery_key !== undefined && <RecoveryKey value={report.recovery_key} />}
      <ul lang="en">
        {report.remarks.map((remark) => (
          <li key={remark}>{remark}</li>
        ))}
      </ul>
    </Prompt>
  );
}
