import { BookMarked, Copy, Download } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button, Input, Label, TextField } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { useAction, useCopyHandoff, useSaveHandoff } from "../actions";
import { call } from "../backend";
import type { SessionCard, WriteHandoff } from "../generated/operations";
import { useLiveOperation } from "../queries";
import { inOut } from "../wording";
import { BriefText } from "./BriefText";
import { BudgetSlider } from "./BudgetSlider";
import { ContinueIn } from "./ContinueIn";
import { IconButton } from "./IconButton";
import { Prompt } from "./Prompt";
import { Loaded } from "./States";

const DEFAULT_BUDGET = 2000;

/** A session's brief as the next assistant will get it, and the ways to send it there. */
export function HandoffPanel({ session }: { session: SessionCard }): ReactNode {
  const { t } = useTranslation();
  const [run, copy, save] = [useAction(), useCopyHandoff(), useSaveHandoff()];
  const [task, setTask] = useState("");
  const [budget, setBudget] = useState(DEFAULT_BUDGET);
  const [notebook, setNotebook] = useState<string>();
  const handoff: WriteHandoff = { source: { session: { host: session.host, id: session.id } }, task, budget };
  const preview = useLiveOperation("write_handoff", handoff, session.last_seen);

  const remember = (name: string): void =>
    run(async () => t("handoff.remembered", await call("remember_handoff", { handoff, name })));
  return (
    <>
      <div className="controls">
        <TextField className="inline-field" value={task} onChange={setTask}>
          <Label>{t("handoff.task")}</Label>
          <Input placeholder={t("handoff.taskHint")} />
        </TextField>
        <BudgetSlider value={budget} onChange={setBudget}>
          {preview.data?.session &&
            !preview.isError &&
            inOut({ input_tokens: preview.data.session.tokens, output_tokens: preview.data.tokens }, t)}
        </BudgetSlider>
      </div>
      <Loaded query={preview}>{({ prompt }) => <BriefText text={prompt} />}</Loaded>
      <div className="toolbar">
        <Button className="button primary" onPress={() => copy(handoff)}>
          <Copy aria-hidden /> {t("contexts.copy")}
        </Button>
        <ContinueIn handoff={handoff} />
        <IconButton label={t("contexts.export")} onPress={() => save(handoff)}>
          <Download aria-hidden />
        </IconButton>
        <IconButton label={t("handoff.remember")} onPress={() => setNotebook(session.project ?? "")}>
          <BookMarked aria-hidden />
        </IconButton>
      </div>
      {notebook !== undefined && (
        <Prompt
          title={t("handoff.remember")}
          confirmLabel={t("common.save")}
          canConfirm={notebook.trim() !== ""}
          onConfirm={() => remember(notebook)}
          onClose={() => setNotebook(undefined)}
        >
          <TextField className="field" value={notebook} onChange={setNotebook} maxLength={120} autoFocus>
            <Label>{t("handoff.notebook")}</Label>
            <Input onFocus={(event) => event.target.select()} />
          </TextField>
          <p>{t("handoff.rememberBody")}</p>
        </Prompt>
      )}
    </>
  );
}
