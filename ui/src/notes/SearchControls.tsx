import { SlidersHorizontal } from "lucide-react";
import { useEffect, useEffectEvent, useState, type ReactNode } from "react";
import { ToggleButton } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { SearchBox } from "../core/components/SearchBox";
import { TextBox } from "../core/components/TextBox";
import { typedDay } from "../core/format";
import { useOperation } from "../core/queries";
import type { SearchMemory } from "../generated/operations";
import { categoryName } from "./wording";

/** Only the most used categories get a chip, so that the chips leave room for the entries. */
const MAX_CATEGORIES = 8;

/** What the user has typed and chosen to narrow a notebook's entries. */
export interface Filters extends Pick<SearchMemory, "category" | "regex" | "all" | "archived"> {
  query: string;
  tags: string;
  from: string;
  to: string;
}

export const NO_FILTERS: Filters = { query: "", tags: "", from: "", to: "" };

/** The search that the filters stand for. A day counts only once it has been typed in full. */
export function searchFor(notebook: string, filters: Filters): SearchMemory {
  return {
    ...filters,
    name: filters.all ? undefined : notebook,
    tags: [filters.tags],
    from: typedDay(filters.from),
    to: typedDay(filters.to),
  };
}

interface SearchControlsProps {
  notebook: string;
  filters: Filters;
  onChange: (filters: Filters) => void;
}

/** The search box and the filters. The rarer filters are folded away, unless they are in use. */
export function SearchControls({ notebook, filters, onChange }: SearchControlsProps): ReactNode {
  const { t, i18n } = useTranslation();
  const [isUnfolded, setIsUnfolded] = useState(false);
  const categories = useOperation("list_categories", { name: notebook }).data?.categories;
  const change = (changes: Partial<Filters>): void => onChange({ ...filters, ...changes });
  const usesFields = filters.tags !== "" || filters.from !== "" || filters.to !== "";
  // A filter that has lost its chip would hide every entry, with no way to turn it off.
  const chips = categories?.filter(([category], place) => place < MAX_CATEGORIES || category === filters.category);
  const isCategoryGone = filters.category !== undefined && chips?.every(([category]) => category !== filters.category);
  const dropCategory = useEffectEvent(() => change({ category: undefined }));
  useEffect(() => {
    if (isCategoryGone) dropCategory();
  }, [isCategoryGone]);

  const dayBox = (end: "from" | "to", hint: string): ReactNode => (
    <TextBox
      label={t(`memory.${end}`)}
      hint={hint}
      value={filters[end]}
      isInvalid={filters[end].trim() !== "" && typedDay(filters[end]) === undefined}
      onChange={(day) => change({ [end]: day })}
    />
  );
  const flagChip = (flag: "regex" | "all" | "archived"): ReactNode => (
    <ToggleButton className="chip" isSelected={filters[flag] === true} onChange={(isOn) => change({ [flag]: isOn })}>
      {t(`memory.flag_${flag}`)}
    </ToggleButton>
  );
  return (
    <>
      <div className="filters">
        <SearchBox label={t("memory.search")} value={filters.query} onChange={(query) => change({ query })} />
        <ToggleButton className="button" isSelected={isUnfolded} onChange={setIsUnfolded}>
          <SlidersHorizontal aria-hidden /> {t("memory.filters")}
        </ToggleButton>
      </div>
      {(isUnfolded || usesFields) && (
        <div className="filters">
          <TextBox label={t("memory.tags")} value={filters.tags} onChange={(tags) => change({ tags })} />
          {dayBox("from", "2026-01-31")}
          {dayBox("to", "2026-12-31")}
        </div>
      )}
      <div className="chips">
        {chips?.map(([category, count]) => (
          <ToggleButton
            key={category}
            className="chip"
            isSelected={filters.category === category}
            onChange={(isOn) => change({ category: isOn ? category : undefined })}
          >
            {categoryName(category, t)} <small>{count.toLocaleString(i18n.language)}</small>
          </ToggleButton>
        ))}
        {flagChip("archived")}
        {(isUnfolded || filters.regex) && flagChip("regex")}
        {(isUnfolded || filters.all) && flagChip("all")}
      </div>
    </>
  );
}
