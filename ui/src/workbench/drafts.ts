import { useCallback, useEffect, useState } from "react";
import type { HandoffSource } from "../generated/operations";
import { NO_EDITS, type Edits } from "./edits";

interface Draft {
  task: string;
  budget: number;
  edits: Edits;
}

const drafts = new Map<string, Draft>();

/** What was typed and changed for a source. It lasts while the window is open, whichever screen is shown. */
export function useDraft(source: HandoffSource, budget: number): [Draft, (change: Partial<Draft>) => void] {
  const key = JSON.stringify(source);
  const [draft, setDraft] = useState(drafts.get(key) ?? { task: "", budget, edits: NO_EDITS });
  const change = useCallback((change: Partial<Draft>) => setDraft((draft) => ({ ...draft, ...change })), []);
  useEffect(() => void drafts.set(key, draft), [key, draft]);
  return [draft, change];
}

export function dropDrafts(): void {
  drafts.clear();
}
