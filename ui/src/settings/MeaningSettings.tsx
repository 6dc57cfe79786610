import { useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction, useChangeSettings } from "../core/actions";
import { Prompt } from "../core/components/Prompt";
import { Row } from "../core/components/Rows";
import { Segments } from "../core/components/Segments";
import { TextBox } from "../core/components/TextBox";
import type { Meaning, ModelChoice, Resources } from "../generated/operations";

const CHOICES = ["off", "english", "multilingual"] as const;
const RESOURCES = ["quiet", "normal", "performance"] as const;
const PROGRESS_MS = 500;

export function MeaningSettings({ meaning, resources }: { meaning: Meaning; resources: Resources }): ReactNode {
  const { t } = useTranslation();
  const [run, change] = [useAction(), useChangeSettings()];
  const [asked, setAsked] = useState<(typeof CHOICES)[number]>();
  const [installing, setInstalling] = useState<ModelChoice>();
  const [from, setFrom] = useState("");
  const { data: live = meaning } = useQuery({
    queryKey: ["get_meaning"],
    queryFn: () => call("get_meaning", {}),
    refetchInterval: !!installing && PROGRESS_MS,
  });
  const megabytes = (model: ModelChoice, part: "bytes" | "arrived"): number =>
    Math.round((live.downloads.find((download) => download.model === model)?.[part] ?? 0) / 1e6);
  const install = (model: ModelChoice): void =>
    run(async () => {
      setInstalling(model);
      await call("install_model", { model, from }).finally(() => setInstalling(undefined));
      return t("meaning.installed");
    });
  const state = (): string => {
    if (installing) {
      return t("meaning.downloading", { done: megabytes(installing, "arrived"), all: megabytes(installing, "bytes") });
    }
    if (!live.is_ready) return t("meaning.help");
    return t(live.waiting > 0 ? "meaning.waiting" : "meaning.done", { done: live.embedded, waiting: live.waiting });
  };
  return (
    <section className="panel" aria-label={t("meaning.title")}>
      <Row label={t("meaning.title")} help={state()}>
        <Segments
          label={t("meaning.title")}
          options={CHOICES}
          nameOf={(choice) => t(`meaning.${choice}`)}
          value={installing ?? (live.is_ready ? live.model : null) ?? "off"}
          onChange={(choice) => installing ?? setAsked(choice)}
        />
      </Row>
      {live.is_ready && (
        <Row label={t("meaning.resources")} help={t(`meaning.${resources}Help`)}>
          <Segments
            label={t("meaning.resources")}
            options={RESOURCES}
            nameOf={(level) => t(`meaning.${level}`)}
            value={resources}
            onChange={(level) => change({ resources: level })}
          />
        </Row>
      )}
      {asked === "off" && (
        <Prompt
          title={t("meaning.removeTitle")}
          confirmLabel={t("meaning.remove")}
          isDestructive
          onConfirm={() => run(() => call("remove_model", {}).then(() => t("settings.saved")))}
          onClose={() => setAsked(undefined)}
        >
          <p>{t("meaning.removeBody")}</p>
        </Prompt>
      )}
      {asked && asked !== "off" && (
        <Prompt
          title={t("meaning.installTitle", { size: megabytes(asked, "bytes") })}
          confirmLabel={t("meaning.install")}
          onConfirm={() => install(asked)}
          onClose={() => setAsked(undefined)}
        >
          <p>{t(`meaning.${asked}Body`)}</p>
          <TextBox label={t("meaning.from")} value={from} onChange={setFrom} />
        </Prompt>
      )}
    </section>
  );
}
