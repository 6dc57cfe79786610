// Reads data from the product, and keeps what is on screen up to date.

import {
  hashKey,
  keepPreviousData,
  QueryClient,
  useQueries,
  useQuery,
  type UseQueryResult,
} from "@tanstack/react-query";
import { useState } from "react";
import {
  call,
  describeDesktop,
  type DesktopDescription,
  type InputOf,
  type OperationName,
  type OutputOf,
} from "../backend";
import type { Notebook, SessionCard } from "../generated/operations";

/** An idle session, an edit to an assistant's settings, a vault's lost folder or a new grant shows only by asking again. */
const POLL_MS = 5000;

const POLLED: OperationName[] = ["list_sessions", "list_clients", "list_memories", "list_grants"];

/** The user changes the inputs of these in place, so the last answer stays until the next has come. */
const KEPT_WHILE_ASKING: OperationName[] = ["find_contexts", "get_usage_by_day", "get_activity"];

const PAGE_SIZE = 200;

// Nothing is cached once it is off screen, so deleted text does not linger here.
export const queryClient = new QueryClient({
  defaultOptions: { queries: { retry: false, gcTime: 0, networkMode: "always" } },
});

/** Runs an operation that reads, and runs it again whenever the data changes. */
export function useOperation<N extends OperationName>(name: N, input: InputOf<N>): UseQueryResult<OutputOf<N>> {
  return useQuery<OutputOf<N>>({
    queryKey: [name, input],
    queryFn: () => call(name, input),
    placeholderData: KEPT_WHILE_ASKING.includes(name) ? keepPreviousData : undefined,
    refetchInterval: POLLED.includes(name) ? POLL_MS : false,
  });
}

/** The list is empty until it has come. */
export function useNotebooks(): Notebook[] {
  return useOperation("list_memories", {}).data?.memories ?? [];
}

/** The list is empty until it has come. */
export function useSessions(): SessionCard[] {
  return useOperation("list_sessions", {}).data?.sessions ?? [];
}

/**
 * Follows an input that changes with every keystroke. One call runs at a time, the next takes the latest input, and the
 * last answer stays meanwhile. A new `version` asks again. Nothing is asked unless it `isWanted`.
 */
export function useLiveOperation<N extends OperationName>(
  name: N,
  input: InputOf<N>,
  version?: string,
  isWanted = true,
): UseQueryResult<OutputOf<N>> {
  const [asked, setAsked] = useState({ input, version });
  const query = useQuery<OutputOf<N>>({
    queryKey: [name, asked],
    queryFn: () => call(name, asked.input),
    placeholderData: keepPreviousData,
    enabled: isWanted,
  });
  const hasChanged = hashKey([asked]) !== hashKey([{ input, version }]);
  if (hasChanged && !query.isFetching) setAsked({ input, version });
  return query;
}

/** The first and the last row in view, by their indexes. */
export interface RowRange {
  first: number;
  last: number;
}

/**
 * Fetches the pages of a long list that lie within half a page of `inView`, and gives an item by its index once it has
 * come. A failure goes to the nearest `Recoverable`.
 */
export function usePages<T>(
  key: unknown[],
  inView: RowRange,
  fetch: (offset: number, limit: number) => Promise<T[]>,
): (index: number) => T | undefined {
  const firstPage = Math.max(0, Math.floor((inView.first - PAGE_SIZE / 2) / PAGE_SIZE));
  const lastPage = Math.floor((inView.last + PAGE_SIZE / 2) / PAGE_SIZE);
  const queries = [];
  for (let page = firstPage; page <= lastPage; page++) {
    queries.push({ queryKey: [...key, page], queryFn: () => fetch(page * PAGE_SIZE, PAGE_SIZE), throwOnError: true });
  }
  const pages = useQueries({ queries });
  return (index) => {
    const page = pages[Math.floor(index / PAGE_SIZE) - firstPage];
    return page?.isSuccess ? page.data[index % PAGE_SIZE] : undefined;
  };
}

export function useDesktop(): DesktopDescription | undefined {
  return useQuery({ queryKey: ["desktop"], queryFn: describeDesktop }).data;
}

/**
 * Asks again for all that another process may have changed. The preview of a file or a chat is left as it is: a copy
 * also changes the data, and the text that was just copied must stay the one that is shown.
 */
export function followDataChange(): void {
  void queryClient.invalidateQueries({
    predicate: ({ queryKey: [name, asked], state }) =>
      name !== "preview_handoff" || state.status === "error" || isOfNotebook(asked),
  });
}

/** A user who comes back to the window may have changed a file or a repository meanwhile. */
export function followFocus(): void {
  void queryClient.invalidateQueries({ queryKey: ["preview_handoff"] });
}

function isOfNotebook(asked: unknown): boolean {
  const { source } = (asked as { input: InputOf<"preview_handoff"> }).input.handoff;
  return "notebook" in source;
}
