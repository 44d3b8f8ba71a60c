import { create } from "zustand";
import type { ItemSummary, Step } from "./generated";

/** The latest tool call of each running Action, by item. Only what was watched is known. */
const useAll = create<Record<string, Record<number, string>>>(() => ({}));

export function useDoing(item: string, action: number): string | undefined {
  return useAll((all) => all[item]?.[action]);
}

export function keepDoing(item: string, action: number, { body }: Step): void {
  const call = body.type === "reply" ? body.calls.at(-1) : undefined;
  if (call) useAll.setState((all) => ({ [item]: { ...all[item], [action]: `${call.name} ${call.subject}` } }));
}

export function forgetEndedDoings({ id, underway }: ItemSummary): void {
  const { [id]: held, ...others } = useAll.getState();
  if (!held) return;
  const running = underway.filter(({ status }) => status === "running").map(({ number }) => String(number));
  const kept = Object.entries(held).filter(([action]) => running.includes(action));
  useAll.setState(kept.length > 0 ? { ...others, [id]: Object.fromEntries(kept) } : others, true);
}

export function forgetAllDoings(): void {
  useAll.setState({}, true);
}
