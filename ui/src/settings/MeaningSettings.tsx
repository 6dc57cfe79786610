import { useQuery } from "@tanstack/react-query";
import type { TFunction } from "i18next";
import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction, useChangeSettings } from "../core/actions";
import { Prompt } from "../core/components/Prompt";
import { ChoiceRow } from "../core/components/Rows";
import { TextBox } from "../core/components/TextBox";
import type { Meaning, ModelChoice, Resources } from "../generated/operations";

const CHOICES = ["off", "english", "multilingual"] as const;
const RESOURCES = ["quiet", "normal", "performance"] as const;
const PROGRESS_POLL_MS = 500;
const BYTES_PER_MEGABYTE = 1e6;

type Choice = (typeof CHOICES)[number];

/** Turns search by meaning on or off, which downloads or deletes its model. */
export function MeaningSettings({ meaning, resources }: { meaning: Meaning; resources: Resources }): ReactNode {
  const { t } = useTranslation();
  const run = useAction();
  const change = useChangeSettings();
  const [asked, setAsked] = useState<Choice>();
  const [installing, setInstalling] = useState<ModelChoice>();
  const [mirror, setMirror] = useState("");
  const { data: live = meaning } = useQuery({
    queryKey: ["get_meaning"],
    queryFn: () => call("get_meaning", {}),
    refetchInterval: installing ? PROGRESS_POLL_MS : false,
  });
  const installed = live.is_ready ? live.model : null;

  const ask = (choice: Choice): void => {
    if (!installing) setAsked(choice);
  };
  const install = async (model: ModelChoice): Promise<string> => {
    setInstalling(model);
    await call("install_model", { model, from: mirror }).finally(() => setInstalling(undefined));
    return t("meaning.installed");
  };
  const remove = async (): Promise<string> => {
    await call("remove_model", {});
    return t("settings.saved");
  };
  return (
    <section className="panel" aria-label={t("meaning.title")}>
      <ChoiceRow
        label={t("meaning.title")}
        help={progressText(live, installing, t)}
        options={CHOICES}
        nameOf={(choice) => t(`meaning.${choice}`)}
        value={installing ?? installed ?? "off"}
        onChange={ask}
      />
      {live.is_ready && (
        <ChoiceRow
          label={t("meaning.resources")}
          help={t(`meaning.${resources}Help`)}
          options={RESOURCES}
          nameOf={(level) => t(`meaning.${level}`)}
          value={resources}
          onChange={(level) => change({ resources: level })}
        />
      )}
      {asked === "off" && (
        <Prompt
          title={t("meaning.removeTitle")}
          confirmLabel={t("meaning.remove")}
          isDestructive
          onConfirm={() => run(remove)}
          onClose={() => setAsked(undefined)}
        >
          <p>{t("meaning.removeBody")}</p>
        </Prompt>
      )}
      {asked && asked !== "off" && (
        <Prompt
          title={t("meaning.installTitle", { size: downloadInMegabytes(live, asked).all })}
          confirmLabel={t("meaning.install")}
          onConfirm={() => run(() => install(asked))}
          onClose={() => setAsked(undefined)}
        >
          <p>{t(`meaning.${asked}Body`)}</p>
          <TextBox label={t("meaning.from")} value={mirror} onChange={setMirror} />
        </Prompt>
      )}
    </section>
  );
}

function progressText(meaning: Meaning, installing: ModelChoice | undefined, t: TFunction): string {
  if (installing) return t("meaning.downloading", downloadInMegabytes(meaning, installing));
  if (!meaning.is_ready) return t("meaning.help");
  const counts = { done: meaning.embedded, waiting: meaning.waiting };
  return t(meaning.waiting > 0 ? "meaning.waiting" : "meaning.done", counts);
}

function downloadInMegabytes(meaning: Meaning, model: ModelChoice): { done: number; all: number } {
  const download = meaning.downloads.find((download) => download.model === model);
  return {
    done: Math.round((download?.arrived ?? 0) / BYTES_PER_MEGABYTE),
    all: Math.round((download?.bytes ?? 0) / BYTES_PER_MEGABYTE),
  };
}
