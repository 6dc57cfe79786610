// Sentences that more than one screen builds from data.

import type { i18n, TFunction } from "i18next";
import { asFailure } from "../backend";
import type { Check, Code, Deleted, OwnClient, SessionCard } from "../generated/operations";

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

/** One of the doctor's checks. Other languages have one text for each kind of check. */
export function checkText({ kind, verdict, message, fix }: Check, { t, language }: i18n): string {
  if (language === "en") return [message, fix].filter(Boolean).join(" ");
  const canPass = kind === "database" || kind === "permissions" || kind === "server";
  return canPass && verdict === "ok" ? t(`checks.${kind}Ok`) : t(`checks.${kind}`);
}

/** Assistants keep their names in every language; our own door does not. */
export function clientName(client: string, own: OwnClient | undefined, t: TFunction): string {
  if (own === "command_line") return t("common.commandLine");
  if (own === "window") return t("common.window");
  return client;
}

export function sessionTitle(session: SessionCard): string {
  return session.title ?? session.project ?? session.client;
}

export function speakerName(speaker: string, t: TFunction): string {
  return speaker === "user" || speaker === "assistant" ? t(`common.${speaker}`) : speaker;
}

/** Says that something is deleted, and names whatever remains of it. */
export function deletedText(done: string, deleted: Deleted, t: TFunction): string {
  const remains: string[] = [];
  if (deleted.history_remains > 0) remains.push(t("remains.history", { count: deleted.history_remains }));
  if (deleted.outdated_remain > 0) remains.push(t("remains.outdated"));
  if (deleted.backups_remain > 0) remains.push(t("remains.backups"));
  if (deleted.bytes_remain) remains.push(t("remains.bytes"));
  return remains.length === 0 ? done : t("remains.after", { done, remains: remains.join(" ") });
}

export function tokensInAndOut(sizes: { input_tokens: number; output_tokens: number }, t: TFunction): string {
  return t("common.inOut", { input: sizes.input_tokens, output: sizes.output_tokens });
}
