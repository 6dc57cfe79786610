import { useCallback, useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { Formatted } from "../core/components/Formatted";
import { Loaded } from "../core/components/States";
import { useOperation } from "../core/queries";
import type { QuotedPassage, SessionHit } from "../generated/operations";
import { splitAtWords } from "./highlights";
import { TranscriptActions } from "./TranscriptActions";

/** The turns around one are shown up to this size, which is some dozens of screens. */
const BUDGET_TOKENS = 30_000;
/** An assistant writes Markdown. What a user types or pastes seldom is, and stays as it was. */
const IN_MARKDOWN: QuotedPassage["kind"][] = ["assistant", "plan", "summary", "report"];

interface TranscriptProps {
  sessionId: string;
  /** The search that led here, and what it found in this session. */
  words: string;
  hit?: SessionHit;
}

/** What was said and done in a past session, opened at the turn that a search has found. */
export function Transcript({ sessionId, words, hit }: TranscriptProps): ReactNode {
  const { t } = useTranslation();
  const [chosenTurn, setChosenTurn] = useState<number>();
  const turn = chosenTurn ?? hit?.turn ?? 1;
  const query = useOperation("read_session", { session: sessionId, turn, budget: BUDGET_TOKENS });
  const reveal = useCallback((element: HTMLElement | null) => element?.scrollIntoView({ block: "start" }), []);
  return (
    <Loaded query={query}>
      {(session) => {
        const { passages, turns, changed_since } = session;
        const firstTurn = passages[0]?.turn ?? turn;
        const lastTurn = passages.at(-1)?.turn ?? turn;
        const opening = passages.findIndex((passage) => passage.turn === turn);
        const more = (label: string, wanted: number): ReactNode => (
          <Button className="button" onPress={() => setChosenTurn(wanted)}>
            {label}
          </Button>
        );
        return (
          <>
            <TranscriptActions session={session} found={(hit ?? session).passages.filter((p) => p.turn === turn)} />
            {changed_since.length > 0 && <small>{t("past.changedSince", { files: changed_since.join(", ") })}</small>}
            <section className="pane transcript" aria-label={t("sessions.transcript")} tabIndex={0}>
              {firstTurn > 1 && more(t("past.earlier"), firstTurn - 1)}
              {passages.map((passage, index) => (
                <div key={`${turn} ${index}`} className={passage.kind} ref={index === opening ? reveal : undefined}>
                  <Passage passage={passage} words={words} />
                </div>
              ))}
              {lastTurn < turns && more(t("past.later"), lastTurn + 1)}
            </section>
          </>
        );
      }}
    </Loaded>
  );
}

function Passage({ passage: { kind, turn, text }, words }: { passage: QuotedPassage; words: string }): ReactNode {
  const { t } = useTranslation();
  const withMarks = useCallback(
    (run: string) =>
      splitAtWords(run, words).map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part)),
    [words],
  );
  const body = (): ReactNode => {
    if (IN_MARKDOWN.includes(kind)) return <Formatted text={text} drawWords={withMarks} />;
    if (kind === "user" || kind === "title") return <p className="words">{withMarks(text)}</p>;
    return <code className="words">{withMarks(text)}</code>;
  };
  return (
    <>
      <small>{kind === "user" ? t("past.turn", { turn }) : t(`past.${kind}`)}</small>
      {body()}
    </>
  );
}
