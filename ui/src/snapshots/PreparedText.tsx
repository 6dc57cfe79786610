import { useVirtualizer } from "@tanstack/react-virtual";
import { useMemo, useRef, type ReactNode } from "react";
import { isWholeDay } from "../core/format";

const LINE_HEIGHT = 44;
/** A quoted line starts with its turn, such as "u12" or "u12.3". */
const TURN_LABEL = /^u\d+(\.\d+)?(?= |$)/;
/** A record is a line that TOMC wrote, such as "[STATE] port = 7002". */
const RECORD = /^\[(STATE|PATH|COUNT)\??\]/;

/** A prepared text of any length. Only the lines in view exist, and every one is plain text. */
export function PreparedText({ text, label }: { text: string; label: string }): ReactNode {
  const lines = useMemo(() => text.split("\n"), [text]);
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => LINE_HEIGHT,
    overscan: 24,
  });
  return (
    <div className="prepared" ref={scroller} role="region" aria-label={label} tabIndex={0}>
      <div style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => (
          <div key={index} className="line" data-index={index} ref={virtualizer.measureElement} style={{ top: start }}>
            <Line text={lines[index] ?? ""} />
          </div>
        ))}
      </div>
    </div>
  );
}

function Line({ text }: { text: string }): ReactNode {
  if (isWholeDay(text)) return <time>{text}</time>;
  const label = TURN_LABEL.exec(text)?.[0] ?? "";
  return (
    <>
      <span className="label">{label}</span>
      <span className={RECORD.test(text) ? "record" : undefined}>{label ? text.slice(label.length + 1) : text}</span>
    </>
  );
}
