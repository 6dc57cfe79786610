import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useId, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import type { RowRange } from "../queries";

/** How many rows each key moves by. */
const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 12,
  PageUp: -12,
  End: Infinity,
  Home: -Infinity,
};

/** The current row. Each new object brings its row into view. */
export interface Cursor {
  index: number;
  /** A jump puts its row in the middle of the view, and a step scrolls no further than it must. */
  isJump?: boolean;
}

export interface RowView {
  className?: string;
  content: ReactNode;
}

interface RowListProps {
  label: string;
  count: number;
  /** An estimate, which holds until a row has been drawn. */
  rowHeight: number;
  /** Gives nothing while the row is being fetched. It is in hand when it is current or under the pointer. */
  row: (index: number, isInHand: boolean) => RowView | undefined;
  cursor: Cursor | undefined;
  onCursor: (cursor: Cursor) => void;
  /** Gets the first and last rows in view, when those change. */
  onRange?: (range: RowRange) => void;
  /** Gets the key that was pressed on the current row; a click is Enter. */
  onKey?: (index: number, key: string) => void;
}

/** Any number of rows of any height, as one tab stop that the arrow keys move through. */
export function RowList({ label, count, rowHeight, row, cursor, onCursor, onRange, onKey }: RowListProps): ReactNode {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [hovered, setHovered] = useState<number>();
  const current = Math.min(cursor?.index ?? -1, count - 1);
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 4,
  });
  // Rows take their real heights once they have come, which moves the current one.
  const hasCome = current >= 0 && row(current, false) !== undefined;
  useEffect(() => {
    if (cursor) virtualizer.scrollToIndex(cursor.index, { align: cursor.isJump ? "center" : "auto" });
  }, [virtualizer, cursor, hasCome]);

  // In a narrow window a jump hides the list that it came from, and the keys must go on working.
  useEffect(() => {
    const focused = document.activeElement;
    const isFocusLost = focused === document.body || focused?.getClientRects().length === 0;
    if (cursor?.isJump && isFocusLost) scroller.current?.focus();
  }, [cursor]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (step === undefined) {
      if (current >= 0) onKey?.(current, event.key);
      return;
    }
    event.preventDefault();
    onCursor({ index: Math.max(0, Math.min(count - 1, current + step)) });
  };
  const shown = virtualizer.getVirtualItems();
  const { startIndex = 0, endIndex = 0 } = virtualizer.range ?? {};
  useEffect(() => onRange?.({ first: startIndex, last: endIndex }), [onRange, startIndex, endIndex]);
  return (
    <div
      className="rows"
      ref={scroller}
      role="grid"
      aria-label={label}
      aria-rowcount={count}
      aria-activedescendant={shown.some(({ index }) => index === current) ? `${id}${current}` : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onPointerLeave={() => setHovered(undefined)}
    >
      <div role="rowgroup" style={{ height: virtualizer.getTotalSize() }}>
        {shown.map(({ index, start, size }) => {
          const isInHand = index === current || index === hovered;
          const { className = "", content } = row(index, isInHand) ?? {};
          // A row that is still to come keeps its estimated height, and is measured once it is here.
          const isToCome = content === undefined;
          return (
            <div
              key={isToCome ? `${index} to come` : index}
              id={`${id}${index}`}
              role="row"
              aria-rowindex={index + 1}
              aria-selected={index === current}
              data-index={index}
              ref={isToCome ? undefined : virtualizer.measureElement}
              style={{ top: start, height: isToCome ? size : undefined }}
              onPointerMove={() => setHovered(index)}
              onClick={() => {
                onCursor({ index });
                onKey?.(index, "Enter");
              }}
            >
              <div role="gridcell" className={index === current ? `${className} current` : className}>
                {content}
              </div>
            </div>
          );
        })}
      </div>
    </div>
  );
}
