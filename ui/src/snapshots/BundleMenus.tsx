// The menus that write a snapshot as a bundle, and take one in.

import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { asFailure, call, choosePath, type PathPurpose } from "../backend";
import { useAction } from "../core/actions";
import { MenuButton } from "../core/components/MenuButton";
import { Prompt } from "../core/components/Prompt";
import type { Go } from "../core/navigation";
import { useShortcut } from "../core/shortcuts";

/** What stands where a bundle was to be written. */
interface Obstacle {
  kind: "bundle" | "folderInUse";
  path: string;
}

export function ExportMenu({ snapshotId }: { snapshotId: string }): ReactNode {
  const { t } = useTranslation();
  const run = useAction();
  const [obstacle, setObstacle] = useState<Obstacle>();

  const exportTo = async (path: string, { replace }: { replace: boolean }): Promise<string | undefined> => {
    try {
      const exported = await call("export_context", { context_id: snapshotId, path, replace });
      return t("contexts.exported", exported);
    } catch (error) {
      const { code } = asFailure(error);
      if (code === "already_exists") setObstacle({ kind: "bundle", path });
      else if (code === "folder_in_use") setObstacle({ kind: "folderInUse", path });
      else throw error;
      return undefined;
    }
  };
  const exportZip = async (): Promise<string | undefined> => {
    const path = await choosePath("export_zip", snapshotId);
    if (path === null) return undefined;
    // The system's dialog has asked about replacing the name that was typed, and about no other.
    if (path.toLowerCase().endsWith(".zip")) return exportTo(path, { replace: true });
    return exportTo(`${path}.zip`, { replace: false });
  };
  const exportFolder = async (): Promise<string | undefined> => {
    const path = await choosePath("export_folder", snapshotId);
    if (path === null) return undefined;
    return exportTo(path, { replace: false });
  };
  useShortcut(["E"], () => run(exportZip));

  const items = [
    { label: t("contexts.export_zip"), run: () => run(exportZip) },
    { label: t("contexts.export_folder"), run: () => run(exportFolder) },
  ];
  return (
    <>
      <MenuButton items={items}>{t("contexts.export")}</MenuButton>
      {obstacle?.kind === "bundle" && (
        <Prompt
          title={t("contexts.replaceTitle")}
          confirmLabel={t("contexts.replace")}
          isDestructive
          onConfirm={() => run(() => exportTo(obstacle.path, { replace: true }))}
          onClose={() => setObstacle(undefined)}
        >
          <p>{t("contexts.replaceBody", { path: obstacle.path })}</p>
        </Prompt>
      )}
      {obstacle?.kind === "folderInUse" && (
        <Prompt
          title={t("contexts.inUseTitle")}
          confirmLabel={t("contexts.chooseFolder")}
          onConfirm={() => run(exportFolder)}
          onClose={() => setObstacle(undefined)}
        >
          <p>{t("contexts.inUseBody", { path: obstacle.path })}</p>
        </Prompt>
      )}
    </>
  );
}

/** Takes in the bundle at a path and shows its snapshot. It resolves to what to tell the user. */
export function useImportBundle(go: Go): (path: string) => Promise<string> {
  const { t } = useTranslation();
  return async (path) => {
    const { id, imported } = await call("import_context", { path });
    go("contexts", id);
    return t(imported ? "contexts.imported" : "contexts.alreadyHere");
  };
}

export function ImportBundleMenu({ go }: { go: Go }): ReactNode {
  const { t } = useTranslation();
  const run = useAction();
  const importFrom = useImportBundle(go);
  const importBundle = async (purpose: PathPurpose): Promise<string | undefined> => {
    const path = await choosePath(purpose);
    return path === null ? undefined : importFrom(path);
  };
  const items = [
    { label: t("contexts.import_zip"), run: () => run(() => importBundle("import_zip")) },
    { label: t("contexts.import_folder"), run: () => run(() => importBundle("import_folder")) },
  ];
  return <MenuButton items={items}>{t("contexts.import")}</MenuButton>;
}
