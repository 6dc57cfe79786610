import { memo, useMemo, useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { RowList, type Cursor, type RowView } from "../core/components/RowList";
import { usePages, type RowRange } from "../core/queries";
import { speakerName } from "../core/wording";
import type { KeptLine, Source, SourceLine } from "../generated/operations";
import { EDIT_KEYS, type Edit, type Edits } from "./edits";
import { LineButtons } from "./LineButtons";
import { Strip } from "./Strip";

const ROW_HEIGHT = 56;

interface SourcePaneProps {
  source: Source;
  count: number;
  kept: KeptLine[];
  edits: Edits;
  edit: Edit;
  cursor?: Cursor;
  onCursor: (cursor: Cursor) => void;
  jump: (place: number) => void;
}

/** Every line of the history, with what became of it and why. */
export const SourcePane = memo(function SourcePane({
  source,
  count,
  kept,
  edits,
  edit,
  cursor,
  onCursor,
  jump,
}: SourcePaneProps): ReactNode {
  const { t } = useTranslation();
  const [range, setRange] = useState<RowRange>({ first: 0, last: 0 });
  const reasons = useMemo(() => new Map(kept.map(({ place, why }) => [place, why])), [kept]);
  const lineAt = usePages(["read_source", source, count], range, async (offset, limit) => {
    const page = await call("read_source", { source, offset, limit });
    return page.lines;
  });

  const onKey = (index: number, key: string): void => {
    const line = lineAt(index);
    const kind = EDIT_KEYS[key];
    if (line && kind) edit(kind, [line.id]);
  };
  const row = (index: number, isInHand: boolean): RowView | undefined => {
    const line = lineAt(index);
    if (!line) return undefined;
    const whyKept = reasons.get(index);
    const why = whyKept ?? whyLeftOut(line, edits);
    const content = (
      <>
        {(line.speaker ?? line.date) && (
          <strong className="speaker">
            {line.speaker && speakerName(line.speaker, t)} <time>{line.date}</time>
          </strong>
        )}
        <span className="words">
          {line.label && <span className="label">{line.label} </span>}
          {line.text}
        </span>
        {(isInHand || why !== "dropped") && <small className={`why ${why}`}>{t(`why.${why}`)}</small>}
        {whyKept && line.is_outdated && <small className="why">{t("bench.outdated")}</small>}
        {isInHand && <LineButtons ids={[line.id]} edits={edits} edit={edit} />}
      </>
    );
    return { className: whyKept ? "quote kept" : `quote left ${why}`, content };
  };
  return (
    <div className="with-strip">
      <RowList
        label={t("bench.source")}
        count={count}
        rowHeight={ROW_HEIGHT}
        row={row}
        cursor={cursor}
        onCursor={onCursor}
        onKey={onKey}
        onRange={setRange}
      />
      <Strip count={count} kept={kept} range={range} jump={jump} />
    </div>
  );
});

function whyLeftOut(line: SourceLine, edits: Edits): "removed" | "unfitted" | "outdated" | "dropped" {
  if (edits.removed.includes(line.id)) return "removed";
  if (edits.pinned.includes(line.id)) return "unfitted";
  return line.is_outdated ? "outdated" : "dropped";
}
