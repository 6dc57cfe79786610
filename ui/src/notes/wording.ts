// Words that several parts of the Memory screen build from data.

import type { TFunction } from "i18next";
import type { Remembered } from "../generated/operations";

/** Says that a note is saved, with the one remark that matters most. */
export function rememberedText(saved: Remembered, t: TFunction): string {
  if (saved.status === "paused") return t("errors.paused");
  if (saved.status !== "saved") return t("memory.alreadySaved");

  const added = { name: saved.name, entries: t("memory.entries", { count: saved.added_entries }) };
  if (saved.has_secret) return t("memory.savedSecret", added);
  if (saved.links[0]) return t("memory.couldLink", { link: saved.links[0] });
  const replaced = saved.supersedes ?? saved.replaced[0];
  if (replaced !== undefined) return t("memory.replaces", { id: replaced });
  if (saved.replaces[0]) return t("memory.seemsToReplace", { id: saved.replaces[0].id });
  return t("memory.saved", added);
}

/** The built-in categories are translated, and the user's own stay as they are. */
export function categoryName(category: string, t: TFunction): string {
  // The type of `t` allows only keys that exist, so any key is passed as one that does.
  return t(`categories.${category}` as "categories.bug", { defaultValue: category });
}
