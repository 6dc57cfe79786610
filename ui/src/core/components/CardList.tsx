import { useMemo, type ReactNode } from "react";
import { RowList, type Cursor, type RowView } from "./RowList";
import { TwoLines } from "./TwoLines";

const CARD_HEIGHT = 56;

export interface Card {
  title: string;
  detail: string;
  /** Shown above the first card of a group. */
  heading: string;
  mark?: ReactNode;
}

interface CardListProps<T> {
  label: string;
  items: T[];
  /** Items of one group stand together. */
  groupOf?: (item: T) => string;
  cardOf: (item: T) => Card;
  selected: T | undefined;
  onSelect: (item: T) => void;
}

/** A list of two-line cards, of which one is selected. Only those in view are described. */
export function CardList<T>({
  label,
  items,
  groupOf = () => "",
  cardOf,
  selected,
  onSelect,
}: CardListProps<T>): ReactNode {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(groupOf(item)) ?? [];
    group.push(item);
    groups.set(groupOf(item), group);
  }
  const ordered = [...groups.values()].flat();
  const index = selected === undefined ? -1 : ordered.indexOf(selected);
  const cursor = useMemo(() => (index < 0 ? undefined : { index }), [index]);
  const row = (index: number): RowView | undefined => {
    const item = ordered[index];
    if (item === undefined) return undefined;
    const { title, detail, heading, mark } = cardOf(item);
    const startsGroup = groups.get(groupOf(item))?.[0] === item;
    const content = (
      <>
        {startsGroup && <div className="cards-heading">{heading}</div>}
        <div className="card">
          {mark}
          <TwoLines title={title} detail={detail} />
        </div>
      </>
    );
    return { className: "card-row", content };
  };
  const select = ({ index }: Cursor): void => {
    const item = ordered[index];
    if (item !== undefined) onSelect(item);
  };
  return (
    <RowList label={label} count={ordered.length} rowHeight={CARD_HEIGHT} row={row} cursor={cursor} onCursor={select} />
  );
}
