import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import type { Upload } from "../api/generated";
import { perAgent, scoped, type Agent } from "../api/selection";

export interface Drafts<Draft> {
  use: (key: string) => Draft;
  read: (key: string) => Draft;
  /** Those that have been edited. */
  all: () => Record<string, Draft>;
  edit: (key: string, edits: Partial<Draft>) => void;
  discard: (key: string) => void;
}

/**
 * What was typed and not sent, by key: the selected Agent's, or that `of` another. With a `name` it outlives the window,
 * but for its attachments, which are too large for the webview's storage.
 */
export function createDrafts<Draft extends object>(
  blank: Draft,
  name?: string,
): Drafts<Draft> & { of: (agent: Agent) => Drafts<Draft> } {
  const of = perAgent((agent) => draftsIn(blank, name && scoped(name, agent)));
  return {
    of,
    use: function useDraft(key) {
      return of().use(key);
    },
    read: (key) => of().read(key),
    all: () => of().all(),
    edit: (key, edits) => of().edit(key, edits),
    discard: (key) => of().discard(key),
  };
}

function draftsIn<Draft extends object>(blank: Draft, name?: string): Drafts<Draft> {
  type All = Record<string, Draft>;
  const storage = createJSONStorage<All>(() => localStorage, {
    replacer: (key, value) => (key === "attachments" ? [] : value),
  });
  // A draft from an earlier version may lack a field.
  const merge = (stored: unknown): All =>
    Object.fromEntries(Object.entries((stored ?? {}) as All).map(([key, draft]) => [key, { ...blank, ...draft }]));
  const useAll = name ? create<All>()(persist(() => ({}), { name, storage, merge })) : create<All>(() => ({}));
  const read = (key: string): Draft => useAll.getState()[key] ?? blank;
  return {
    use: function useDraft(key) {
      return useAll((all) => all[key] ?? blank);
    },
    read,
    all: useAll.getState,
    edit: (key, edits) => useAll.setState({ [key]: { ...read(key), ...edits } }),
    discard: (key) =>
      useAll.setState((all) => Object.fromEntries(Object.entries(all).filter(([one]) => one !== key)), true),
  };
}

/** A message that is being written. */
export interface Unsent {
  text: string;
  attachments: Upload[];
}

export const isSendable = ({ text, attachments }: Unsent): boolean => text.trim() !== "" || attachments.length > 0;

/** What was typed or attached while a message was on its way, if anything. */
export function addedSince(sent: Unsent, now: Unsent): Unsent | undefined {
  const text = now.text.startsWith(sent.text) ? now.text.slice(sent.text.length) : now.text;
  const attachments = now.attachments.filter((upload) => !sent.attachments.includes(upload));
  return text || attachments.length > 0 ? { text, attachments } : undefined;
}

/** What was typed already stays in front. */
export function appended(text: string, more: string): string {
  return [text.trimEnd(), more].filter(Boolean).join("\n\n");
}
