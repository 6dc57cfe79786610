import { Copy, Pencil, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction } from "../core/actions";
import { BackupsNotice } from "../core/components/BackupsNotice";
import { IconButton } from "../core/components/IconButton";
import { Prompt } from "../core/components/Prompt";
import { SavingPrompt } from "../core/components/SavingPrompt";
import { Loaded } from "../core/components/States";
import { NameBox } from "../core/components/TextBox";
import { useToast } from "../core/components/Toasts";
import { joinFacts, relativeTime } from "../core/format";
import { useOperation } from "../core/queries";
import { useShortcut } from "../core/shortcuts";
import { deletedText, tokensInAndOut } from "../core/wording";
import type { SnapshotCard } from "../generated/operations";
import { useCopyHandoff } from "../handoff/actions";
import { ExportMenu } from "./BundleMenus";
import { PreparedText } from "./PreparedText";

/** One snapshot's text, and what can be done to it. */
export function SnapshotDetail({ card }: { card: SnapshotCard }): ReactNode {
  const { t, i18n } = useTranslation();
  const copyHandoff = useCopyHandoff();
  const [asking, setAsking] = useState<"rename" | "delete">();
  const snapshot = useOperation("get_context", { context_id: card.id });
  const copy = (): void => copyHandoff({ source: { snapshot: card.id } });
  useShortcut(["Enter"], copy);

  const about = joinFacts([
    tokensInAndOut(card, t),
    card.notebook_name !== null && t("contexts.notebook", { name: card.notebook_name }),
    relativeTime(card.created, i18n.language),
    t("contexts.expires", { when: relativeTime(card.expires, i18n.language) }),
  ]);
  return (
    <article className="detail">
      <header>
        <h2>{card.title}</h2>
        <p>{about}</p>
      </header>
      <div className="toolbar">
        <Button className="button primary" onPress={copy}>
          <Copy aria-hidden /> {t("contexts.copy")}
        </Button>
        <ExportMenu snapshotId={card.id} />
        <IconButton label={t("contexts.rename")} onPress={() => setAsking("rename")}>
          <Pencil aria-hidden />
        </IconButton>
        <IconButton label={t("contexts.delete")} onPress={() => setAsking("delete")}>
          <Trash2 aria-hidden />
        </IconButton>
      </div>
      <Loaded query={snapshot}>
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
      {asking === "rename" && <RenamePrompt card={card} onClose={() => setAsking(undefined)} />}
      {asking === "delete" && <DeletePrompt card={card} onClose={() => setAsking(undefined)} />}
    </article>
  );
}

interface SnapshotPromptProps {
  card: SnapshotCard;
  onClose: () => void;
}

function RenamePrompt({ card, onClose }: SnapshotPromptProps): ReactNode {
  const { t } = useTranslation();
  const toast = useToast();
  const [title, setTitle] = useState(card.title);
  const rename = async (): Promise<void> => {
    await call("rename_context", { context_id: card.id, title });
    toast({ text: t("contexts.renamed") });
  };
  return (
    <SavingPrompt title={t("contexts.rename")} isNarrow canSave={title.trim() !== ""} save={rename} onClose={onClose}>
      <NameBox label={t("contexts.title")} value={title} onChange={setTitle} />
    </SavingPrompt>
  );
}

function DeletePrompt({ card, onClose }: SnapshotPromptProps): ReactNode {
  const { t } = useTranslation();
  const run = useAction();
  const deleteSnapshot = async (): Promise<string> => {
    const deleted = await call("delete_context", { context_id: card.id });
    return deletedText(t("contexts.deleted"), deleted, t);
  };
  return (
    <Prompt
      title={t("contexts.deleteTitle")}
      confirmLabel={t("contexts.delete")}
      isDestructive
      onConfirm={() => run(deleteSnapshot)}
      onClose={onClose}
    >
      <p>{t("contexts.deleteBody")}</p>
      <BackupsNotice />
    </Prompt>
  );
}
