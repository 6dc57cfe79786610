import type { SessionCard } from "../generated/operations";

/** The session with a handoff that was active last. The list itself puts a session at its limit first. */
export function latestSession(sessions: SessionCard[]): SessionCard | undefined {
  const withHandoff = sessions.filter((session) => session.title !== null);
  return withHandoff.sort((a, b) => Date.parse(b.last_seen) - Date.parse(a.last_seen))[0];
}
