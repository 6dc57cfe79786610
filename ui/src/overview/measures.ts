// What the activity can be measured in.

import type { ActivityGroup } from "../generated/operations";

export const MEASURES = ["tokens", "output", "sessions"] as const;
export type Measure = (typeof MEASURES)[number];

export function sizeOf(group: ActivityGroup, measure: Measure): number {
  switch (measure) {
    case "tokens":
      return group.input_tokens + group.cached_tokens + group.output_tokens;
    case "output":
      return group.output_tokens;
    case "sessions":
      return group.sessions;
  }
}
