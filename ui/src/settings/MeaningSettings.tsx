import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction, useChangeSettings } from "../core/actions";
import { Prompt } from "../core/components/Prompt";
import { ChoiceRow } from "../core/components/Rows";
import type { Meaning, Resources } from "../generated/operations";
import { DownloadProgress, DownloadPrompt, progressText, useModelDownload } from "./ModelDownload";

const CHOICES = ["off", "english", "multilingual"] as const;
const RESOURCES = ["quiet", "normal", "performance"] as const;

type Choice = (typeof CHOICES)[number];

/** Turns search by meaning on or off, which downloads or deletes its model. */
export function MeaningSettings({ meaning, resources }: { meaning: Meaning; resources: Resources }): ReactNode {
  const { t } = useTranslation();
  const run = useAction();
  const change = useChangeSettings();
  const [asked, setAsked] = useState<Choice>();
  const { meaning: live = meaning, install } = useModelDownload();
  const { installing } = live;
  const installed = live.is_ready ? live.model : null;

  const ask = (choice: Choice): void => {
    if (!installing && choice !== (installed ?? "off")) setAsked(choice);
  };
  const remove = async (): Promise<string> => {
    await call("remove_model", {});
    return t("settings.saved");
  };
  return (
    <section className="panel" aria-label={t("meaning.title")}>
      <ChoiceRow
        label={t("meaning.title")}
        help={progressText(live, t)}
        options={CHOICES}
        nameOf={(choice) => t(`meaning.${choice}`)}
        value={installing ?? installed ?? "off"}
        onChange={ask}
      />
      <DownloadProgress />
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
        <DownloadPrompt meaning={live} model={asked} install={install} onClose={() => setAsked(undefined)} />
      )}
    </section>
  );
}
