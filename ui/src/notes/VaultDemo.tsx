import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { Prompt } from "../core/components/Prompt";
import { Loaded } from "../core/components/States";

/** What a vault can do, shown on a sample that is gone again afterwards. */
export function VaultDemo({ onClose }: { onClose: () => void }): ReactNode {
  const { t, i18n } = useTranslation();
  const language = i18n.language === "zh" ? "zh" : "en";
  const demo = useQuery({
    queryKey: ["try_vault", language],
    queryFn: () => call("try_vault", { language, keep: false }),
    staleTime: "static",
  });
  return (
    <Prompt
      title={t("tending.demoTitle")}
      confirmLabel={t("prepare.close")}
      isWide
      isNotice
      onConfirm={onClose}
      onClose={onClose}
    >
      <Loaded query={demo}>
        {({ steps, summary }) => (
          <>
            <ol className="demo" tabIndex={0}>
              {steps.map((step) => (
                <li key={step.command}>
                  <strong>{step.title}</strong>
                  <p>{step.summary}</p>
                  {step.body && <pre className="verbatim">{step.body.trim()}</pre>}
                </li>
              ))}
            </ol>
            <small>{summary}</small>
          </>
        )}
      </Loaded>
    </Prompt>
  );
}
