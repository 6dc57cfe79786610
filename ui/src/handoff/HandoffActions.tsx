import { BookMarked, Copy, Download, Save } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button, Input, Label, TextField } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction, useCopyHandoff, useSaveHandoff } from "../core/actions";
import { IconButton } from "../core/components/IconButton";
import { Prompt } from "../core/components/Prompt";
import { keysFor, useShortcut } from "../core/shortcuts";
import type { WriteHandoff } from "../generated/operations";
import { ContinueIn } from "./ContinueIn";

/** The ways to send a handoff on. A session's is saved to a notebook, and a history's as a snapshot. */
export function HandoffActions({ handoff, project }: { handoff: WriteHandoff; project?: string | null }): ReactNode {
  const { t } = useTranslation();
  const [run, copy, exportFile] = [useAction(), useCopyHandoff(), useSaveHandoff()];
  const [notebook, setNotebook] = useState<string>();
  const isHistory = !("session" in handoff.source);
  const save = (): void =>
    isHistory ? run(() => call("save_snapshot", { handoff }).then(() => t("bench.saved"))) : setNotebook(project ?? "");
  useShortcut(["Enter"], () => copy(handoff));
  useShortcut(["S"], save);
  useShortcut(["E"], () => exportFile(handoff));
  return (
    <div className="toolbar">
      <Button className="button primary" onPress={() => copy(handoff)}>
        <Copy aria-hidden /> <span>{t("contexts.copy")}</span> <kbd>{keysFor("↵")}</kbd>
      </Button>
      <ContinueIn handoff={handoff} />
      <IconButton label={t(isHistory ? "bench.save" : "handoff.remember")} keys={keysFor("S")} onPress={save}>
        {isHistory ? <Save aria-hidden /> : <BookMarked aria-hidden />}
      </IconButton>
      <IconButton label={t("contexts.export")} keys={keysFor("E")} onPress={() => exportFile(handoff)}>
        <Download aria-hidden />
      </IconButton>
      {notebook !== undefined && (
        <Prompt
          title={t("handoff.remember")}
          confirmLabel={t("common.save")}
          canConfirm={notebook.trim() !== ""}
          onConfirm={() =>
            run(async () => t("handoff.remembered", await call("remember_handoff", { handoff, name: notebook })))
          }
          onClose={() => setNotebook(undefined)}
        >
          <TextField className="field" value={notebook} onChange={setNotebook} maxLength={120} autoFocus>
            <Label>{t("handoff.notebook")}</Label>
            <Input onFocus={(event) => event.target.select()} />
          </TextField>
          <p>{t("handoff.rememberBody")}</p>
        </Prompt>
      )}
    </div>
  );
}
