import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { call, choosePath } from "../backend";
import { useAction } from "../core/actions";
import { MenuButton, type MenuChoice } from "../core/components/MenuButton";
import { Prompt } from "../core/components/Prompt";
import { SavingPrompt } from "../core/components/SavingPrompt";
import { TextBox } from "../core/components/TextBox";
import { useToast } from "../core/components/Toasts";
import { useNotebooks } from "../core/queries";
import type { Notebook } from "../generated/operations";
import { useTending } from "./Tending";

interface OrganiseMenuProps {
  notebook: Notebook;
  /** Gets the name under which the notebook's entries now are. */
  onChanged: (name: string) => void;
}

/** Renames a notebook, merges it into another, links it to a project, or shares it. */
export function OrganiseMenu({ notebook, onChanged }: OrganiseMenuProps): ReactNode {
  const { name, encrypted, shared, everywhere } = notebook;
  const isVault = notebook.folder !== null;
  const { t } = useTranslation();
  const run = useAction();
  const toast = useToast();
  const [newName, setNewName] = useState<string>();
  const [isSharing, setIsSharing] = useState(false);
  const [isMerging, setIsMerging] = useState(false);

  const rename = async (new_name: string): Promise<void> => {
    const renamed = await call("rename_notebook", { name, new_name });
    onChanged(renamed.name);
    toast({ text: t("contexts.renamed") });
  };
  const link = async (): Promise<string | undefined> => {
    const folder = await choosePath("open_project");
    if (folder === null) return undefined;
    await call("link_notebook", { name, folder });
    return t("organise.linked", { name, folder });
  };
  const share = async (): Promise<string | undefined> => {
    const folder = await choosePath("any_folder");
    return folder === null ? undefined : (await call("share_notebook", { name, folder })).summary;
  };
  const stopSharing = async (): Promise<string> => (await call("stop_sharing", { name })).summary;
  const offer = async (): Promise<string> => (await call("offer_personal", { is_on: !everywhere })).summary;
  const tending = useTending(notebook);

  const items: MenuChoice[] = [{ label: t("organise.rename"), run: () => setNewName(name) }];
  if (isVault) {
    items.push(...tending.items);
  } else {
    items.push(
      { label: t("organise.merge"), run: () => setIsMerging(true) },
      { label: t("organise.link"), run: () => run(link) },
      shared === null
        ? { label: t("organise.share"), run: () => setIsSharing(true), isDisabled: encrypted }
        : { label: t("organise.stopSharing"), run: () => run(stopSharing) },
    );
  }
  if (everywhere !== null) {
    items.push({ label: t(everywhere ? "organise.stopOffering" : "organise.offer"), run: () => run(offer) });
  }
  return (
    <>
      <MenuButton items={items}>{t("organise.title")}</MenuButton>
      {newName !== undefined && (
        <SavingPrompt
          title={t("organise.renameTitle", { name })}
          canSave={newName.trim() !== ""}
          save={() => rename(newName)}
          onClose={() => setNewName(undefined)}
        >
          <TextBox label={t("memory.name")} value={newName} onChange={setNewName} autoFocus />
        </SavingPrompt>
      )}
      {isSharing && (
        <Prompt
          title={t("organise.shareTitle", { name })}
          confirmLabel={t("organise.chooseFolder")}
          onConfirm={() => run(share)}
          onClose={() => setIsSharing(false)}
        >
          <p>{t("organise.shareBody")}</p>
        </Prompt>
      )}
      {tending.prompt}
      {isMerging && <MergePrompt name={name} onMerged={onChanged} onClose={() => setIsMerging(false)} />}
    </>
  );
}

interface MergePromptProps {
  name: string;
  onMerged: (into: string) => void;
  onClose: () => void;
}

function MergePrompt({ name, onMerged, onClose }: MergePromptProps): ReactNode {
  const { t } = useTranslation();
  const run = useAction();
  const [into, setInto] = useState<string>();
  const notebooks = useNotebooks();
  const isEncrypted = notebooks.some((notebook) => notebook.name === name && notebook.encrypted);
  // A vault takes no entries, and a plain notebook takes no encrypted ones.
  const canTakeIt = (other: Notebook): boolean =>
    other.name !== name && other.folder === null && (other.encrypted || !isEncrypted);
  const choices = notebooks.filter(canTakeIt).map((other) => ({ label: other.name, run: () => setInto(other.name) }));
  const merge = async (): Promise<string | undefined> => {
    if (into === undefined) return undefined;
    await call("merge_notebooks", { from: name, into });
    onMerged(into);
    return t("organise.merged", { name, into });
  };
  return (
    <Prompt
      title={t("organise.mergeTitle", { name })}
      confirmLabel={t("organise.confirmMerge")}
      canConfirm={into !== undefined}
      onConfirm={() => run(merge)}
      onClose={onClose}
    >
      <p>{t(choices.length > 0 ? "organise.mergeBody" : "organise.nothingToMerge")}</p>
      {choices.length > 0 && (
        <MenuButton items={choices}>
          <span className="one-line">{into ?? t("organise.choose")}</span>
        </MenuButton>
      )}
    </Prompt>
  );
}
