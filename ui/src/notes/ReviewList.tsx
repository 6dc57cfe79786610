import { BellOff, Check, Pin } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction } from "../core/actions";
import { IconButton } from "../core/components/IconButton";
import { EmptyState, Loaded } from "../core/components/States";
import { useToast } from "../core/components/Toasts";
import { fileName, joinFacts } from "../core/format";
import { useOperation } from "../core/queries";
import type { ReviewItem, Triage } from "../generated/operations";
import { EntryDialog } from "./EntryDialog";
import { PairPrompt } from "./PairPrompt";
import { entryNumbers, useReplace } from "./replacing";

/** A notebook's conflicts, duplicates, broken links and stale notes. */
export function ReviewList({ notebook: name }: { notebook: string }): ReactNode {
  const { t } = useTranslation();
  const run = useAction();
  const toast = useToast();
  const [open, setOpen] = useState<string>();
  const [pair, setPair] = useState<ReviewItem>();
  const openOneOfPair = (entry: string): void => {
    setPair(undefined);
    setOpen(entry);
  };
  const review = useOperation("list_review", { name });
  const triage = (item: string, action: Triage): void =>
    run(async () => {
      await call("review_memory", { name, item, action });
      const undo = { label: t("review.undo"), run: () => triage(item, "reopen") };
      toast({ text: t(`review.did_${action}`), action: action === "reopen" || action === "pin" ? undefined : undo });
      return undefined;
    });
  return (
    <div className="workbench">
      <Loaded query={review}>
        {({ items, total }) =>
          total === 0 ? (
            <EmptyState title={t("review.empty")} body={t("review.emptyBody")} />
          ) : (
            <>
              <small>{t("review.shown", { shown: items.length, all: total })}</small>
              <ul className="pane review">
                {items.map((item) => (
                  <ReviewRow
                    key={item.id}
                    item={item}
                    onOpen={() => (isPair(item) ? setPair(item) : setOpen(item.entry))}
                    onTriage={(action) => triage(item.id, action)}
                  />
                ))}
              </ul>
            </>
          )
        }
      </Loaded>
      {pair && <PairPrompt item={pair} onOpen={openOneOfPair} onClose={() => setPair(undefined)} />}
      {open && <EntryDialog notebook={name} entry={open} onClose={() => setOpen(undefined)} />}
    </div>
  );
}

function isPair({ kind }: ReviewItem): boolean {
  return kind === "conflict" || kind === "near_duplicate";
}

/** Settles a conflict or a duplicate in favour of the later entry. A vault's pages have no numbers, and get none. */
function ReplaceButton({ item }: { item: ReviewItem }): ReactNode {
  const { t } = useTranslation();
  const replace = useReplace();
  const numbers = entryNumbers(`${item.entry} ${item.other}`);
  if (!numbers) return null;
  const earlier = Math.min(...numbers);
  return (
    <Button className="button" onPress={() => replace(item.notebook, Math.max(...numbers), earlier)}>
      {t("memory.replaceEntry", { id: earlier })}
    </Button>
  );
}

interface ReviewRowProps {
  item: ReviewItem;
  onOpen: () => void;
  onTriage: (action: Triage) => void;
}

function ReviewRow({ item, onOpen, onTriage }: ReviewRowProps): ReactNode {
  const { t } = useTranslation();
  // An instruction is in the sessions, and has no entry to open yet.
  const isInstruction = item.kind === "repeated_instruction";
  const names = isPair(item) ? [item.entry, item.other] : [item.entry];
  return (
    <li>
      <Button className="link" onPress={isInstruction ? undefined : onOpen}>
        <small className="about">
          <span className="why">{t(`review.${item.kind}`)}</span>
          {!isInstruction && <strong>{joinFacts(names.map(fileName))}</strong>}
        </small>
        <span className="words">{joinFacts([!isPair(item) && item.other, item.detail])}</span>
      </Button>
      {isInstruction && (
        <IconButton label={t("review.pin")} onPress={() => onTriage("pin")}>
          <Pin aria-hidden />
        </IconButton>
      )}
      {isPair(item) && <ReplaceButton item={item} />}
      <IconButton label={t("review.snooze")} onPress={() => onTriage("snooze")}>
        <BellOff aria-hidden />
      </IconButton>
      <IconButton label={t("common.dismiss")} onPress={() => onTriage("dismiss")}>
        <Check aria-hidden />
      </IconButton>
    </li>
  );
}
