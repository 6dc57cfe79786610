import { BookMarked, Copy, Download, Save } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call, pausedFailure } from "../backend";
import { useSingleAction } from "../core/actions";
import { IconButton } from "../core/components/IconButton";
import { SavingPrompt } from "../core/components/SavingPrompt";
import { NameBox } from "../core/components/TextBox";
import { useToast } from "../core/components/Toasts";
import { keysFor, useShortcut } from "../core/shortcuts";
import type { WriteHandoff } from "../generated/operations";
import { useCopyHandoff, useSaveHandoff } from "./actions";
import { ContinueIn } from "./ContinueIn";

/** The ways to send a handoff on. A session's is saved to a notebook, and a history's as a snapshot. */
export function HandoffActions({ handoff, project }: { handoff: WriteHandoff; project?: string | null }): ReactNode {
  const { t } = useTranslation();
  const run = useSingleAction();
  const copy = useCopyHandoff();
  const exportFile = useSaveHandoff();
  const [isRemembering, setIsRemembering] = useState(false);
  const isHistory = !("session" in handoff.source);
  const saveSnapshot = async (): Promise<string> => {
    await call("save_snapshot", { handoff });
    return t("bench.saved");
  };
  const save = (): void => {
    if (isHistory) run(saveSnapshot);
    else setIsRemembering(true);
  };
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
      {isRemembering && (
        <RememberPrompt handoff={handoff} suggestedName={project ?? ""} onClose={() => setIsRemembering(false)} />
      )}
    </div>
  );
}

interface RememberPromptProps {
  handoff: WriteHandoff;
  suggestedName: string;
  onClose: () => void;
}

function RememberPrompt({ handoff, suggestedName, onClose }: RememberPromptProps): ReactNode {
  const { t } = useTranslation();
  const toast = useToast();
  const [name, setName] = useState(suggestedName);
  const remember = async (): Promise<void> => {
    const saved = await call("remember_handoff", { handoff, name });
    if (saved.status === "paused") throw pausedFailure();
    toast({ text: t("handoff.remembered", saved) });
  };
  return (
    <SavingPrompt title={t("handoff.remember")} isNarrow canSave={name.trim() !== ""} save={remember} onClose={onClose}>
      <NameBox label={t("handoff.notebook")} value={name} onChange={setName} />
      <p>{t("handoff.rememberBody")}</p>
    </SavingPrompt>
  );
}
