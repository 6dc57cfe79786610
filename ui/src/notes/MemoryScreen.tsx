import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { CardList, type Card } from "../core/components/CardList";
import { useSteadyChoice } from "../core/components/selection";
import { EmptyState, Loaded } from "../core/components/States";
import { joinFacts, relativeTime } from "../core/format";
import type { Prepare } from "../core/navigation";
import { useOperation } from "../core/queries";
import { useShortcut } from "../core/shortcuts";
import type { ImportReport, Notebook } from "../generated/operations";
import { ImportMenu } from "./ImportMenu";
import { ImportRemarks } from "./ImportPrompts";
import { NotebookDetail } from "./NotebookDetail";
import { NotePrompt } from "./NotePrompt";

interface MemoryScreenProps {
  selectedName?: string;
  /** What that notebook is first searched for. */
  searchedFor?: string;
  prepare: Prepare;
}

/** The notebooks, beside the one that is selected. */
export function MemoryScreen({ selectedName, searchedFor, prepare }: MemoryScreenProps): ReactNode {
  // The prompts are kept here, so that they stay open when the list or the selection changes under them.
  /** The notebook that a note is being written for. It is empty for a new one. */
  const [writingTo, setWritingTo] = useState<string>();
  const [report, setReport] = useState<ImportReport>();
  const list = useOperation("list_memories", {});
  const notebooks = list.data?.memories ?? [];
  const [chosenName, select] = useState(selectedName);
  const selected = useSteadyChoice(notebooks, ({ name }) => name, chosenName);
  const startNotebook = (): void => setWritingTo("");
  useShortcut(["N"], () => setWritingTo(selected?.name ?? ""));

  const importMenu = <ImportMenu onImported={select} onReport={setReport} />;
  const content = (): ReactNode => {
    if (!selected) return <NoNotebooks importMenu={importMenu} onNew={startNotebook} />;
    return (
      <div className="split">
        <NotebookList
          notebooks={notebooks}
          selected={selected}
          importMenu={importMenu}
          onSelect={select}
          onNew={startNotebook}
        />
        <NotebookDetail
          key={selected.name}
          notebook={selected}
          searchedFor={selected.name === selectedName ? searchedFor : undefined}
          prepare={prepare}
          importMenu={<ImportMenu notebook={selected.name} isVault={selected.folder !== null} onReport={setReport} />}
          onWrite={() => setWritingTo(selected.name)}
          onSelect={select}
        />
      </div>
    );
  };
  return (
    <>
      <Loaded query={list}>{content}</Loaded>
      {report && <ImportRemarks report={report} onClose={() => setReport(undefined)} />}
      {writingTo !== undefined && (
        <NotePrompt notebook={writingTo} onSaved={select} onClose={() => setWritingTo(undefined)} />
      )}
    </>
  );
}

function NoNotebooks({ importMenu, onNew }: { importMenu: ReactNode; onNew: () => void }): ReactNode {
  const { t } = useTranslation();
  return (
    <EmptyState title={t("memory.empty")} body={t("memory.emptyBody")} isScreen>
      <div className="actions">
        <Button className="button primary" onPress={onNew}>
          <Plus aria-hidden /> {t("memory.newNotebook")}
        </Button>
        {importMenu}
      </div>
    </EmptyState>
  );
}

interface NotebookListProps {
  notebooks: Notebook[];
  selected: Notebook;
  importMenu: ReactNode;
  onSelect: (name: string) => void;
  onNew: () => void;
}

function NotebookList({ notebooks, selected, importMenu, onSelect, onNew }: NotebookListProps): ReactNode {
  const { t, i18n } = useTranslation();
  const cardOf = ({ name, entries, updated, offline, folder }: Notebook): Card => ({
    title: name,
    detail: joinFacts([
      folder !== null && t("memory.vault"),
      t("memory.entries", { count: entries }),
      offline ? t("memory.offline") : relativeTime(updated, i18n.language),
    ]),
    heading: t("memory.notebooks"),
  });
  return (
    <div className="master">
      <header>
        <h1>{t("screens.memory")}</h1>
        <Button className="button" aria-label={t("memory.newNotebook")} onPress={onNew}>
          <Plus aria-hidden /> {t("memory.new")}
        </Button>
      </header>
      <CardList
        label={t("memory.notebooks")}
        items={notebooks}
        cardOf={cardOf}
        selected={selected}
        onSelect={({ name }) => onSelect(name)}
      />
      <footer>{importMenu}</footer>
    </div>
  );
}
