// Which session at its limit the window announces.

import { sessionKey } from "../core/navigation";
import type { SessionCard } from "../generated/operations";

/** The user has dismissed a session's limit, or handed the session off, at this time in milliseconds. */
export interface Answer {
  host: string;
  id: string;
  at: number;
}

/** The first session that has hit its limit since the user last answered it, other than the one on show. */
export function limitToAnnounce(
  sessions: SessionCard[],
  answers: Answer[],
  shownKey: string | undefined,
): SessionCard | undefined {
  return sessions.find((session) => {
    const key = sessionKey(session);
    if (session.limited_at === null || session.paused || key === shownKey) return false;
    const limitedAt = Date.parse(session.limited_at);
    return !answers.some((answer) => sessionKey(answer) === key && answer.at >= limitedAt);
  });
}
