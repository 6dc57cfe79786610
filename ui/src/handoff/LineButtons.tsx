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

/** For the pointer. From the keyboard, P and Delete do the same on the current row. */
export function LineButtons({ ids, edits, edit, canPin = true }: LineButtonsProps): ReactNode {
  const { t } = useTranslation();
  const [isPinned, isRemoved] = [edits.pinned, edits.removed].map((known) => ids.every((id) => known.includes(id)));
  const button = (kind: keyof Edits, label: string, icon: ReactNode): ReactNode => (
    <button
      type="button"
      tabIndex={-1}
      title={label}
      aria-label={label}
      onClick={(event) => {
        event.stopPropagation();
        edit(kind, ids);
      }}
    >
      {icon}
    </button>
  );
  return (
    <span className="line-buttons">
      {canPin &&
        button(
          "pinned",
          t(isPinned ? "bench.unpin" : "bench.pin"),
          isPinned ? <PinOff aria-hidden /> : <Pin aria-hidden />,
        )}
      {button(
        "removed",
        t(isRemoved ? "bench.restore" : "bench.remove"),
        isRemoved ? <Undo2 aria-hidden /> : <X aria-hidden />,
      )}
    </span>
  );
}
