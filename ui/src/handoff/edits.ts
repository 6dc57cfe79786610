/** The lines that the user has pinned or removed, by their ids. */
export interface Edits {
  pinned: string[];
  removed: string[];
}

export type Edit = (kind: keyof Edits, ids: string[]) => void;

export const NO_EDITS: Edits = { pinned: [], removed: [] };

/** What each key does to the current line. */
export const EDIT_KEYS: Record<string, keyof Edits | undefined> = {
  p: "pinned",
  P: "pinned",
  Delete: "removed",
  Backspace: "removed",
};

/** Pins or removes the lines, or undoes that if it holds for them all. A line is never both. */
export function toggled(edits: Edits, kind: keyof Edits, ids: string[]): Edits {
  const without = (known: string[]): string[] => known.filter((id) => !ids.includes(id));
  const cleared = { pinned: without(edits.pinned), removed: without(edits.removed) };
  const isUndoing = ids.every((id) => edits[kind].includes(id));
  return isUndoing ? cleared : { ...cleared, [kind]: [...cleared[kind], ...ids] };
}
