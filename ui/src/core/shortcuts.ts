// The window's keyboard shortcuts.

import { useEffect, useEffectEvent } from "react";

const IS_MAC = navigator.userAgent.includes("Mac");

/** How Ctrl or Cmd with `key` is written on this system. */
export function keysFor(key: string): string {
  return IS_MAC ? `⌘${key}` : `Ctrl+${key}`;
}

/** While a dialog is open, keys and pasted text belong to it. */
export function isDialogOpen(): boolean {
  return document.querySelector(".overlay") !== null;
}

/** Runs `action` on Ctrl or Cmd with one of `keys`, unless a dialog is open. */
export function useShortcut(keys: string[], action: (key: string) => void): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const key = keys.find((key) => key.toLowerCase() === event.key.toLowerCase());
    const isHeld = (IS_MAC ? event.metaKey : event.ctrlKey) && !event.altKey && !event.shiftKey;
    if (key === undefined || !isHeld || isDialogOpen()) return;
    event.preventDefault();
    event.stopPropagation();
    action(key);
  });
  useEffect(() => {
    window.addEventListener("keydown", onKey, true);
    return () => window.removeEventListener("keydown", onKey, true);
  }, []);
}
