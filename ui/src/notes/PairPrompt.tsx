import type { ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { Prompt } from "../core/components/Prompt";
import { Loaded } from "../core/components/States";
import { joinFacts, longDay } from "../core/format";
import { useOperation } from "../core/queries";
import type { ReviewItem } from "../generated/operations";
import { MAX_SHOWN_CHARS } from "./EntryHistory";
import { entryNumbers, useReplace } from "./replacing";

interface PairPromptProps {
  item: ReviewItem;
  onOpen: (numberOrPath: string) => void;
  onClose: () => void;
}

/** The two entries or pages of a conflict or a duplicate, side by side. */
export function PairPrompt({ item, onOpen, onClose }: PairPromptProps): ReactNode {
  const { t } = useTranslation();
  const replace = useReplace();
  // A vault's pages have no numbers, and are settled by editing them.
  const numbers = entryNumbers(`${item.entry} ${item.other}`);
  const keep = (side: number): void => {
    const [kept, other] = [numbers?.[side], numbers?.[1 - side]];
    if (kept !== undefined && other !== undefined) replace(item.notebook, kept, other);
    onClose();
  };
  return (
    <Prompt
      title={t(`review.${item.kind}`)}
      confirmLabel={t("prepare.close")}
      isWide
      isNotice
      onConfirm={onClose}
      onClose={onClose}
    >
      <div className="pair">
        {[item.entry, item.other].map((name, side) => (
          <Side
            key={name}
            notebook={item.notebook}
            name={name}
            onOpen={() => onOpen(name)}
            onKeep={numbers && (() => keep(side))}
          />
        ))}
      </div>
    </Prompt>
  );
}

interface SideProps {
  notebook: string;
  name: string;
  onOpen: () => void;
  onKeep?: () => void;
}

function Side({ notebook, name, onOpen, onKeep }: SideProps): ReactNode {
  const { t, i18n } = useTranslation();
  const reading = useOperation("read_memory", { name: notebook, entry: name });
  return (
    <section className="panel">
      <Loaded query={reading}>
        {({ entry }) =>
          entry && (
            <>
              <small>{joinFacts([name, longDay(entry.date, i18n.language)])}</small>
              <span className="words" tabIndex={0}>
                {entry.text.slice(0, MAX_SHOWN_CHARS)}
              </span>
              <div className="actions">
                <Button className="button" onPress={onOpen}>
                  {t("review.open")}
                </Button>
                {onKeep && (
                  <Button className="button" onPress={onKeep}>
                    {t("review.keep")}
                  </Button>
                )}
              </div>
            </>
          )
        }
      </Loaded>
    </section>
  );
}
