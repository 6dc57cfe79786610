import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useId, useRef, useState, type KeyboardEvent, type ReactNode } from "react";

const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 12,
  PageUp: -12,
  End: Infinity,
  Home: -Infinity,
};

interface RowListProps {
  label: string;
  count: number;
  rowHeight: number;
  /** A row's class and content, or nothing while it is being fetched. */
  row: (index: number) => { className?: string; content: ReactNode } | undefined;
  /** A new object scrolls to its row and makes it the current one. */
  target?: { index: number };
  /** Gets the first and last rows in view, when those change. */
  onRange?: (range: [number, number]) => void;
  /** Gets the key that was pressed on the current row; a click is Enter. */
  onKey?: (index: number, key: string) => void;
}

/** Any number of rows of any height, as one tab stop that the arrow keys move through. */
export function RowList({ label, count, rowHeight, row, target, onRange, onKey }: RowListProps): ReactNode {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [moved, setMoved] = useState<{ index: number; after?: object }>({ index: -1 });
  const current = Math.min(target && moved.after !== target ? target.index : moved.index, count - 1);
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
  });
  // Rows take their real heights once they have come, which moves the target.
  const hasTarget = target !== undefined && row(target.index) !== undefined;
  useEffect(() => {
    if (target) virtualizer.scrollToIndex(target.index, { align: "center" });
  }, [virtualizer, target, hasTarget]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (step === undefined) return current < 0 ? undefined : onKey?.(current, event.key);
    event.preventDefault();
    const index = Math.max(0, Math.min(count - 1, current + step));
    setMoved({ index, after: target });
    virtualizer.scrollToIndex(index);
  };
  const shown = virtualizer.getVirtualItems();
  const { startIndex = 0, endIndex = 0 } = virtualizer.range ?? {};
  useEffect(() => onRange?.([startIndex, endIndex]), [onRange, startIndex, endIndex]);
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
    >
      <div role="rowgroup" style={{ height: virtualizer.getTotalSize() }}>
        {shown.map(({ index, start, size }) => {
          const { className = "", content } = row(index) ?? {};
          return (
            <div
              key={content === undefined ? `${index} to come` : index}
              id={`${id}${index}`}
              role="row"
              aria-rowindex={index + 1}
              data-index={index}
              ref={content === undefined ? undefined : virtualizer.measureElement}
              style={{ top: start, height: content === undefined ? size : undefined }}
              onClick={() => {
                setMoved({ index, after: target });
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
