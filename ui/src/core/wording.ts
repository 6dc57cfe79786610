// Sentences that more than one screen builds from data.

import type { i18n, TFunction } from "i18next";
import { asFailure } from "../backend";
import type { Check, Code, Deleted, Remembered, SessionCard } from "../generated/operations";

/** The product's own message for these speaks of commands, which the window's user does not need. */
const WORDED_HERE: Code[] = [
  "saving_disabled",
  "already_exists",
  "clipboard_unavailable",
  "reading_disabled",
  "budget_too_small",
  "paused",
  "database_damaged",
  "internal",
];

/** The product's messages are in English, and name the cause more exactly than the locale can. */
export function failureText(error: unknown, { t, language }: i18n): string {
  const { code, message, fix } = asFailure(error);
  if (language !== "en" || WORDED_HERE.includes(code)) return t(`errors.${code}`);
  return code === "not_found" ? `${message} ${t("common.chooseAnother")}` : `${message} ${fix}`;
}

export function checkText({ kind, verdict, message, fix }: Check, { t, language }: i18n): string {
  if (language === "en") return [message, fix].filter(Boolean).join(" ");
  const canPass = kind === "database" || kind === "permissions" || kind === "server";
  return canPass && verdict === "ok" ? t(`checks.${kind}Ok`) : t(`checks.${kind}`);
}

/** Assistants keep their names in every language; our own door does not. */
export function clientName(client: string, t: TFunction): string {
  return client === "Command line" ? t("common.commandLine") : client === "TOMC window" ? t("common.window") : client;
}

export function sessionTitle(session: SessionCard): string {
  return session.title ?? session.project ?? session.client;
}

export function speakerName(speaker: string, t: TFunction): string {
  return speaker === "user" || speaker === "assistant" ? t(`common.${speaker}`) : speaker;
}

export function rememberedText(
  { status, name, added_entries, has_secret, supersedes, replaces, links }: Remembered,
  t: TFunction,
): string {
  if (status !== "saved") return t(status === "paused" ? "errors.paused" : "memory.alreadySaved");
  if (links[0] && !has_secret) return t("memory.couldLink", { link: links[0] });
  const replaced = supersedes ?? replaces[0]?.id;
  if (replaced !== undefined && !has_secret)
    return t(supersedes === null ? "memory.seemsToReplace" : "memory.replaces", { id: replaced });
  return t(has_secret ? "memory.savedSecret" : "memory.saved", {
    name,
    entries: t("memory.entries", { count: added_entries }),
  });
}

/** Says that something is deleted, and names whatever remains of it. */
export function deletedText(done: string, deleted: Deleted, t: TFunction): string {
  const remains = [
    deleted.history_remains > 0 && t("remains.history", { count: deleted.history_remains }),
    deleted.outdated_remain > 0 && t("remains.outdated"),
    deleted.backups_remain > 0 && t("remains.backups"),
    deleted.bytes_remain && t("remains.bytes"),
  ].filter(Boolean);
  return remains.length === 0 ? done : t("remains.after", { done, remains: remains.join(" ") });
}

export function inOut(sizes: { input_tokens: number; output_tokens: number }, t: TFunction): string {
  return t("common.inOut", { input: sizes.input_tokens, output: sizes.output_tokens });
}
