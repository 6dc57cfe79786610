// Downloading an embedding model, which both the settings and the welcome offer.

import { useIsMutating, useMutation, useQuery } from "@tanstack/react-query";
import type { TFunction } from "i18next";
import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction } from "../core/actions";
import { Prompt } from "../core/components/Prompt";
import { TextBox } from "../core/components/TextBox";
import type { InstallModel, Meaning, ModelChoice } from "../generated/operations";

export const PROGRESS_POLL_MS = 500;
export const BYTES_PER_MEGABYTE = 1e6;
const INSTALLING = ["install_model"];

interface Megabytes {
  done: number;
  all: number;
}

interface ModelDownload {
  /** The state of search by meaning, which is kept up to date during a download. */
  meaning?: Meaning;
  /** How far the download has come, while there is one. */
  progress?: Megabytes;
  install: (model: ModelChoice, mirror: string) => void;
  cancel: () => void;
}

/** The product knows what it is downloading, so a download outlasts the screen on which it began. */
export function useModelDownload(): ModelDownload {
  const { t } = useTranslation();
  const run = useAction();
  const { mutateAsync } = useMutation({
    mutationKey: INSTALLING,
    mutationFn: (order: InstallModel) => call("install_model", order),
    networkMode: "always",
  });
  const hasBegun = useIsMutating({ mutationKey: INSTALLING }) > 0;
  const { data: meaning } = useQuery({
    queryKey: ["get_meaning"],
    queryFn: () => call("get_meaning", {}),
    refetchInterval: ({ state }) => (hasBegun || state.data?.installing ? PROGRESS_POLL_MS : false),
  });
  const install = (model: ModelChoice, mirror: string): void =>
    run(async () => {
      const after = await mutateAsync({ model, from: mirror });
      return after.is_ready && after.model === model ? t("meaning.installed") : undefined;
    });
  const cancel = useCancelDownload();
  const progress = meaning?.installing && downloadInMegabytes(meaning, meaning.installing);
  return { meaning, progress, install, cancel };
}

function useCancelDownload(): () => void {
  const { t } = useTranslation();
  const run = useAction();
  return () => run(() => call("cancel_install", {}).then(() => t("meaning.cancelled")));
}

/** The progress of the download that is under way, and the button that stops it. */
export function DownloadProgress(): ReactNode {
  const { t } = useTranslation();
  const { progress } = useModelDownload();
  return progress && <ProgressRow label={t("meaning.title")} {...progress} />;
}

export function ProgressRow({ label, done, all }: Megabytes & { label: string }): ReactNode {
  const { t } = useTranslation();
  const cancel = useCancelDownload();
  return (
    <div className="row">
      <progress aria-label={label} value={done} max={all} />
      <Button className="button" onPress={cancel}>
        {t("common.cancel")}
      </Button>
    </div>
  );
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

export function progressText(meaning: Meaning, t: TFunction): string {
  if (meaning.installing) return t("meaning.downloading", { ...downloadInMegabytes(meaning, meaning.installing) });
  if (!meaning.is_ready) return t("meaning.help");
  const counts = { done: meaning.embedded, waiting: meaning.waiting };
  return t(meaning.waiting > 0 ? "meaning.waiting" : "meaning.done", counts);
}

function downloadInMegabytes(meaning: Meaning, model: ModelChoice): Megabytes {
  const download = meaning.downloads.find((download) => download.model === model);
  return {
    done: Math.round((download?.arrived ?? 0) / BYTES_PER_MEGABYTE),
    all: Math.round((download?.bytes ?? 0) / BYTES_PER_MEGABYTE),
  };
}
