// What an entry's dialog shows: its history, and for a vault's page its outline and links.

import type { ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { Fact } from "../core/components/Fact";
import type { EntryCard, PageFacts } from "../generated/operations";
import { EntryView } from "./EntryView";

/** Laying out more than this takes seconds. The Prepare screen shows a text of any length. */
const MAX_SHOWN_CHARS = 50_000;
const MAX_SHOWN_HISTORY = 100;
const MAX_SHOWN_IN_LIST = 12;

/** An entry among the others of its history. */
export function Timeline({ entry, history }: { entry: EntryCard; history: EntryCard[] }): ReactNode {
  const { t } = useTranslation();
  const shownEntry = { ...entry, text: entry.text.slice(0, MAX_SHOWN_CHARS) };
  const isCut = shownEntry.text.length < entry.text.length;
  const steps = [shownEntry, ...history.slice(0, MAX_SHOWN_HISTORY)].sort(inTimelineOrder);
  return (
    <ol className="timeline" tabIndex={0} aria-label={t("memory.history")}>
      {steps.map((step) => {
        const isOpened = step.id === entry.id;
        return (
          <li key={step.id} className={isOpened ? "entry current" : "entry"} aria-current={isOpened}>
            <EntryView entry={step} />
            {isOpened && isCut && <small>{t("memory.cut")}</small>}
          </li>
        );
      })}
    </ol>
  );
}

/** Superseded entries go last. Otherwise the newest goes first. */
function inTimelineOrder(a: EntryCard, b: EntryCard): number {
  const isSuperseded = a.status === "superseded";
  if (isSuperseded !== (b.status === "superseded")) return isSuperseded ? 1 : -1;
  if (a.date !== b.date) return b.date.localeCompare(a.date);
  return b.id - a.id;
}

export function PageDetails({ page, onOpen }: { page: PageFacts; onOpen: (path: string) => void }): ReactNode {
  const { t } = useTranslation();
  const list = (
    name: "properties" | "outline" | "links" | "backlinks",
    draw: (item: string) => ReactNode,
  ): ReactNode => {
    if (page[name].length === 0) return null;
    return <Fact name={t(`memory.${name}`)}>{page[name].slice(0, MAX_SHOWN_IN_LIST).map(draw)}</Fact>;
  };
  const link = (path: string): ReactNode => (
    <Button key={path} className="inline-link" onPress={() => onOpen(path)}>
      {path.split("/").pop()}
    </Button>
  );
  return (
    <dl className="facts">
      {list("properties", (property) => (
        <div key={property}>{property}</div>
      ))}
      {list("outline", (heading) => (
        <span key={heading}>{heading} </span>
      ))}
      {list("links", link)}
      {list("backlinks", link)}
    </dl>
  );
}
