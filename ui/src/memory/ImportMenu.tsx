import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useAction } from "../actions";
import { call, choosePath, type PathPurpose } from "../backend";
import { MenuButton } from "../components/MenuButton";
import { Prompt } from "../components/Prompt";
import { useToast } from "../components/Toasts";
import type { ImportReport } from "../generated/operations";
import { rememberedText } from "../wording";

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
  const takeNotes = async (path: string): Promise<string | null> => {
    const report = await call("import_notes", { name: notebook, path });
    toast({ text: t("memory.imported", { ...report }), isFailure: report.skipped > 0 });
    if (report.remarks.length > 0) onReport(report);
    return report.name;
  };
  const takeText = async (path: string, category?: string): Promise<string> => {
    const saved = await call("remember_file", {
      name: notebook ?? path.split(/[/\\]/).pop()?.slice(0, 120),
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
  return <MenuButton items={items}>{t(notebook ? "contexts.import" : "memory.importNew")}</MenuButton>;
}

export function ImportRemarks({ report, onClose }: { report: ImportReport; onClose: () => void }): ReactNode {
  const { t } = useTranslation();
  return (
    <Prompt
      title={t("memory.imported", { ...report })}
      confirmLabel={t("prepare.close")}
      isWide
      isNotice
      onConfirm={onClose}
      onClose={onClose}
    >
      <ul lang="en">
        {report.remarks.map((remark) => (
          <li key={remark}>{remark}</li>
        ))}
      </ul>
    </Prompt>
  );
}
