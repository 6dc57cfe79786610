import type { TFunction } from "i18next";
import { FolderOpen, Sparkles, X } from "lucide-react";
import { useEffect, useEffectEvent, useState, type ReactNode } from "react";
import { Button, TextArea, TextField } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction } from "../core/actions";
import { MenuButton } from "../core/components/MenuButton";
import { EmptyState } from "../core/components/States";
import { fileName } from "../core/format";
import type { Prepare } from "../core/navigation";
import { useNotebooks } from "../core/queries";
import { isDialogOpen, keysFor } from "../core/shortcuts";
import type { Source } from "../generated/operations";
import { useOpenHistory } from "./actions";
import { Workbench } from "./Workbench";

/** This budget is small enough to show how far the sample shrinks. */
const SAMPLE_BUDGET = 500;

interface ChooseHistoryProps {
  /** The window keeps what is typed, so that it is still there after a visit to another screen. */
  typed: string;
  onType: (text: string) => void;
  prepare: Prepare;
}

/** The workbench on a history, or with none the ways to choose one. */
export function PrepareScreen({ source, ...choice }: ChooseHistoryProps & { source?: Source }): ReactNode {
  const { t } = useTranslation();
  if (!source) return <ChooseHistory {...choice} />;
  return (
    <article className="detail">
      <header className="with-control titled">
        <h1>{t("screens.prepare")}</h1>
        <p>{sourceName(source, t)}</p>
        <Button className="button" onPress={() => choice.prepare(undefined)}>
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

function sourceName(source: Source, t: TFunction): string {
  if ("file" in source) return fileName(source.file);
  if ("notebook" in source) return t("contexts.notebook", { name: source.notebook });
  return t("sample" in source ? "prepare.sample" : "prepare.pasted");
}

function ChooseHistory({ typed, onType, prepare }: ChooseHistoryProps): ReactNode {
  const { t, i18n } = useTranslation();
  const run = useAction();
  const openFile = useOpenHistory(prepare);
  const [isReading, setIsReading] = useState(false);
  const notebooks = useNotebooks();
  const take = (text: string): void =>
    run(async () => {
      setIsReading(true);
      const pasted = await call("paste_history", { text }).finally(() => setIsReading(false));
      onType("");
      prepare(pasted.source);
      return undefined;
    });
  // A long history goes straight on, since laying it out in a text field takes seconds.
  const onPaste = useEffectEvent((event: ClipboardEvent) => {
    const text = event.clipboardData?.getData("text/plain");
    if (!text || typed !== "" || isDialogOpen()) return;
    event.preventDefault();
    take(text);
  });
  useEffect(() => {
    document.addEventListener("paste", onPaste);
    return () => document.removeEventListener("paste", onPaste);
  }, []);

  return (
    <EmptyState mood="awake" title={t("prepare.empty")} body={t("prepare.emptyBody")} isScreen>
      <TextField
        className="field drop"
        aria-label={t("prepare.history")}
        value={typed}
        onChange={onType}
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
    </EmptyState>
  );
}
