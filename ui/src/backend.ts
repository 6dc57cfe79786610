// The only module that talks to Tauri. Each function rejects with a `Failure`.

import { invoke } from "@tauri-apps/api/core";
import { listen, TauriEvent } from "@tauri-apps/api/event";
import type { Failure, Operations, WriteHandoff } from "./generated/operations";

export type OperationName = keyof Operations;
export type InputOf<N extends OperationName> = Operations[N]["input"];
/** The summary says in a sentence or two what was done. */
export type OutputOf<N extends OperationName> = Operations[N]["output"] & { summary: string };
export type PathPurpose =
  | "export_zip"
  | "export_folder"
  | "import_zip"
  | "import_folder"
  | "save_handoff"
  | "open_history"
  | "open_notes"
  | "open_folder"
  | "open_vault"
  | "open_project"
  | "export_notes"
  | "any_folder";

export interface DesktopDescription {
  system_language: "en" | "zh";
  starts_at_login: boolean;
  shortcut_is_active: boolean;
  /** When each session was last copied or continued, in milliseconds since 1970. */
  handed_off: { host: string; id: string; at: number }[];
}

/** The product words its answer in the language that the window is shown in. */
function ask<T>(command: string, input: object): Promise<T> {
  return invoke(command, { ...input, language: document.documentElement.lang });
}

/** Runs one of the product's operations. */
export function call<N extends OperationName>(name: N, input: InputOf<N>): Promise<OutputOf<N>> {
  return ask("call", { name, input });
}

/** Resolves to the handoff's size in tokens. */
export function copyHandoff(handoff: WriteHandoff): Promise<number> {
  return ask("copy_handoff", { handoff });
}

/** Resolves to null when the user cancels. The file is named after `id`. */
export function choosePath(purpose: PathPurpose, id?: string): Promise<string | null> {
  return ask("choose_path", { purpose, id });
}

export function describeDesktop(): Promise<DesktopDescription> {
  return invoke("describe_desktop");
}

export function startAtLogin(isOn: boolean): Promise<void> {
  return ask("start_at_login", { isOn });
}

/** Returns the function that stops listening. */
export function onFileDrop(listener: (path: string) => void): () => void {
  const listening = listen<{ paths: string[] }>(TauriEvent.DRAG_DROP, (event) => {
    const firstPath = event.payload.paths[0];
    if (firstPath) listener(firstPath);
  });
  return () => void listening.then((stop) => stop());
}

/** Calls `listener` whenever this or any other process has changed the data. */
export async function onDataChange(listener: () => void): Promise<void> {
  await listen("changed", listener);
}

/** Anything that the product did not throw counts as an internal failure. */
export function asFailure(error: unknown): Failure {
  const isFailure = typeof error === "object" && error !== null && "code" in error;
  return isFailure ? (error as Failure) : { code: "internal", message: "", fix: "" };
}

/** To the product a save during a pause is a result. A prompt throws this instead, so that it keeps what was typed. */
export function pausedFailure(): Error & Failure {
  return Object.assign(new Error(), { code: "paused" as const, fix: "" });
}
