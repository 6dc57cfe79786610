import { memo, useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { RowList, type Cursor, type RowView } from "../core/components/RowList";
import type { PreviewRow, ReplacedValue } from "../generated/operations";
import { EDIT_KEYS, type Edit, type Edits } from "./edits";
import { LineButtons, RowButton } from "./LineButtons";

const ROW_HEIGHT = 44;
/** A quoted line starts with its turn, as in "u12.3 ", or in a brief with a bullet, as in "- [12.3] ". */
const LINE_LABEL = /^(u\d+(\.\d+)?( |$)|- (\[[\d.]+\] )?)/;

interface ResultPaneProps {
  rows: PreviewRow[];
  /** A brief's headings already say why its lines are there. */
  isBrief: boolean;
  edits: Edits;
  edit: Edit;
  /** Shows the line at this place in the source. */
  jump: (place: number) => void;
}

/** The handoff exactly as it is sent, a row to a line. Every row is plain text. */
export const ResultPane = memo(function ResultPane({ rows, isBrief, edits, edit, jump }: ResultPaneProps): ReactNode {
  const { t } = useTranslation();
  const [cursor, setCursor] = useState<Cursor>();
  const onKey = (index: number, key: string): void => {
    const row = rows[index];
    if (!row) return;
    if (key === "Enter" && row.place !== null) jump(row.place);
    const kind = EDIT_KEYS[key];
    if (kind === "pinned" && canPin(row)) edit(kind, row.ids);
    if (kind === "removed" && isQuoted(row)) edit(kind, row.ids);
  };
  const rowAt = (index: number, isInHand: boolean): RowView | undefined => {
    const row = rows[index];
    if (!row) return undefined;
    const showsWhy = !isBrief || row.why === "pinned";
    const content = (
      <>
        <RowText row={row} />
        {row.why && showsWhy && <small className={`why ${row.why}`}>{t(`why.${row.why}`)}</small>}
        {row.replaced.length > 0 && <ReplacedValues values={row.replaced} jump={jump} />}
        {isInHand && isQuoted(row) && <LineButtons ids={row.ids} edits={edits} edit={edit} canPin={canPin(row)} />}
      </>
    );
    return { className: `quote ${kindOf(row)}`, content };
  };
  return (
    <RowList
      label={t("bench.result")}
      count={rows.length}
      rowHeight={ROW_HEIGHT}
      row={rowAt}
      cursor={cursor}
      onCursor={setCursor}
      onKey={onKey}
    />
  );
});

/** Whether the row comes from the source, and is not among the prompt's own words. */
function isQuoted(row: PreviewRow): boolean {
  return row.ids.length > 0;
}

function canPin(row: PreviewRow): boolean {
  return isQuoted(row) && row.place !== null;
}

/** The class that sets a row apart from an ordinary quotation. */
function kindOf(row: PreviewRow): string {
  if (row.is_record) return "record";
  if (isQuoted(row)) return "";
  return row.text.startsWith("#") ? "heading" : "frame";
}

function RowText({ row }: { row: PreviewRow }): ReactNode {
  const label = isQuoted(row) ? (LINE_LABEL.exec(row.text)?.[0] ?? "") : "";
  return (
    <span className="words">
      {label && <span className="label">{label}</span>}
      {row.text.slice(label.length)}
    </span>
  );
}

function ReplacedValues({ values, jump }: { values: ReplacedValue[]; jump: (place: number) => void }): ReactNode {
  const { t } = useTranslation();
  return (
    <small className="replaced">
      {t("bench.replaced")}
      {values.map(({ value, place }) => (
        <RowButton key={place} onClick={() => jump(place)}>
          {value}
        </RowButton>
      ))}
    </small>
  );
}
