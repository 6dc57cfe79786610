import { useState } from "react";

/**
 * The key that stood first in a list when it first had any items. A list that reorders itself uses this as its default
 * selection, so that the selection does not jump.
 */
export function useFirstShown(firstKey: string | undefined): string | undefined {
  const [firstShown, setFirstShown] = useState<string>();
  if (firstShown === undefined && firstKey !== undefined) setFirstShown(firstKey);
  return firstShown;
}
