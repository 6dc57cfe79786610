// Sentences that more than one screen builds from data.

import type { i18n, TFunction } from "i18next";
import { asFailure } from "../backend";
import type { Check, Deleted, OwnClient, SessionCard } from "../generated/operations";

/** The product words its failures in the window's language. Only one that the window itself threw has no message. */
export function failureText(error: unknown, { t }: i18n): string {
  const { code, message, fix } = asFailure(error);
  if (message) return withFix(message, fix);
  return t(code === "paused" ? "errors.paused" : "errors.internal");
}

/** One of the doctor's checks. */
export function checkText({ message, fix }: Check): string {
  return withFix(message, fix);
}

/** No space follows a Chinese full stop. */
function withFix(message: string, fix: string | null): string {
  return [message, fix].filter(Boolean).join(message.endsWith("。") ? "" : " ");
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
