import { ChevronDown, ChevronRight, Pencil } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { IconButton } from "../core/components/IconButton";
import { SavingPrompt } from "../core/components/SavingPrompt";
import { Loaded } from "../core/components/States";
import { TextBox } from "../core/components/TextBox";
import { useToast } from "../core/components/Toasts";
import { useOperation } from "../core/queries";
import type { Block } from "../generated/operations";

/** The product takes no longer summary. */
const MAX_SUMMARY_CHARS = 400;

/** The blocks by which a wake condenses old entries. Each opens into its two halves. */
export function SummaryTree({ notebook }: { notebook: string }): ReactNode {
  const { t } = useTranslation();
  return (
    <div className="workbench">
      <small>{t("memory.treeHelp")}</small>
      <div className="pane tree">
        <Blocks notebook={notebook} />
      </div>
    </div>
  );
}

/** The halves of a range, or with no range the largest blocks of the notebook. */
function Blocks({ notebook, range }: { notebook: string; range?: string }): ReactNode {
  const list = useOperation("list_blocks", { name: notebook, range });
  return (
    <Loaded query={list}>
      {({ blocks }) => (
        <ul>
          {blocks.map((block) => (
            <Branch key={`${block.first}-${block.last}`} notebook={notebook} block={block} />
          ))}
        </ul>
      )}
    </Loaded>
  );
}

function Branch({ notebook, block: { first, last, text, is_due } }: { notebook: string; block: Block }): ReactNode {
  const { t } = useTranslation();
  const toast = useToast();
  const [isOpen, setIsOpen] = useState(false);
  /** The summary that is being typed, while its prompt is open. */
  const [summary, setSummary] = useState<string>();
  const range = `${first}-${last}`;
  const isOneEntry = first === last;
  const save = async (): Promise<void> => {
    await call("summarize_memory", { name: notebook, range, summary: summary ?? "" });
    toast({ text: t("memory.summarySaved") });
  };
  return (
    <li>
      <div className="branch">
        {isOneEntry ? (
          <small className="leaf">#{first}</small>
        ) : (
          <Button className="button quiet" aria-expanded={isOpen} onPress={() => setIsOpen(!isOpen)}>
            {isOpen ? <ChevronDown aria-hidden /> : <ChevronRight aria-hidden />} #{range}
          </Button>
        )}
        <span className={is_due ? "words excerpt" : "words"}>
          {is_due && <span className="why">{t("memory.excerpt")}</span>} {text}
        </span>
        {!isOneEntry && (
          <IconButton label={t("memory.writeSummary", { range })} onPress={() => setSummary(is_due ? "" : text)}>
            <Pencil aria-hidden />
          </IconButton>
        )}
      </div>
      {isOpen && <Blocks notebook={notebook} range={range} />}
      {summary !== undefined && (
        <SavingPrompt
          title={t("memory.writeSummary", { range })}
          canSave={summary.trim() !== ""}
          save={save}
          onClose={() => setSummary(undefined)}
        >
          <TextBox
            label={t("memory.summary")}
            value={summary}
            onChange={setSummary}
            maxLength={MAX_SUMMARY_CHARS}
            isLong
            autoFocus
          />
        </SavingPrompt>
      )}
    </li>
  );
}
