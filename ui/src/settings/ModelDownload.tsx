// Downloading an embedding model, which both the settings and the welcome offer.

import { useQuery } from "@tanstack/react-query";
import type { TFunction } from "i18next";
import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction } from "../core/actions";
import { Prompt } from "../core/components/Prompt";
import { TextBox } from "../core/components/TextBox";
import type { Meaning, ModelChoice } from "../generated/operations";

const PROGRESS_POLL_MS = 500;
const BYTES_PER_MEGABYTE = 1e6;

interface ModelDownload {
  /** The state of search by meaning, which is kept up to date during a download. */
  meaning?: Meaning;
  installing?: ModelChoice;
  install: (model: ModelChoice, mirror: string) => void;
}

export function useModelDownload(): ModelDownload {
  const { t } = useTranslation();
  const run = useAction();
  const [installing, setInstalling] = useState<ModelChoice>();
  const { data: meaning } = useQuery({
    queryKey: ["get_meaning"],
    queryFn: () => call("get_meaning", {}),
    refetchInterval: installing ? PROGRESS_POLL_MS : false,
  });
  const install = (model: ModelChoice, mirror: string): void =>
    run(async () => {
      setInstalling(model);
      await call("install_model", { model, from: mirror }).finally(() => setInstalling(undefined));
      return t("meaning.installed");
    });
  return { meaning, installing, install };
}

interface DownloadPromptProps {
  meaning: Meaning;
  model: ModelChoice;
  install: ModelDownload["install"];
  onClose: () => void;
}

export function DownloadPrompt({ meaning, model, install, onClose }: DownloadPromptProps): ReactNode {
  const { t } = useTranslation();
  const [mirror, setMirror] = useState("");
  return (
    <Prompt
      title={t("meaning.installTitle", { size: downloadInMegabytes(meaning, model).all })}
      confirmLabel={t("meaning.install")}
      onConfirm={() => install(model, mirror)}
      onClose={onClose}
    >
      <p>{t(`meaning.${model}Body`)}</p>
      <TextBox label={t("meaning.from")} value={mirror} onChange={setMirror} />
    </Prompt>
  );
}

export function progressText(meaning: Meaning, installing: ModelChoice | undefined, t: TFunction): string {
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
