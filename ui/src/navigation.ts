export type Screen = "overview" | "sessions" | "contexts" | "assistants" | "settings";

/** Shows a screen, with one of its items selected. */
export type Go = (screen: Screen, id?: string) => void;

export function sessionKey(session: { host: string; id: string }): string {
  return `${session.host} ${session.id}`;
}
