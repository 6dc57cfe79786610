import { useState } from "react";

/**
 * The item to show: the one that the user chose, or else the one that is shown already, so that a new or a moved item
 * never takes its place. A new `search` starts again from the first item.
 */
export function useSteadyChoice<T>(
  items: T[],
  keyOf: (item: T) => string,
  chosenKey: string | undefined,
  search = "",
): T | undefined {
  const [shown, setShown] = useState<{ key?: string; search: string }>({ search });
  const withKey = (key: string | undefined): T | undefined => items.find((item) => keyOf(item) === key);
  const item = withKey(chosenKey) ?? (shown.search === search ? withKey(shown.key) : undefined) ?? items[0];
  const key = item === undefined ? undefined : keyOf(item);
  if (key !== shown.key || search !== shown.search) setShown({ key, search });
  return item;
}
