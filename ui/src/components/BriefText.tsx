import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

/** A brief exactly as it is sent, with its headings and citations set off. Every line is plain text. */
export function BriefText({ text }: { text: string }): ReactNode {
  const { t } = useTranslation();
  return (
    <div className="prepared brief" role="region" aria-label={t("handoff.brief")} tabIndex={0}>
      {text.split("\n").map((line, index) => {
        const [, label = "", rest = line] = /^(- (?:\[\d+\] )?| {2})(.*)/.exec(line) ?? [];
        const kind = line.startsWith("#") ? "heading" : label ? "bullet" : "frame";
        return (
          <p key={index} className={kind}>
            {label && <span className="label">{label}</span>}
            <span>{rest}</span>
          </p>
        );
      })}
    </div>
  );
}
