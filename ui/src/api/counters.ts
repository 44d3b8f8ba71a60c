import { create } from "zustand";
import type { Counters, ItemSummary } from "./generated";

/** By item and Action. The Agent stores none of this, so it is known only of Runs that the window has watched. */
const useAll = create<Record<string, Record<number, Counters>>>(() => ({}));

export function useCounters(item: string, action: number): Counters | undefined {
  return useAll((all) => all[item]?.[action]);
}

export function keepCounters(item: string, action: number, counters: Counters): void {
  useAll.setState((all) => ({ [item]: { ...all[item], [action]: counters } }));
}

export function forgetEndedCounters({ id, underway }: ItemSummary): void {
  const { [id]: held = {}, ...others } = useAll.getState();
  const runs = (action: number): boolean => underway.some((one) => one.number === action && one.status === "running");
  const kept = Object.entries(held).filter(([action]) => runs(Number(action)));
  if (kept.length === Object.keys(held).length) return;
  useAll.setState(kept.length > 0 ? { ...others, [id]: Object.fromEntries(kept) } : others, true);
}
