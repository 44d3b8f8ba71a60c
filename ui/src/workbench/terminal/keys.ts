import { IS_MAC, keyOf } from "../../palette/shortcuts";

const LETTERS = { c: "copy", v: "paste", f: "find", t: "open" } as const;
export type KeyCommand = (typeof LETTERS)[keyof typeof LETTERS] | "leave";

/** Ctrl with a letter belongs to the programs, so the terminal's own keys take Shift too. A Mac has Command. */
export function commandOf(event: KeyboardEvent): KeyCommand | undefined {
  if (event.altKey || event.isComposing) return undefined;
  if (event.key === "Escape") return event.shiftKey ? "leave" : undefined;
  if (!(IS_MAC ? event.metaKey : event.ctrlKey && event.shiftKey)) return undefined;
  return (LETTERS as Partial<Record<string, KeyCommand>>)[keyOf(event)];
}
