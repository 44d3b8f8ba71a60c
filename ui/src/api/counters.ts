import { create } from "zustand";
import type { Counters, ItemSummary } from "./generated";

/** By item and Action, or by Session and reply. The Agent stores none of this, so only what was watched is known. */
const useAll = create<Record<string, Record<number, Counters>>>(() => ({}));

export function useCounters(owner: string, number: number): Counters | undefined {
  return useAll((all) => all[owner]?.[number]);
}

export function keepCounters(owner: string, number: number, counters: Counters): void {
  useAll.setState((all) => ({ [owner]: { ...all[owner], [number]: counters } }));
}

export function forgetCounters(owner: string, isOver: (number: number) => boolean): void {
  const { [owner]: held = {}, ...others } = useAll.getState();
  const kept = Object.entries(held).filter(([number]) => !isOver(Number(number)));
  if (kept.length === Object.keys(held).length) return;
  useAll.setState(kept.length > 0 ? { ...others, [owner]: Object.fromEntries(kept) } : others, true);
}

export function forgetEndedCounters({ id, underway }: ItemSummary): void {
  forgetCounters(id, (action) => !underway.some(({ number, status }) => number === action && status === "running"));
}

export function forgetAllCounters(): void {
  useAll.setState({}, true);
}
