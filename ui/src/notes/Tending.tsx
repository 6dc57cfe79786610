// What can be done to a vault as a whole: planning a note, adopting files, and naming TOMC's folder.

import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { call, choosePath, type OutputOf } from "../backend";
import { useAction } from "../core/actions";
import type { MenuChoice } from "../core/components/MenuButton";
import { SavingPrompt } from "../core/components/SavingPrompt";
import { NameBox, TextBox } from "../core/components/TextBox";
import { Ticks } from "../core/components/Ticks";
import { useToast } from "../core/components/Toasts";
import type { Notebook } from "../generated/operations";
import { NotePrompt } from "./NotePrompt";

const WHOLE_FOLDER = ".";

interface TendingProps {
  vault: Notebook;
  onClose: () => void;
}

/** The items for a vault's menu, and the prompt that one of them has opened. */
export function useTending(vault: Notebook): { items: MenuChoice[]; prompt: ReactNode } {
  const { t } = useTranslation();
  const run = useAction();
  const [prompt, setPrompt] = useState<ReactNode>();
  const [outline, setOutline] = useState<string>();
  const props = { vault, onClose: () => setPrompt(undefined) };
  const reportOnFolder = async (): Promise<undefined> => {
    const folder = await choosePath("any_folder");
    if (folder === null) return;
    const report = await call("adopt_folder", { folder });
    setPrompt(<AdoptPrompt {...props} folder={folder} report={report} />);
  };
  const items = [
    { label: t("tending.plan"), run: () => setPrompt(<PlanPrompt {...props} onPlanned={setOutline} />) },
    { label: t("tending.adopt"), run: () => run(reportOnFolder) },
    { label: t("tending.base"), run: () => setPrompt(<BasePrompt {...props} />) },
  ];
  const closeNote = (): void => setOutline(undefined);
  const note = outline !== undefined && (
    <NotePrompt notebook={vault.name} outline={outline} onSaved={closeNote} onClose={closeNote} />
  );
  return { items, prompt: note || prompt };
}

/** Asks for the sources, and gives an outline of a note from them. */
function PlanPrompt({ vault, onPlanned, onClose }: TendingProps & { onPlanned: (outline: string) => void }): ReactNode {
  const { t } = useTranslation();
  const [typed, setTyped] = useState("");
  const sources = typed.split("\n").filter((line) => line.trim() !== "");
  const plan = async (): Promise<void> =>
    onPlanned((await call("plan_note", { name: vault.name, sources })).outline ?? "");
  return (
    <SavingPrompt
      title={t("tending.planTitle")}
      confirmLabel={t("tending.confirmPlan")}
      canSave={sources.length > 0}
      save={plan}
      onClose={onClose}
    >
      <TextBox
        label={t("tending.sources")}
        hint={t("tending.sourcesHint")}
        value={typed}
        onChange={setTyped}
        isLong
        autoFocus
      />
    </SavingPrompt>
  );
}

function AdoptPrompt({
  vault,
  folder,
  report,
  onClose,
}: TendingProps & { folder: string; report: OutputOf<"adopt_folder"> }): ReactNode {
  const { t } = useTranslation();
  const toast = useToast();
  const [copy, setCopy] = useState<string[]>([]);
  const adopt = async (): Promise<void> => {
    toast({ text: (await call("adopt_folder", { folder, copy, name: vault.name })).summary });
  };
  // A report lists only its first files, so each folder at the top can be ticked whole.
  const folders = new Set(report.files.flatMap((file) => /^[^/]*\//.exec(file) ?? []));
  return (
    <SavingPrompt
      title={t("tending.adoptTitle")}
      confirmLabel={t("tending.confirmAdopt")}
      canSave={copy.length > 0}
      save={adopt}
      onClose={onClose}
    >
      <p>{report.summary}</p>
      <Ticks
        label={t("tending.files")}
        options={[WHOLE_FOLDER, ...folders, ...report.files]}
        nameOf={(path) => (path === WHOLE_FOLDER ? t("tending.allFiles") : path)}
        ticked={copy}
        onChange={setCopy}
      />
    </SavingPrompt>
  );
}

function BasePrompt({ vault, onClose }: TendingProps): ReactNode {
  const { t } = useTranslation();
  const toast = useToast();
  const [base, setBase] = useState(vault.base ?? "");
  const save = async (): Promise<void> => {
    toast({ text: (await call("add_vault", { folder: vault.folder ?? "", name: vault.name, base })).summary });
  };
  return (
    <SavingPrompt title={t("tending.baseTitle")} isNarrow canSave={base.trim() !== ""} save={save} onClose={onClose}>
      <NameBox label={t("tending.folderName")} value={base} onChange={setBase} />
      <small>{t("tending.baseHelp")}</small>
    </SavingPrompt>
  );
}
