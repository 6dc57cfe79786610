import { memo, useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { RowList, type Cursor, type RowView } from "../core/components/RowList";
import type { PreviewRow } from "../generated/operations";
import { EDIT_KEYS, type Edit, type Edits } from "./edits";
import { LineButtons } from "./LineButtons";

interface ResultPaneProps {
  rows: PreviewRow[];
  /** A brief's headings already say why its lines are there. */
  isBrief: boolean;
  edits: Edits;
  edit: Edit;
  jump: (place: number) => void;
}

/** The handoff exactly as it is sent, a row to a line. Every row is plain text. */
export const ResultPane = memo(function ResultPane({ rows, isBrief, edits, edit, jump }: ResultPaneProps): ReactNode {
  const { t } = useTranslation();
  const [cursor, setCursor] = useState<Cursor>();
  const onKey = (index: number, key: string): void => {
    const [row, kind] = [rows[index], EDIT_KEYS[key]];
    if (key === "Enter" && typeof row?.place === "number") jump(row.place);
    if (kind && row?.ids.length && (kind === "removed" || row.place !== null)) edit(kind, row.ids);
  };
  const row = (index: number, isInHand: boolean): RowView | undefined => {
    if (!rows[index]) return undefined;
    const { text, ids, place, why, is_record, replaced } = rows[index];
    const label = (ids.length > 0 && /^(u\d+(\.\d+)?( |$)|- (\[[\d.]+\] )?)/.exec(text)?.[0]) || "";
    const own = text.startsWith("#") ? "heading" : "frame";
    const content = (
      <>
        <span className="words">
          {label && <span className="label">{label}</span>}
          {text.slice(label.length)}
        </span>
        {why && (!isBrief || why === "pinned") && <small className={`why ${why}`}>{t(`why.${why}`)}</small>}
        {replaced.length > 0 && (
          <small className="replaced">
            {t("bench.replaced")}
            {replaced.map(({ value, place }) => (
              <button
                key={place}
                type="button"
                tabIndex={-1}
                onClick={(event) => {
                  event.stopPropagation();
                  jump(place);
                }}
              >
                {value}
              </button>
            ))}
          </small>
        )}
        {isInHand && ids.length > 0 && <LineButtons ids={ids} edits={edits} edit={edit} canPin={place !== null} />}
      </>
    );
    return { className: `quote ${is_record ? "record" : ids.length === 0 ? own : ""}`, content };
  };
  return (
    <RowList
      label={t("bench.result")}
      count={rows.length}
      rowHeight={44}
      row={row}
      cursor={cursor}
      onCursor={setCursor}
      onKey={onKey}
    />
  );
});
