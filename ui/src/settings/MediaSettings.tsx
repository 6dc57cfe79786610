import { useIsMutating, useMutation, useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction } from "../core/actions";
import { Prompt } from "../core/components/Prompt";
import { ChoiceRow, SwitchRow } from "../core/components/Rows";
import { TextBox } from "../core/components/TextBox";
import type { InstallMediaModel, MediaDownload, MediaModel } from "../generated/operations";
import { BYTES_PER_MEGABYTE, PROGRESS_POLL_MS, ProgressRow } from "./ModelDownload";

const SPEECH_CHOICES = ["off", "speech-tiny", "speech", "speech-small"] as const;
const INSTALLING = ["install_media_model"];

/** Turns the reading of recordings and of pictures on or off, which downloads or deletes a model. */
export function MediaSettings(): ReactNode {
  const { t } = useTranslation();
  const run = useAction();
  const [asked, setAsked] = useState<{ model: MediaModel; isOn: boolean }>();
  const [mirror, setMirror] = useState("");
  const { mutateAsync } = useMutation({
    mutationKey: INSTALLING,
    mutationFn: (order: InstallMediaModel) => call("install_media_model", order),
    networkMode: "always",
  });
  const hasBegun = useIsMutating({ mutationKey: INSTALLING }) > 0;
  const { data } = useQuery({
    queryKey: ["get_media_models"],
    queryFn: () => call("get_media_models", {}),
    refetchInterval: hasBegun ? PROGRESS_POLL_MS : false,
  });
  if (!data) return null;

  const { installed, installing, downloads } = data;
  const downloadOf = (wanted?: MediaModel | null): MediaDownload | undefined =>
    downloads.find(({ model }) => model === wanted);
  const speech = installed.find((model) => model !== "pictures") ?? "off";
  const ask = (model: MediaModel, isOn: boolean): void => {
    if (!installing) setAsked({ model, isOn });
  };
  const askForSpeech = (choice: (typeof SPEECH_CHOICES)[number]): void => {
    if (choice !== speech) ask(choice === "off" ? "speech" : choice, choice !== "off");
  };
  const change = async (model: MediaModel, isOn: boolean): Promise<string> =>
    (await (isOn ? mutateAsync({ model, from: mirror }) : call("remove_media_model", { model }))).summary;
  const download = downloadOf(installing);
  const size = Math.round((downloadOf(asked?.model)?.bytes ?? 0) / BYTES_PER_MEGABYTE);
  return (
    <section className="panel" aria-label={t("media.title")}>
      <ChoiceRow
        label={t("media.recordings")}
        help={t("media.recordingsHelp")}
        options={SPEECH_CHOICES}
        nameOf={(choice) => t(`media.${choice}`)}
        value={speech}
        onChange={askForSpeech}
      />
      <SwitchRow
        label={t("media.pictures")}
        help={t("media.picturesHelp")}
        isOn={installed.includes("pictures")}
        onChange={(isOn) => ask("pictures", isOn)}
      />
      {download && <ProgressRow label={t("media.title")} done={download.arrived} all={download.bytes} />}
      {asked && (
        <Prompt
          title={asked.isOn ? t("meaning.installTitle", { size }) : t("media.removeTitle")}
          confirmLabel={t(asked.isOn ? "meaning.install" : "meaning.remove")}
          isDestructive={!asked.isOn}
          onConfirm={() => run(() => change(asked.model, asked.isOn))}
          onClose={() => setAsked(undefined)}
        >
          <p>{t(asked.isOn ? "media.installBody" : "media.removeBody")}</p>
          {asked.isOn && <TextBox label={t("meaning.from")} value={mirror} onChange={setMirror} />}
        </Prompt>
      )}
    </section>
  );
}
