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

function Blocks({ notebook, range }: { notebook: string; range?: string }): ReactNode {
  return (
    <Loaded query={useOperation("list_blocks", { name: notebook, range })}>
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
  const [summary, setSummary] = useState<string>();
  const range = `${first}-${last}`;
  const save = (): Promise<void> =>
    call("summarize_memory", { name: notebook, range, summary: summary ?? "" }).then(() =>
      toast({ text: t("memory.summarySaved") }),
    );
  return (
    <li>
      <div className="branch">
        {first === last ? (
          <small className="leaf">#{first}</small>
        ) : (
          <Button className="button quiet" aria-expanded={isOpen} onPress={() => setIsOpen(!isOpen)}>
            {isOpen ? <ChevronDown aria-hidden /> : <ChevronRight aria-hidden />} #{range}
          </Button>
        )}
        <span className={is_due ? "words excerpt" : "words"}>
          {is_due && <span className="why">{t("memory.excerpt")}</span>} {text}
        </span>
        {first !== last && (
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
          <TextBox label={t("memory.summary")} value={summary} onChange={setSummary} maxLength={400} isLong autoFocus />
        </SavingPrompt>
      )}
    </li>
  );
}
