import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { SlidersHorizontal } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { ToggleButton } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { RowList, type Cursor, type RowView } from "../core/components/RowList";
import { SearchBox } from "../core/components/SearchBox";
import { Empty } from "../core/components/States";
import { TextBox } from "../core/components/TextBox";
import { useOperation } from "../core/queries";
import { failureText } from "../core/wording";
import type { EntryCard, SearchMemory } from "../generated/operations";
import { EntryDialog } from "./EntryDialog";
import { EntryView } from "./EntryView";

const PAGE = 100;
const MOST_CATEGORIES = 8;
const WHOLE_DAY = /^\d{4}-\d\d-\d\d$/;

/** A notebook's entries: the newest, or those that a search finds. */
export function Entries({ notebook }: { notebook: string }): ReactNode {
  const { t, i18n } = useTranslation();
  const [typed, setTyped] = useState({ query: "", tags: "", from: "", to: "" });
  const [chosen, setChosen] = useState<Pick<SearchMemory, "category" | "regex" | "all" | "archived">>({});
  const [showsFilters, setShowsFilters] = useState(false);
  const [cursor, setCursor] = useState<Cursor>();
  const [[, lastInView], setRange] = useState<[number, number]>([0, 0]);
  const [open, setOpen] = useState<EntryCard>();
  const categories = useOperation("list_categories", { name: notebook }).data?.categories ?? [];

  const [from, to] = [typed.from, typed.to].map((day) => (WHOLE_DAY.test(day) ? day : undefined));
  const search = {
    ...chosen,
    name: chosen.all ? undefined : notebook,
    query: typed.query,
    tags: [typed.tags],
    from,
    to,
    limit: PAGE,
  };
  const { data, error, hasNextPage, isFetching, fetchNextPage } = useInfiniteQuery({
    queryKey: ["search_memory", search],
    queryFn: ({ pageParam }) => call("search_memory", { ...search, offset: pageParam }),
    initialPageParam: 0,
    getNextPageParam: (page) => page.next_offset,
    placeholderData: keepPreviousData,
  });
  const found = data?.pages.flatMap((page) => page.results) ?? [];
  const wantsMore = hasNextPage && !isFetching && !error && lastInView > found.length - PAGE / 4;
  useEffect(() => void (wantsMore && fetchNextPage()), [wantsMore, fetchNextPage]);

  const flag = (name: "regex" | "all" | "archived"): ReactNode => (
    <ToggleButton
      className="chip"
      isSelected={!!chosen[name]}
      onChange={(isOn) => setChosen({ ...chosen, [name]: isOn })}
    >
      {t(`memory.flag_${name}`)}
    </ToggleButton>
  );
  const field = (name: "tags" | "from" | "to", hint?: string): ReactNode => (
    <TextBox
      label={t(`memory.${name}`)}
      hint={hint}
      value={typed[name]}
      onChange={(value) => setTyped({ ...typed, [name]: value })}
    />
  );
  const row = (index: number): RowView | undefined =>
    found[index] && { className: "entry", content: <EntryView entry={found[index]} /> };
  return (
    <div className="workbench">
      <div className="filters">
        <SearchBox label={t("memory.search")} value={typed.query} onChange={(query) => setTyped({ ...typed, query })} />
        <ToggleButton className="button" isSelected={showsFilters} onChange={setShowsFilters}>
          <SlidersHorizontal aria-hidden /> {t("memory.filters")}
        </ToggleButton>
      </div>
      {(showsFilters || typed.tags || from || to) && (
        <div className="filters">
          {field("tags")}
          {field("from", "2026-01-31")}
          {field("to", "2026-12-31")}
        </div>
      )}
      <div className="chips">
        {categories.slice(0, MOST_CATEGORIES).map(([category, count]) => (
          <ToggleButton
            key={category}
            className="chip"
            isSelected={chosen.category === category}
            onChange={(isOn) => setChosen({ ...chosen, category: isOn ? category : undefined })}
          >
            {t(`categories.${category}` as "categories.bug", { defaultValue: category })}{" "}
            <small>{count.toLocaleString(i18n.language)}</small>
          </ToggleButton>
        ))}
        {flag("archived")}
        {(showsFilters || chosen.regex) && flag("regex")}
        {(showsFilters || chosen.all) && flag("all")}
      </div>
      <div className="pane">
        {error ? (
          <Empty mood="alert" title={t("common.failed")} body={failureText(error, i18n)} />
        ) : data && found.length === 0 ? (
          <Empty title={t("contexts.noMatch")} body={t(typed.query ? "memory.nothingFound" : "memory.nothingListed")} />
        ) : (
          <RowList
            label={t("memory.view_entries")}
            count={found.length}
            rowHeight={64}
            row={row}
            cursor={cursor}
            onCursor={setCursor}
            onRange={setRange}
            onKey={(index, key) => key === "Enter" && setOpen(found[index])}
          />
        )}
      </div>
      {open && (
        <EntryDialog
          notebook={open.notebook ?? notebook}
          entry={open.title && open.file ? open.file : String(open.id)}
          onClose={() => setOpen(undefined)}
        />
      )}
    </div>
  );
}
