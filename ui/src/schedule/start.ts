import { useCallback, useSyncExternalStore } from "react";
import type { ItemSummary, Start, Way } from "../api/generated";

/** A timer stands still while the machine sleeps, so none is set for longer. */
const LONGEST_WAIT_MILLIS = 30_000;

/** The time that the item waits for. One that is held for another item is `scheduled` too, and has none. */
export function awaitedStart({ status, start }: ItemSummary): Start | null {
  return status === "scheduled" ? start : null;
}

/** Its time passed while it was paused, so it cannot be resumed. */
export function useIsOverdue(item: ItemSummary | undefined): boolean {
  const start = item && awaitedStart(item);
  const at = start?.paused ? Date.parse(start.at) : null;
  const watch = useCallback(
    (notify: () => void) => {
      let timer: ReturnType<typeof setTimeout> | undefined;
      const look = (): void => {
        if (at === null) return;
        if (at <= Date.now()) notify();
        else timer = setTimeout(look, Math.min(at - Date.now(), LONGEST_WAIT_MILLIS));
      };
      look();
      return () => clearTimeout(timer);
    },
    [at],
  );
  return useSyncExternalStore(watch, () => at !== null && at <= Date.now());
}

/** The Agent's ways out, less the one that it would refuse by now. */
export function useWays(item: ItemSummary | undefined): Way[] {
  const isOverdue = useIsOverdue(item);
  return (item?.need?.ways ?? []).filter(({ type }) => !(isOverdue && type === "resume"));
}
