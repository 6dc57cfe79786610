// Saying that one entry replaces another.

import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction } from "../core/actions";

/** Records that the later entry of a notebook replaces the earlier, and says so. */
export function useReplace(): (notebook: string, later: number, earlier: number) => void {
  const { t } = useTranslation();
  const run = useAction();
  return (notebook, later, earlier) =>
    run(async () => {
      await call("revise_memory", { name: notebook, entry: String(later), replaces: [earlier] });
      return t("memory.didReplace", { later, earlier });
    });
}

/** The numbers in a text such as "#3, 7". A text with anything else in it has none. */
export function entryNumbers(text: string): number[] | undefined {
  const words = text.split(/[\s,，、]+/).filter((word) => word !== "");
  if (!words.every((word) => /^#?\d+$/.test(word))) return undefined;
  return words.map((word) => Number(word.replace("#", "")));
}
