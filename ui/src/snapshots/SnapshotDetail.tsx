import { Copy, Pencil, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button, Input, Label, TextField } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { asFailure, call, choosePath } from "../backend";
import { useAction, useCopyHandoff } from "../core/actions";
import { BackupsNotice } from "../core/components/BackupsNotice";
import { IconButton } from "../core/components/IconButton";
import { MenuButton } from "../core/components/MenuButton";
import { Prompt } from "../core/components/Prompt";
import { Loaded } from "../core/components/States";
import { relativeTime } from "../core/format";
import { useOperation } from "../core/queries";
import { useShortcut } from "../core/shortcuts";
import { deletedText, inOut } from "../core/wording";
import type { ContextCard } from "../generated/operations";
import { PreparedText } from "./PreparedText";

const MAX_TITLE_CHARS = 120;

export function SnapshotDetail({ card }: { card: ContextCard }): ReactNode {
  const { t, i18n } = useTranslation();
  const run = useAction();
  const copyHandoff = useCopyHandoff();
  const [newTitle, setNewTitle] = useState<string>();
  const [isDeleting, setIsDeleting] = useState(false);
  const [obstacle, setObstacle] = useState<{ path: string; isBundle: boolean }>();
  const context_id = card.id;
  const context = useOperation("get_context", { context_id });

  useShortcut(["Enter"], () => copyHandoff({ source: { snapshot: context_id } }));

  const exportTo = async (path: string, replace: boolean): Promise<string | undefined> => {
    try {
      return t("contexts.exported", await call("export_context", { context_id, path, replace }));
    } catch (error) {
      const { code } = asFailure(error);
      if (code !== "already_exists" && code !== "folder_in_use") throw error;
      setObstacle({ path, isBundle: code === "already_exists" });
      return undefined;
    }
  };
  const chooseAndExport = (purpose: "export_zip" | "export_folder"): void =>
    run(async () => {
      const chosen = await choosePath(purpose, context_id);
      if (chosen === null) return undefined;
      if (purpose === "export_folder") return exportTo(chosen, false);
      // The system's dialog has asked about replacing the name that was typed, and about no other.
      return chosen.toLowerCase().endsWith(".zip") ? exportTo(chosen, true) : exportTo(`${chosen}.zip`, false);
    });
  const exports = (["export_zip", "export_folder"] as const).map((purpose) => ({
    label: t(`contexts.${purpose}`),
    run: () => chooseAndExport(purpose),
  }));
  const about = [
    inOut(card, t),
    card.notebook_name !== null && t("contexts.notebook", { name: card.notebook_name }),
    relativeTime(card.created, i18n.language),
    t("contexts.expires", { when: relativeTime(card.expires, i18n.language) }),
  ];

  return (
    <article className="detail">
      <header>
        <h2>{card.title}</h2>
        <p>{about.filter(Boolean).join(" · ")}</p>
      </header>
      <div className="toolbar">
        <Button className="button primary" onPress={() => copyHandoff({ source: { snapshot: context_id } })}>
          <Copy aria-hidden /> {t("contexts.copy")}
        </Button>
        <MenuButton items={exports}>{t("contexts.export")}</MenuButton>
        <IconButton label={t("contexts.rename")} onPress={() => setNewTitle(card.title)}>
          <Pencil aria-hidden />
        </IconButton>
        <IconButton label={t("contexts.delete")} onPress={() => setIsDeleting(true)}>
          <Trash2 aria-hidden />
        </IconButton>
      </div>
      <Loaded query={context}>
        {({ task, memory }) => (
          <>
            {task !== card.title && (
              <p className="task">
                <strong>{t("contexts.task")}</strong> {task}
              </p>
            )}
            <PreparedText text={memory} label={t("contexts.text")} />
          </>
        )}
      </Loaded>
      {newTitle !== undefined && (
        <Prompt
          title={t("contexts.rename")}
          confirmLabel={t("common.save")}
          canConfirm={newTitle.trim() !== ""}
          onConfirm={() =>
            run(() => call("rename_context", { context_id, title: newTitle }).then(() => t("contexts.renamed")))
          }
          onClose={() => setNewTitle(undefined)}
        >
          <TextField className="field" value={newTitle} onChange={setNewTitle} maxLength={MAX_TITLE_CHARS} autoFocus>
            <Label>{t("contexts.title")}</Label>
            <Input onFocus={(event) => event.target.select()} />
          </TextField>
        </Prompt>
      )}
      {obstacle && (
        <Prompt
          title={t(obstacle.isBundle ? "contexts.replaceTitle" : "contexts.inUseTitle")}
          confirmLabel={t(obstacle.isBundle ? "contexts.replace" : "contexts.chooseFolder")}
          isDestructive={obstacle.isBundle}
          onConfirm={() =>
            obstacle.isBundle ? run(() => exportTo(obstacle.path, true)) : chooseAndExport("export_folder")
          }
          onClose={() => setObstacle(undefined)}
        >
          <p>{t(obstacle.isBundle ? "contexts.replaceBody" : "contexts.inUseBody", { path: obstacle.path })}</p>
        </Prompt>
      )}
      {isDeleting && (
        <Prompt
          title={t("contexts.deleteTitle")}
          confirmLabel={t("contexts.delete")}
          isDestructive
          onConfirm={() =>
            run(() =>
              call("delete_context", { context_id }).then((deleted) => deletedText(t("contexts.deleted"), deleted, t)),
            )
          }
          onClose={() => setIsDeleting(false)}
        >
          <p>{t("contexts.deleteBody")}</p>
          <BackupsNotice />
        </Prompt>
      )}
    </article>
  );
}
