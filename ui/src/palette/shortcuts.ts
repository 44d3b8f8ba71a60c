import { useEffect, useEffectEvent } from "react";

const IS_MAC = navigator.userAgent.includes("Mac");

export interface Shortcut {
  /** Pressed with Ctrl, or with Command on a Mac. Alone, a key might be typing. */
  key?: string;
  run: () => void;
}

export function nameOfKey(key: string): string {
  return `${IS_MAC ? "⌘" : "Ctrl "}${key.toUpperCase()}`;
}

/** Where the layout has no Latin letters, the key's place stands for it. */
function keyOf({ key, code }: KeyboardEvent): string {
  const isPlain = /^[ -~]$/.test(key) && !code.startsWith("Digit");
  return (isPlain ? key : code.replace(/^(Key|Digit)/, "")).toLowerCase();
}

export function useShortcuts(shortcuts: Shortcut[]): void {
  const hear = useEffectEvent((event: KeyboardEvent) => {
    if (!(IS_MAC ? event.metaKey : event.ctrlKey) || event.altKey || event.isComposing) return;
    const shortcut = shortcuts.find(({ key }) => key === keyOf(event));
    // What is half done in a dialog is not taken away by a slip of the finger.
    if (!shortcut || document.querySelector(".sheet:not(.palette)")) return;
    event.preventDefault();
    shortcut.run();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => hear(event);
    addEventListener("keydown", listener, true);
    return () => removeEventListener("keydown", listener, true);
  }, []);
}
