import { FileUp, Plus, Scissors, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { useAction, useImportNotes } from "../actions";
import { call } from "../backend";
import { IconButton } from "../components/IconButton";
import { Prompt } from "../components/Prompt";
import { RowList, type Cursor, type RowView } from "../components/RowList";
import { relativeTime } from "../format";
import type { Notebook } from "../generated/operations";
import type { Prepare } from "../navigation";
import { usePages } from "../queries";
import { speakerName } from "../wording";

interface NotebookDetailProps {
  notebook: Notebook;
  prepare: Prepare;
  onWrite: () => void;
}

export function NotebookDetail({
  notebook: { name, entries, updated },
  prepare,
  onWrite,
}: NotebookDetailProps): ReactNode {
  const { t, i18n } = useTranslation();
  const [run, importNotes] = [useAction(), useImportNotes()];
  const [isDeleting, setIsDeleting] = useState(false);
  const [cursor, setCursor] = useState<Cursor>();
  const [range, setRange] = useState<[number, number]>([0, 0]);
  const entryAt = usePages(["list_entries", name], range, async (offset, limit) => {
    return (await call("list_entries", { name, offset, limit })).entries;
  });
  const row = (index: number): RowView | undefined => {
    const entry = entryAt(index);
    return (
      entry && {
        className: "entry",
        content: (
          <>
            <small>
              {[entry.speaker && speakerName(entry.speaker, t), relativeTime(entry.created, i18n.language)]
                .filter(Boolean)
                .join(" · ")}
            </small>
            <span className="words">{entry.text}</span>
            {entry.is_cut && <small>{t("memory.cut")}</small>}
          </>
        ),
      }
    );
  };
  return (
    <article className="detail">
      <header>
        <h2>{name}</h2>
        <p>
          {t("memory.entries", { count: entries })} · {relativeTime(updated, i18n.language)}
        </p>
      </header>
      <div className="toolbar">
        <Button className="button primary" onPress={onWrite}>
          <Plus aria-hidden /> {t("memory.add")}
        </Button>
        <Button className="button" onPress={() => prepare({ notebook: name })}>
          <Scissors aria-hidden /> {t("memory.prepare")}
        </Button>
        <IconButton label={t("memory.import")} onPress={() => importNotes(name)}>
          <FileUp aria-hidden />
        </IconButton>
        <IconButton label={t("memory.delete")} onPress={() => setIsDeleting(true)}>
          <Trash2 aria-hidden />
        </IconButton>
      </div>
      <div className="pane">
        <RowList
          label={t("memory.list")}
          count={entries}
          rowHeight={64}
          row={row}
          cursor={cursor}
          onCursor={setCursor}
          onRange={setRange}
        />
      </div>
      {isDeleting && (
        <Prompt
          title={t("memory.deleteTitle", { name })}
          confirmLabel={t("contexts.delete")}
          isDestructive
          onConfirm={() => run(() => call("forget_memory", { name }).then(() => t("memory.deleted")))}
          onClose={() => setIsDeleting(false)}
        >
          <p>{t("memory.deleteBody", { entries: t("memory.entries", { count: entries }) })}</p>
        </Prompt>
      )}
    </article>
  );
}
