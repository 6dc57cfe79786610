// The screens, and the ways in which one feature sends the user to another.

import { BookMarked, FileText, LayoutDashboard, MessagesSquare, Plug, Scissors, Settings2 } from "lucide-react";
import type { Source } from "../generated/operations";

export const SCREENS = [
  { screen: "overview", Icon: LayoutDashboard },
  { screen: "sessions", Icon: MessagesSquare },
  { screen: "contexts", Icon: FileText },
  { screen: "prepare", Icon: Scissors },
  { screen: "memory", Icon: BookMarked },
  { screen: "assistants", Icon: Plug },
  { screen: "settings", Icon: Settings2 },
] as const;

export type Screen = (typeof SCREENS)[number]["screen"];

/** Shows a screen, with one of its items selected, and these words in its search box. */
export type Go = (screen: Screen, id?: string, words?: string) => void;

/** Shows the Prepare screen, on this history or on none. */
export type Prepare = (source: Source | undefined) => void;

/** Two assistants may use one id, so a session is known by both. */
export function sessionKey(session: { host: string; id: string }): string {
  return `${session.host} ${session.id}`;
}
