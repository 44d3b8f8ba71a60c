import { create } from "zustand";
import type { ItemSummary } from "./generated";

/** A reply that a model is still writing. */
export interface Stream {
  text: string;
  reasoning: string;
  retrying: string | null;
}

type Key = `${string}/${number}`;

const SILENT: Stream = { text: "", reasoning: "", retrying: null };
const useStreams = create<Record<Key, Stream>>(() => ({}));

/** A reply is parsed again whenever it is shown, which at every token would leave no time for frames. */
const SHOWN_EVERY_MILLIS = 100;
/** The streams that have grown since they were last shown. */
const ahead = new Map<Key, Stream>();

function showAll(): void {
  useStreams.setState(Object.fromEntries(ahead));
  ahead.clear();
}

/** An item and its Action, or a Session and its reply. The Coordinator has the number 0, which no Action has. */
const keyOf = (owner: string, number: number | null): Key => `${owner}/${number ?? 0}`;

export function useStream(owner: string, number: number | null): Stream | undefined {
  return useStreams((streams) => streams[keyOf(owner, number)]);
}

export function streamNow(owner: string, number: number | null): Stream {
  const key = keyOf(owner, number);
  return ahead.get(key) ?? useStreams.getState()[key] ?? SILENT;
}

export function restartStream(owner: string, number: number | null, retrying: string | null): void {
  ahead.delete(keyOf(owner, number));
  useStreams.setState({ [keyOf(owner, number)]: { ...SILENT, retrying } });
}

export function extendStream(owner: string, number: number | null, part: "text" | "reasoning", more: string): void {
  const stream = streamNow(owner, number);
  if (ahead.size === 0) setTimeout(showAll, SHOWN_EVERY_MILLIS);
  ahead.set(keyOf(owner, number), { ...stream, [part]: stream[part] + more });
}

function drop(isOver: (key: string) => boolean): void {
  for (const key of ahead.keys()) if (isOver(key)) ahead.delete(key);
  const all = Object.entries(useStreams.getState());
  const kept = all.filter(([key]) => !isOver(key));
  if (kept.length < all.length) useStreams.setState(Object.fromEntries(kept), true);
}

export function endStream(owner: string, number: number): void {
  drop((key) => key === keyOf(owner, number));
}

export function endIdleStreams(item: ItemSummary): void {
  const live: string[] = item.underway
    .filter(({ status }) => status === "running")
    .map(({ number }) => keyOf(item.id, number));
  if (item.occupation === "deciding") live.push(keyOf(item.id, null));
  drop((key) => key.startsWith(`${item.id}/`) && !live.includes(key));
}

export function endAllStreams(): void {
  drop(() => true);
}
