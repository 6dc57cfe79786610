// What an entry's dialog shows: its history, and for a vault's page its outline and links.

import type { ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { Fact } from "../core/components/Fact";
import type { EntryCard, PageAbilities, PageFacts } from "../generated/operations";
import { EntryView, numberOrPath } from "./EntryView";

/** Laying out more than this takes seconds. The Prepare screen shows a text of any length. */
export const MAX_SHOWN_CHARS = 50_000;
const MAX_SHOWN_HISTORY = 100;
const MAX_SHOWN_IN_LIST = 12;

interface TimelineProps {
  entry: EntryCard;
  history: EntryCard[];
  onOpen: (numberOrPath: string) => void;
}

/** An entry among the others of its history. Those are shown by their starts, and a click opens one whole. */
export function Timeline({ entry, history, onOpen }: TimelineProps): ReactNode {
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
            {isOpened ? (
              <EntryView entry={step} />
            ) : (
              <Button className="link" onPress={() => onOpen(numberOrPath(step))}>
                <EntryView entry={step} />
              </Button>
            )}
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

interface PageDetailsProps {
  page: PageFacts;
  /** The page that each link leads to. A link that has none is only text. */
  linkTargets: PageAbilities["link_targets"] | undefined;
  onOpen: (path: string) => void;
}

export function PageDetails({ page, linkTargets, onOpen }: PageDetailsProps): ReactNode {
  const { t } = useTranslation();
  const list = (
    name: "properties" | "outline" | "links" | "backlinks",
    draw: (item: string) => ReactNode,
  ): ReactNode => {
    if (page[name].length === 0) return null;
    return <Fact name={t(`memory.${name}`)}>{page[name].slice(0, MAX_SHOWN_IN_LIST).map(draw)}</Fact>;
  };
  const link = (name: string, path: string | null | undefined): ReactNode => {
    const label = name.split("/").pop() ?? name;
    if (!path) return <span key={name}>{path === null ? t("memory.brokenLink", { name: label }) : label}</span>;
    return (
      <Button key={name} className="inline-link" onPress={() => onOpen(path)}>
        {label}
      </Button>
    );
  };
  return (
    <dl className="facts">
      {list("properties", (property) => (
        <div key={property}>{property}</div>
      ))}
      {list("outline", (heading) => (
        <span key={heading}>{heading} </span>
      ))}
      {list("links", (name) => link(name, linkTargets?.[name]))}
      {list("backlinks", (path) => link(path, path))}
    </dl>
  );
}
