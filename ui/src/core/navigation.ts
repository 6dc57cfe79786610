import { BookMarked, FileText, LayoutDashboard, MessagesSquare, Plug, Scissors, Settings2 } from "lucide-react";
import type { Source } from "../generated/operations";

export const SCREENS = [
  ["overview", LayoutDashboard],
  ["sessions", MessagesSquare],
  ["contexts", FileText],
  ["prepare", Scissors],
  ["memory", BookMarked],
  ["assistants", Plug],
  ["settings", Settings2],
] as const;

export type Screen = (typeof SCREENS)[number][0];

/** Shows a screen, with one of its items selected. */
export type Go = (screen: Screen, id?: string) => void;

/** Shows the Prepare screen, on this history or on none. */
export type Prepare = (source: Source | undefined) => void;

export function sessionKey(session: { host: string; id: string }): string {
  return `${session.host} ${session.id}`;
}
