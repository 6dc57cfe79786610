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

/** A session that goes idle, or an edit to an assistant's settings, shows only by asking again. */
const POLL_MS = 5000;

const PAGE_SIZE = 200;

// Nothing is cached once it is off screen, so deleted text does not linger here.
export const queryClient = new QueryClient({
  defaultOptions: { queries: { retry: false, gcTime: 0, networkMode: "always" } },
});

export function useOperation<N extends OperationName>(name: N, input: InputOf<N>): UseQueryResult<OutputOf<N>> {
  return useQuery<OutputOf<N>>({
    queryKey: [name, input],
    queryFn: () => call(name, input),
    placeholderData: name === "find_contexts" || name === "get_usage_by_day" ? keepPreviousData : undefined,
    refetchInterval: (name === "list_sessions" || name === "list_clients") && POLL_MS,
  });
}

/**
 * Follows an input that changes with every keystroke. One call runs at a time, the next takes the latest input, and the
 * last answer stays meanwhile. A new `version` asks again.
 */
export function useLiveOperation<N extends OperationName>(
  name: N,
  input: InputOf<N>,
  version?: string,
): UseQueryResult<OutputOf<N>> {
  const [asked, setAsked] = useState({ input, version });
  const query = useQuery<OutputOf<N>>({
    queryKey: [name, asked],
    queryFn: () => call(name, asked.input),
    placeholderData: keepPreviousData,
  });
  if (!query.isFetching && hashKey([asked]) !== hashKey([{ input, version }])) setAsked({ input, version });
  return query;
}

/** Fetches the pages of a long list that lie in or near `range`, and gives an item by its index once it has come. A failure goes to the nearest `Recoverable`. */
export function usePages<T>(
  key: unknown[],
  [first, last]: [number, number],
  fetch: (offset: number, limit: number) => Promise<T[]>,
): (index: number) => T | undefined {
  const firstPage = Math.max(0, Math.floor(first / PAGE_SIZE - 0.5));
  const pages = useQueries({
    queries: Array.from({ length: Math.floor(last / PAGE_SIZE + 0.5) - firstPage + 1 }, (_, page) => ({
      queryKey: [...key, firstPage + page],
      queryFn: () => fetch((firstPage + page) * PAGE_SIZE, PAGE_SIZE),
      throwOnError: true,
    })),
  });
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
