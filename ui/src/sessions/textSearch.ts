// Searches what was said in past sessions, as the user types.

import { useEffect } from "react";
import { sessionKey } from "../core/navigation";
import { useLiveOperation, useOperation } from "../core/queries";
import type { SearchSessions, SessionHit } from "../generated/operations";

/** The product shows a session for every 360 tokens, so this gives about 20. */
const BUDGET_TOKENS = 7300;
/** While the index is being filled, the search is repeated this often. */
const INDEXING_POLL_MS = 1500;

export type TextFilters = Pick<SearchSessions, "client" | "from">;

interface TextSearch {
  hits: SessionHit[];
  /** How many transcripts are not in the index yet. */
  waiting: number;
  /** No session fits the words closely. */
  isLoose: boolean;
  /** The hits are still those of the words before. */
  isBehind: boolean;
}

/** Finds nothing while there are no words, or the search is off or paused. */
export function useTextSearch(words: string, filters: TextFilters = {}): TextSearch {
  const settings = useOperation("get_settings", {}).data;
  const isWanted = settings?.search_sessions === true && settings.enabled && words.trim() !== "";
  const input = { ...filters, query: words, all: true, budget: BUDGET_TOKENS };
  const { data, isError, isPending, isPlaceholderData, refetch } = useLiveOperation(
    "search_sessions",
    input,
    undefined,
    isWanted,
  );
  const found = isWanted && !isError ? data : undefined;
  const waiting = found?.waiting ?? 0;
  useEffect(() => {
    if (waiting === 0) return;
    const timer = setInterval(() => void refetch(), INDEXING_POLL_MS);
    return () => clearInterval(timer);
  }, [waiting, refetch]);
  return {
    hits: found?.results ?? [],
    waiting,
    isLoose: found?.is_loose ?? false,
    isBehind: isWanted && (isPending || isPlaceholderData),
  };
}

export function keyOfHit(hit: SessionHit): string {
  return sessionKey({ host: hit.client, id: hit.session });
}
