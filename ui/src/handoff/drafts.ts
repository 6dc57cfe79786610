import { useCallback, useEffect, useState } from "react";
import { call } from "../backend";
import type { Source, WriteHandoff } from "../generated/operations";
import type { Edits } from "./edits";

interface Draft {
  task: string;
  budget: number;
  edits: Edits;
}

/** What was typed and changed for a source. The app keeps it too, for the tray and every other way to copy. */
export function useDraft(
  source: Source,
  kept: WriteHandoff | null,
  firstBudget: number,
): [Draft, (change: Partial<Draft>) => void] {
  const [draft, setDraft] = useState<Draft>({
    task: kept?.task ?? "",
    budget: kept?.budget ?? firstBudget,
    edits: { pinned: kept?.pinned ?? [], removed: kept?.removed ?? [] },
  });
  // The parent makes a new object for the same source at every render.
  const [ownSource] = useState(source);
  const change = useCallback((change: Partial<Draft>) => setDraft((draft) => ({ ...draft, ...change })), []);
  useEffect(() => {
    const { task, budget, edits } = draft;
    void call("keep_draft", { handoff: { source: ownSource, task, budget, ...edits } });
  }, [ownSource, draft]);
  return [draft, change];
}
