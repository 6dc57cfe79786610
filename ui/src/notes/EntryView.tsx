import { Pin } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { longDay } from "../core/format";
import { speakerName } from "../core/wording";
import type { EntryCard } from "../generated/operations";

/** An entry's labels, and under them its text. */
export function EntryView({ entry }: { entry: EntryCard }): ReactNode {
  const { t, i18n } = useTranslation();
  const {
    notebook,
    id,
    date,
    status,
    replaced_by,
    key,
    category,
    tags = [],
    file,
    title,
    heading,
    speaker,
    text,
    pinned,
  } = entry;
  const kind = category && t(`categories.${category}` as "categories.bug", { defaultValue: category });
  const labels = [
    heading !== title && heading,
    speaker && speakerName(speaker, t),
    kind,
    ...tags.map((tag) => `#${tag}`),
    file !== key && file,
  ];
  return (
    <>
      <small className="about">
        {pinned && status !== "superseded" && <Pin role="img" aria-label={t("why.pinned")} />}
        {(title ?? key) && <strong>{title ?? key}</strong>}
        <span className="one-line">{labels.filter(Boolean).join(" · ")}</span>
        {status !== "current" && (
          <span className="why">
            {(title && status === "superseded") || (status !== "archived" && replaced_by === undefined)
              ? t("memory.supersededPage")
              : t(`memory.status_${status}`, { id: replaced_by })}
          </span>
        )}
        <time>{[notebook, longDay(date, i18n.language), !title && `#${id}`].filter(Boolean).join(" · ")}</time>
      </small>
      <span className="words" data-status={status}>
        {text}
      </span>
    </>
  );
}
