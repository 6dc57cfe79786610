import { FolderOpen, Sparkles, X } from "lucide-react";
import { useEffect, useEffectEvent, useState, type ReactNode } from "react";
import { Button, TextArea, TextField } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction, useOpenHistory } from "../core/actions";
import { MenuButton } from "../core/components/MenuButton";
import { Empty } from "../core/components/States";
import type { Prepare } from "../core/navigation";
import { useOperation } from "../core/queries";
import { keysFor } from "../core/shortcuts";
import type { Source } from "../generated/operations";
import { Workbench } from "./Workbench";

const SAMPLE_BUDGET = 500;

export function PrepareScreen({ source, prepare }: { source?: Source; prepare: Prepare }): ReactNode {
  const { t } = useTranslation();
  if (!source) return <ChooseHistory prepare={prepare} />;
  const name =
    "file" in source
      ? source.file.split(/[/\\]/).pop()
      : "notebook" in source
        ? t("contexts.notebook", { name: source.notebook })
        : t("sample" in source ? "prepare.sample" : "prepare.pasted");
  return (
    <article className="detail">
      <header className="with-control titled">
        <h1>{t("screens.prepare")}</h1>
        <p>{name}</p>
        <Button className="button" onPress={() => prepare(undefined)}>
          <X aria-hidden /> {t("prepare.close")}
        </Button>
      </header>
      <Workbench
        key={JSON.stringify(source)}
        source={source}
        autoFocus
        budget={"sample" in source ? SAMPLE_BUDGET : undefined}
      />
    </article>
  );
}

function ChooseHistory({ prepare }: { prepare: Prepare }): ReactNode {
  const { t, i18n } = useTranslation();
  const [run, openFile] = [useAction(), useOpenHistory(prepare)];
  const [typed, setTyped] = useState("");
  const [isReading, setIsReading] = useState(false);
  const notebooks = useOperation("list_memories", {}).data?.memories ?? [];
  const take = (text: string): void =>
    run(async () => {
      setIsReading(true);
      prepare((await call("paste_history", { text }).finally(() => setIsReading(false))).source);
      return undefined;
    });
  // A long history goes straight on, since laying it out in a text field takes seconds.
  const onPaste = useEffectEvent((event: ClipboardEvent) => {
    const text = event.clipboardData?.getData("text/plain");
    if (!text || typed !== "" || document.querySelector(".overlay")) return;
    event.preventDefault();
    take(text);
  });
  useEffect(() => {
    document.addEventListener("paste", onPaste);
    return () => document.removeEventListener("paste", onPaste);
  }, []);

  return (
    <Empty mood="awake" title={t("prepare.empty")} body={t("prepare.emptyBody")} isScreen>
      <TextField
        className="field drop"
        aria-label={t("prepare.history")}
        value={typed}
        onChange={setTyped}
        isReadOnly={isReading}
      >
        <TextArea placeholder={isReading ? t("common.loading") : t("prepare.paste", { keys: keysFor("V") })} />
      </TextField>
      <div className="actions">
        {typed.trim() !== "" && (
          <Button className="button primary" onPress={() => take(typed)}>
            {t("prepare.use")}
          </Button>
        )}
        <Button className="button" onPress={openFile}>
          <FolderOpen aria-hidden /> {t("prepare.file")}
        </Button>
        {notebooks.length > 0 && (
          <MenuButton items={notebooks.map(({ name }) => ({ label: name, run: () => prepare({ notebook: name }) }))}>
            {t("prepare.notebook")}
          </MenuButton>
        )}
        <Button className="button quiet" onPress={() => prepare({ sample: i18n.language === "zh" ? "zh" : "en" })}>
          <Sparkles aria-hidden /> {t("prepare.trySample")}
        </Button>
      </div>
    </Empty>
  );
}
