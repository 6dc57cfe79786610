import { useQuery } from "@tanstack/react-query";
import type { TFunction } from "i18next";
import { Pin } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { joinFacts, longDay } from "../core/format";
import { speakerName } from "../core/wording";
import type { EntryCard } from "../generated/operations";
import { categoryName } from "./wording";

/** The product gives this text to a section that stands for a picture, or for a video's frame. */
const PICTURE_TEXT = "[picture]";

/** An entry's labels, and under them its text. Given its `notebook`, it shows a picture as such. */
export function EntryView({ entry, notebook }: { entry: EntryCard; notebook?: string }): ReactNode {
  const { t, i18n } = useTranslation();
  const name = entry.title ?? entry.key;
  const labels = joinFacts([
    entry.heading !== entry.title && entry.heading,
    entry.speaker && speakerName(entry.speaker, t),
    entry.category && categoryName(entry.category, t),
    ...(entry.tags ?? []).map((tag) => `#${tag}`),
    entry.file !== entry.key && entry.file !== name && entry.file,
  ]);
  const number = isOfPage(entry) ? undefined : `#${entry.id}`;
  return (
    <>
      <small className="about">
        {entry.pinned && entry.status !== "superseded" && <Pin role="img" aria-label={t("why.pinned")} />}
        {name && <strong>{name}</strong>}
        <span className="one-line">{labels}</span>
        <StatusLabel entry={entry} />
        <time>{joinFacts([entry.notebook, longDay(entry.date, i18n.language), number])}</time>
      </small>
      {notebook !== undefined && isOfPage(entry) && entry.text === PICTURE_TEXT ? (
        <Thumbnail notebook={entry.notebook ?? notebook} entry={entry} />
      ) : (
        <span className="words" data-status={entry.status}>
          {entry.text}
        </span>
      )}
    </>
  );
}

function Thumbnail({ notebook, entry: { id, file, heading } }: { notebook: string; entry: EntryCard }): ReactNode {
  // A changed file gets new numbers, so a change to other data need not fetch this again.
  const { data } = useQuery({
    queryKey: ["get_thumbnail", notebook, id],
    queryFn: () => call("get_thumbnail", { name: notebook, id }),
    staleTime: "static",
  });
  return <img className="thumbnail" src={data?.url} alt={joinFacts([file, heading])} />;
}

/** Only a vault's page has a title. Its passages have numbers too, but those mean nothing to the user. */
function isOfPage(entry: EntryCard): boolean {
  return Boolean(entry.title);
}

/** Says why an entry is not current, and names the entry that replaced it where there is one to name. */
function StatusLabel({ entry }: { entry: EntryCard }): ReactNode {
  const { t } = useTranslation();
  const label = statusText(entry, t);
  return label && <span className="why">{label}</span>;
}

/** Why an entry no longer holds. It names the entry that took its place, if there is one to show. */
function statusText(entry: EntryCard, t: TFunction): string | undefined {
  const id = entry.replaced_by;
  switch (entry.status) {
    case "current":
      return undefined;
    case "archived":
      return t("memory.status_archived");
    case "uncertain":
      return id === undefined ? t("memory.mayHaveChanged") : t("memory.status_uncertain", { id });
    case "outdated":
      return id === undefined ? t("memory.supersededPage") : t("memory.status_outdated", { id });
    case "superseded":
      // A page has no number that the window shows.
      return id === undefined || isOfPage(entry) ? t("memory.supersededPage") : t("memory.status_superseded", { id });
  }
}

/** Only a passage of a vault's page has a title, and it opens as its whole page. */
export function numberOrPath(entry: EntryCard): string {
  return entry.title && entry.file ? entry.file : String(entry.id);
}
