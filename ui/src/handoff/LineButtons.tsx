import { Pin, PinOff, Undo2, X } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { Edit, Edits } from "./edits";

interface LineButtonsProps {
  ids: string[];
  edits: Edits;
  edit: Edit;
  canPin?: boolean;
}

/** The buttons that pin and remove a line with the pointer. From the keyboard, P and Delete do the same on the current row. */
export function LineButtons({ ids, edits, edit, canPin = true }: LineButtonsProps): ReactNode {
  const { t } = useTranslation();
  const isPinned = ids.every((id) => edits.pinned.includes(id));
  const isRemoved = ids.every((id) => edits.removed.includes(id));
  return (
    <span className="line-buttons">
      {canPin && (
        <RowButton label={t(isPinned ? "bench.unpin" : "bench.pin")} onClick={() => edit("pinned", ids)}>
          {isPinned ? <PinOff aria-hidden /> : <Pin aria-hidden />}
        </RowButton>
      )}
      <RowButton label={t(isRemoved ? "bench.restore" : "bench.remove")} onClick={() => edit("removed", ids)}>
        {isRemoved ? <Undo2 aria-hidden /> : <X aria-hidden />}
      </RowButton>
    </span>
  );
}

interface RowButtonProps {
  /** The name of a button that shows only an icon. */
  label?: string;
  onClick: () => void;
  children: ReactNode;
}

/** A button within a row of a list. It is no tab stop, and its click is not also the row's. */
export function RowButton({ label, onClick, children }: RowButtonProps): ReactNode {
  return (
    <button
      type="button"
      tabIndex={-1}
      title={label}
      aria-label={label}
      onClick={(event) => {
        event.stopPropagation();
        onClick();
      }}
    >
      {children}
    </button>
  );
}
