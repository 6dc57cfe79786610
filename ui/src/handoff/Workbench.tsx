import { BookOpen } from "lucide-react";
import { useCallback, useState, type ReactNode } from "react";
import { Button, Input, Label, TextField, ToggleButton } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { Formatted } from "../core/components/Formatted";
import type { Cursor } from "../core/components/RowList";
import { Segments } from "../core/components/Segments";
import { Loaded } from "../core/components/States";
import { useLiveOperation, useOperation } from "../core/queries";
import { tokensInAndOut } from "../core/wording";
import type { Source, WriteHandoff } from "../generated/operations";
import { BudgetSlider } from "./BudgetSlider";
import { useDraft } from "./drafts";
import { NO_EDITS, toggled, type Edit, type Edits } from "./edits";
import { HandoffActions } from "./HandoffActions";
import { ResultPane } from "./ResultPane";
import { SourcePane } from "./SourcePane";

/** This is the same as the default of `tomc handoff`. */
const DEFAULT_BUDGET = 3000;

interface WorkbenchProps {
  source: Source;
  /** Changes when the source has. */
  version?: string;
  project?: string | null;
  budget?: number;
  autoFocus?: boolean;
}

/** What the next assistant will get, beside what it was made from, and the means to change it and send it. */
export function Workbench(props: WorkbenchProps): ReactNode {
  const draft = useOperation("get_draft", { source: props.source });
  return (
    <Loaded query={draft}>
      {({ handoff }) => <LoadedWorkbench key={JSON.stringify(props.source)} {...props} draft={handoff} />}
    </Loaded>
  );
}

function LoadedWorkbench({
  source,
  version,
  project,
  budget: firstBudget = DEFAULT_BUDGET,
  autoFocus,
  draft,
}: WorkbenchProps & { draft: WriteHandoff | null }): ReactNode {
  const { t } = useTranslation();
  const [{ task, budget, edits }, change] = useDraft(source, draft, firstBudget);
  const [cursor, setCursor] = useState<Cursor>();
  // Only a narrow window shows one pane at a time.
  const [pane, setPane] = useState<"result" | "source">("result");
  const [isFormatted, setIsFormatted] = useState(false);
  const isBrief = "session" in source;
  const handoff = { source, task, budget, ...edits };
  const preview = useLiveOperation("preview_handoff", { handoff }, version);
  const shown = preview.isError ? undefined : preview.data;

  // These stay the same from one keystroke to the next, so that the panes are drawn only for a new result.
  const edit = useCallback<Edit>((kind, ids) => change({ edits: toggled(edits, kind, ids) }), [change, edits]);
  const jump = useCallback((index: number): void => {
    setCursor({ index, isJump: true });
    setPane("source");
  }, []);
  const formatSwitch = isBrief && (
    <ToggleButton className="chip" isSelected={isFormatted} onChange={setIsFormatted}>
      <BookOpen aria-hidden /> {t("bench.formatted")}
    </ToggleButton>
  );
  return (
    <div className="workbench" data-pane={pane}>
      <div className="controls">
        <TextField className="inline-field" value={task} onChange={(task) => change({ task })} autoFocus={autoFocus}>
          <Label>{t("handoff.task")}</Label>
          <Input placeholder={shown?.task ?? t("handoff.taskHint")} />
        </TextField>
        <BudgetSlider value={budget} onChange={(budget) => change({ budget })}>
          {shown && tokensInAndOut(shown.sizes, t)}
        </BudgetSlider>
      </div>
      <div className="pane-choice">
        <Segments
          label={t("sessions.view")}
          options={["result", "source"]}
          nameOf={(pane) => t(`bench.${pane}`)}
          value={pane}
          onChange={setPane}
        />
        {pane === "result" && formatSwitch}
      </div>
      <Loaded query={preview}>
        {({ rows, kept, source_lines }) => (
          <div className="panes">
            <section className="pane result">
              <header>
                <h2>{t("bench.result")}</h2>
                {formatSwitch}
              </header>
              {isFormatted ? (
                <div className="reading" role="region" aria-label={t("bench.formatted")} tabIndex={0}>
                  <Formatted text={rows.map(({ text }) => text).join("\n")} />
                </div>
              ) : (
                <ResultPane rows={rows} isBrief={isBrief} edits={edits} edit={edit} jump={jump} />
              )}
            </section>
            <section className="pane source">
              <header>
                <h2>{t("bench.source")}</h2>
                <small>{t("bench.kept", { kept: kept.length, all: source_lines })}</small>
              </header>
              <SourcePane
                source={source}
                count={source_lines}
                kept={kept}
                edits={edits}
                edit={edit}
                cursor={cursor}
                onCursor={setCursor}
                jump={jump}
              />
            </section>
          </div>
        )}
      </Loaded>
      {shown?.unread && (
        <small role="alert">
          {t("bench.unread")} {shown.unread}
        </small>
      )}
      <EditsStatus
        hint={t(isFormatted ? "bench.formattedHint" : "bench.hint")}
        edits={edits}
        unfittedPins={shown?.unfitted_pins ?? 0}
        onUndo={() => change({ edits: NO_EDITS })}
      />
      <HandoffActions handoff={handoff} project={project} />
    </div>
  );
}

interface EditsStatusProps {
  hint: string;
  edits: Edits;
  /** How many pinned lines the budget had no room for. */
  unfittedPins: number;
  onUndo: () => void;
}

/** Counts the pinned and removed lines, or with none gives the hint. */
function EditsStatus({ hint, edits, unfittedPins, onUndo }: EditsStatusProps): ReactNode {
  const { t } = useTranslation();
  const counts = { pinned: edits.pinned.length, removed: edits.removed.length };
  if (counts.pinned + counts.removed === 0) {
    return (
      <small className="edits" role="status">
        {hint}
      </small>
    );
  }
  return (
    <small className="edits" role="status">
      {t("bench.edits", counts)}
      {unfittedPins > 0 && <strong>{t("bench.unfitted", { number: unfittedPins })}</strong>}
      <Button className="inline-link" onPress={onUndo}>
        {t("bench.undo")}
      </Button>
    </small>
  );
}
