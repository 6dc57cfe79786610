import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { CardList, type Card } from "../components/CardList";
import { SearchBox } from "../components/SearchBox";
import { Empty, Loaded } from "../components/States";
import { relativeTime } from "../format";
import type { Notebook } from "../generated/operations";
import type { Go, Prepare } from "../navigation";
import { useOperation } from "../queries";
import { useShortcut } from "../shortcuts";
import { NotebookDetail } from "./NotebookDetail";
import { NotePrompt } from "./NotePrompt";

export function Memory({ selectedName, go, prepare }: { selectedName?: string; go: Go; prepare: Prepare }): ReactNode {
  const { t, i18n } = useTranslation();
  const [words, setWords] = useState("");
  /** The notebook that a note is being written for; empty for a new one. */
  const [writing, setWriting] = useState<string>();
  const list = useOperation("list_memories", {});
  const found = list.data?.memories.filter(({ name }) => name.toLowerCase().includes(words.trim().toLowerCase())) ?? [];
  const selected = found.find(({ name }) => name === selectedName) ?? found[0];
  useShortcut(["N"], () => setWriting(selected?.name ?? ""));

  const cardOf = ({ name, entries, updated }: Notebook): Card => ({
    title: name,
    detail: `${t("memory.entries", { count: entries })} · ${relativeTime(updated, i18n.language)}`,
    heading: t("memory.notebooks"),
  });
  return (
    <>
      <Loaded query={list}>
        {({ total }) =>
          total === 0 ? (
            <Empty title={t("memory.empty")} body={t("memory.emptyBody")} isScreen>
              <Button className="button primary" onPress={() => setWriting("")}>
                <Plus aria-hidden /> {t("memory.newNotebook")}
              </Button>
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
                <SearchBox value={words} onChange={setWords} />
                <CardList
                  label={t("memory.notebooks")}
                  items={found}
                  cardOf={cardOf}
                  selected={selected}
                  onSelect={({ name }) => go("memory", name)}
                />
              </div>
              {selected ? (
                <NotebookDetail
                  key={selected.name}
                  notebook={selected}
                  prepare={prepare}
                  onWrite={() => setWriting(selected.name)}
                />
              ) : (
                <Empty title={t("contexts.noMatch")} body={t("memory.noMatchBody")} />
              )}
            </div>
          )
        }
      </Loaded>
      {writing !== undefined && (
        <NotePrompt notebook={writing} onSaved={(name) => go("memory", name)} onClose={() => setWriting(undefined)} />
      )}
    </>
  );
}
