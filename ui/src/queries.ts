import { keepPreviousData, QueryClient, useQuery, type UseQueryResult } from "@tanstack/react-query";
import {
  call,
  describeDesktop,
  type DesktopDescription,
  type InputOf,
  type OperationName,
  type OutputOf,
} from "./backend";

/** A session that is killed or goes idle writes nothing, so only asking again shows it. */
const SESSION_POLL_MS = 5000;

// Nothing is cached once it is off screen, so deleted text does not linger here.
export const queryClient = new QueryClient({
  defaultOptions: { queries: { retry: false, gcTime: 0, networkMode: "always" } },
});

export function useOperation<N extends OperationName>(name: N, input: InputOf<N>): UseQueryResult<OutputOf<N>> {
  return useQuery<OutputOf<N>>({
    queryKey: [name, input],
    queryFn: () => call(name, input),
    placeholderData: name === "find_contexts" ? keepPreviousData : undefined,
    refetchInterval: name === "list_sessions" && SESSION_POLL_MS,
  });
}

export function useDesktop(): DesktopDescription | undefined {
  return useQuery({ queryKey: ["desktop"], queryFn: describeDesktop, staleTime: Infinity }).data;
}
