import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useEffect, useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { RowList, type Cursor, type RowView } from "../core/components/RowList";
import { EmptyState, Failed } from "../core/components/States";
import type { RowRange } from "../core/queries";
import type { EntryCard, SearchMemory } from "../generated/operations";
import { EntryDialog } from "./EntryDialog";
import { EntryView, numberOrPath } from "./EntryView";
import { NO_FILTERS, SearchControls, searchFor, type Filters } from "./SearchControls";

const PAGE_SIZE = 100;
/** The next page is fetched when only this many rows are left below the view. */
const ROWS_IN_RESERVE = 25;
const ROW_HEIGHT = 64;

/** A notebook's entries: the newest, or those that a search finds. */
export function Entries({ notebook, searchedFor = "" }: { notebook: string; searchedFor?: string }): ReactNode {
  const { t } = useTranslation();
  const [filters, setFilters] = useState({ ...NO_FILTERS, query: searchedFor });
  const [cursor, setCursor] = useState<Cursor>();
  const [inView, setInView] = useState<RowRange>({ first: 0, last: 0 });
  const [opened, setOpened] = useState<EntryCard>();
  const search = searchFor(notebook, filters);
  const { entries, locked, hasCome, error, retry } = useFoundEntries(search, inView);
  const changeFilters = (changed: Filters): void => {
    setFilters(changed);
    setCursor(undefined);
  };

  const rowAt = (index: number): RowView | undefined => {
    const entry = entries[index];
    return entry && { className: "entry", content: <EntryView entry={entry} notebook={notebook} /> };
  };
  const onKey = (index: number, key: string): void => {
    if (key === "Enter") setOpened(entries[index]);
  };
  const results = (): ReactNode => {
    if (error) return <Failed error={error} retry={retry} />;
    if (hasCome && entries.length === 0) {
      const body = t(filters.query ? "memory.nothingFound" : "memory.nothingListed");
      return <EmptyState title={t("contexts.noMatch")} body={body} />;
    }
    return (
      // Each search has a list of its own, which starts at the top.
      <RowList
        key={JSON.stringify(search)}
        label={t("memory.view_entries")}
        count={entries.length}
        rowHeight={ROW_HEIGHT}
        row={rowAt}
        cursor={cursor}
        onCursor={setCursor}
        onRange={setInView}
        onKey={onKey}
      />
    );
  };
  return (
    <div className="workbench">
      <SearchControls notebook={notebook} filters={filters} onChange={changeFilters} />
      {locked.length > 0 && <small role="alert">{t("memory.notSearched", { names: locked.join(", ") })}</small>}
      <div className="pane">{results()}</div>
      {opened && (
        <EntryDialog
          notebook={opened.notebook ?? notebook}
          entry={numberOrPath(opened)}
          onClose={() => setOpened(undefined)}
        />
      )}
    </div>
  );
}

interface FoundEntries {
  entries: EntryCard[];
  /** The encrypted notebooks that could not be searched. */
  locked: string[];
  hasCome: boolean;
  error: Error | null;
  retry: () => void;
}

/** Runs a search, and fetches more of its results as the user scrolls towards their end. */
function useFoundEntries(search: SearchMemory, inView: RowRange): FoundEntries {
  const { data, error, hasNextPage, isFetching, fetchNextPage, refetch } = useInfiniteQuery({
    queryKey: ["search_memory", search],
    queryFn: ({ pageParam }) => call("search_memory", { ...search, limit: PAGE_SIZE, offset: pageParam }),
    initialPageParam: 0,
    getNextPageParam: (page) => page.next_offset,
    placeholderData: keepPreviousData,
  });
  const entries = data?.pages.flatMap((page) => page.results) ?? [];
  const isNearEnd = inView.last > entries.length - ROWS_IN_RESERVE;
  const wantsMore = isNearEnd && hasNextPage && !isFetching && !error;
  useEffect(() => {
    if (wantsMore) void fetchNextPage();
  }, [wantsMore, fetchNextPage]);
  return {
    entries,
    locked: data?.pages[0]?.locked ?? [],
    hasCome: data !== undefined,
    error,
    retry: () => void refetch(),
  };
}
