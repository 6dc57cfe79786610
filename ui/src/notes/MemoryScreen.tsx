import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { CardList, type Card } from "../core/components/CardList";
import { Empty, Loaded } from "../core/components/States";
import { relativeTime } from "../core/format";
import type { Go, Prepare } from "../core/navigation";
import { useOperation } from "../core/queries";
import { useShortcut } from "../core/shortcuts";
import type { ImportReport, Notebook } from "../generated/operations";
import { ImportMenu, ImportRemarks } from "./ImportMenu";
import { NotebookDetail } from "./NotebookDetail";
import { NotePrompt } from "./NotePrompt";

export function MemoryScreen({
  selectedName,
  go,
  prepare,
}: {
  selectedName?: string;
  go: Go;
  prepare: Prepare;
}): ReactNode {
  const { t, i18n } = useTranslation();
  /** The notebook that a note is being written for; empty for a new one. */
  const [writing, setWriting] = useState<string>();
  const [report, setReport] = useState<ImportReport>();
  const list = useOperation("list_memories", {});
  const found = list.data?.memories ?? [];
  // The list reorders itself as notebooks are written, and must not take the selection with it.
  const [firstShown, setFirstShown] = useState<string>();
  if (firstShown === undefined && found[0]) setFirstShown(found[0].name);
  const selected = found.find(({ name }) => name === (selectedName ?? firstShown)) ?? found[0];
  useShortcut(["N"], () => setWriting(selected?.name ?? ""));

  const cardOf = ({ name, entries, updated }: Notebook): Card => ({
    title: name,
    detail: `${t("memory.entries", { count: entries })} · ${relativeTime(updated, i18n.language)}`,
    heading: t("memory.notebooks"),
  });
  const importMenu = <ImportMenu onImported={(name) => go("memory", name)} onReport={setReport} />;
  return (
    <>
      <Loaded query={list}>
        {({ total }) =>
          total === 0 ? (
            <Empty title={t("memory.empty")} body={t("memory.emptyBody")} isScreen>
              <div className="actions">
                <Button className="button primary" onPress={() => setWriting("")}>
                  <Plus aria-hidden /> {t("memory.newNotebook")}
                </Button>
                {importMenu}
              </div>
            </Empty>
          ) : (
            <div className="split">
              <div className="master">
                <header>
                  <h1>{t("screens.memory")}</h1>
                  <Button className="button" aria-label={t("memory.newNotebook")} onPress={() => setWriting("")}>
                    <Plus aria-hidden /> {t("memory.new")}
                  </Button>
                </header>

                <CardList
                  label={t("memory.notebooks")}
                  items={found}
                  cardOf={cardOf}
                  selected={selected}
                  onSelect={({ name }) => go("memory", name)}
                />
                <footer>{importMenu}</footer>
              </div>
              {selected && (
                <NotebookDetail
                  key={selected.name}
                  notebook={selected}
                  prepare={prepare}
                  importMenu={
                    <ImportMenu notebook={selected.name} isVault={selected.folder !== null} onReport={setReport} />
                  }
                  onWrite={() => setWriting(selected.name)}
                  onSelect={(name) => go("memory", name)}
                />
              )}
            </div>
          )
        }
      </Loaded>
      {report && <ImportRemarks report={report} onClose={() => setReport(undefined)} />}
      {writing !== undefined && (
        <NotePrompt notebook={writing} onSaved={(name) => go("memory", name)} onClose={() => setWriting(undefined)} />
      )}
    </>
  );
}
