import { useEffect, useEffectEvent } from "react";

export const IS_MAC = navigator.userAgent.includes("Mac");

export interface Shortcut {
  /** Pressed with Ctrl, or with Command on a Mac. Alone, a key might be typing. */
  key?: string;
  run: () => void;
}

export function nameOfKey(key: string): string {
  return `${IS_MAC ? "⌘" : "Ctrl "}${key.toUpperCase()}`;
}

/** Where the layout has no Latin letters, the key's place stands for it. */
export function keyOf({ key, code }: KeyboardEvent): string {
  const isPlain = /^[ -~]$/.test(key) && !code.startsWith("Digit");
  return (isPlain ? key : code.replace(/^(Key|Digit)/, "")).toLowerCase();
}

/** A terminal's programs get every key with Ctrl, so there the window's letters take Shift too. F and T are its own. */
function isKept(event: KeyboardEvent): boolean {
  if (!(event.target instanceof Element && event.target.closest("[data-keeps-keys]"))) return false;
  return ["f", "t"].includes(keyOf(event)) || !(IS_MAC || (event.shiftKey && /^[a-z]$/.test(keyOf(event))));
}

export function useShortcuts(shortcuts: Shortcut[]): void {
  const hear = useEffectEvent((event: KeyboardEvent) => {
    if (!(IS_MAC ? event.metaKey : event.ctrlKey) || event.altKey || event.isComposing || isKept(event)) return;
    const shortcut = shortcuts.find(({ key }) => key === keyOf(event));
    // What is half done in a dialog is not taken away by a slip of the finger.
    if (!shortcut || document.querySelector(".sheet:not(.palette)")) return;
    // A part of the window may have a use of its own for the key, as an editor has for F.
    if (event.target instanceof Element && event.target.closest(`[data-own-keys~="${shortcut.key}"]`)) return;
    event.preventDefault();
    shortcut.run();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => hear(event);
    addEventListener("keydown", listener, true);
    return () => removeEventListener("keydown", listener, true);
  }, []);
}
