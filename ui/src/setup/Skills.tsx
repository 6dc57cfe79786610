import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call, choosePath } from "../backend";
import { useAction } from "../core/actions";
import { Prompt } from "../core/components/Prompt";
import { Row } from "../core/components/Rows";
import { Segments } from "../core/components/Segments";
import { useLiveOperation, useOperation } from "../core/queries";
import type { Prominence } from "../generated/operations";

/** The ways in which an assistant gets TOMC's skills. */
export function Skills(): ReactNode {
  const { t } = useTranslation();
  const run = useAction();
  const [isShowing, setIsShowing] = useState(false);
  const install = async (): Promise<string> => (await call("install_skills", {})).summary;
  const pack = async (): Promise<string | undefined> => {
    const folder = await choosePath("any_folder");
    return folder === null ? undefined : (await call("package_skills", { folder })).summary;
  };
  const row = (name: "install" | "pack" | "instructions", onPress: () => void): ReactNode => (
    <Row label={t(`skills.${name}For`)} help={t(`skills.${name}Help`)}>
      <Button className="button" onPress={onPress}>
        {t(`skills.${name}`)}
      </Button>
    </Row>
  );
  return (
    <section className="panel">
      <header>
        <h2>{t("skills.title")}</h2>
      </header>
      {row("install", () => run(install))}
      {row("pack", () => run(pack))}
      {row("instructions", () => setIsShowing(true))}
      {isShowing && <Instructions onClose={() => setIsShowing(false)} />}
    </section>
  );
}

function Instructions({ onClose }: { onClose: () => void }): ReactNode {
  const { t } = useTranslation();
  const run = useAction();
  const [chosen, choose] = useState<Prominence>();
  const setting = useOperation("get_status", {}).data?.settings.prominence;
  const prominence = chosen ?? setting ?? "light";
  const text = useLiveOperation("get_instructions", { prominence }).data?.text ?? "";
  const copy = (): Promise<string> => navigator.clipboard.writeText(text).then(() => t("common.copied"));
  return (
    <Prompt
      title={t("skills.instructionsTitle")}
      confirmLabel={t("common.copy")}
      isWide
      onConfirm={() => run(copy)}
      onClose={onClose}
    >
      <Segments
        label={t("skills.eagerness")}
        options={["off", "light", "balanced", "maximal"]}
        nameOf={(level) => t(`settings.${level}Level`)}
        value={prominence}
        onChange={choose}
      />
      <pre className="verbatim" tabIndex={0}>
        {text}
      </pre>
    </Prompt>
  );
}
