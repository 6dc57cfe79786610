import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { asFailure, call, choosePath, type PathPurpose } from "../backend";
import { useAction } from "../core/actions";
import { MenuButton } from "../core/components/MenuButton";
import { Prompt } from "../core/components/Prompt";
import { Segments } from "../core/components/Segments";
import { useToast } from "../core/components/Toasts";
import { useOperation } from "../core/queries";
import { rememberedText } from "../core/wording";
import type { ImportReport, Notebook } from "../generated/operations";
import { RecoveryKey } from "./EncryptionPrompt";

/** A number must still fit within a notebook's name. */
const MAX_BASE_NAME_CHARS = 110;

interface ImportMenuProps {
  /** With none, the source decides. */
  notebook?: string;
  isVault?: boolean;
  onImported?: (notebook: string) => void;
  /** Gets a report that has remarks. */
  onReport: (report: ImportReport) => void;
}

export function ImportMenu({ notebook, isVault, onImported, onReport }: ImportMenuProps): ReactNode {
  const { t } = useTranslation();
  const [run, toast] = [useAction(), useToast()];
  /** The path of an encrypted store, while the user is asked how to keep its notes. */
  const [encryptedStore, setEncryptedStore] = useState<string>();
  const notebooks = useOperation("list_memories", {}).data?.memories ?? [];
  const item = (
    label: string,
    purpose: PathPurpose,
    take: (path: string) => Promise<string | null>,
  ): { label: string; run: () => void } => ({
    label,
    run: () =>
      run(async () => {
        const path = await choosePath(purpose);
        if (path === null) return undefined;
        toast({ text: t("memory.importing"), isWorking: true });
        const name = await take(path);
        if (name) onImported?.(name);
        return undefined;
      }),
  });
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
  const takeEncrypted = (path: string, encrypted: boolean): void =>
    run(async () => {
      const name = await takeNotes(path, encrypted);
      if (name) onImported?.(name);
      return undefined;
    });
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
  const items = isVault
    ? (["source", "evidence"] as const).map((category) =>
        item(t(`memory.copy_${category}`), "open_history", (path) => takeText(path, category)),
      )
    : [
        item(t("memory.importText"), "open_history", takeText),
        item(t("memory.importFile"), "open_notes", takeNotes),
        item(t("memory.importFolder"), "open_folder", takeNotes),
      ];
  if (!notebook) items.unshift(item(t("memory.addVault"), "open_vault", takeVault));
  return (
    <>
      <MenuButton items={items}>{t(notebook ? "contexts.import" : "memory.importNew")}</MenuButton>
      {encryptedStore !== undefined && (
        <EncryptedStorePrompt
          onConfirm={(encrypted) => takeEncrypted(encryptedStore, encrypted)}
          onClose={() => setEncryptedStore(undefined)}
        />
      )}
    </>
  );
}

/** The file's name, with a number if a notebook has that name already. */
function freeName(path: string, notebooks: Notebook[]): string {
  const base = (path.split(/[/\\]/).pop() ?? "").slice(0, MAX_BASE_NAME_CHARS);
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
