import type { ItemSummary, ItemView } from "../api/generated";
import type { Text } from "../i18n";
import { isOnForge, outcomeOf } from "../pull/state";

/** Its work is over, and lies in its worktree. One that changed nothing there has nothing to apply. */
export function awaitsApply({ unapplied, onlyCopy, lane }: ItemSummary): boolean {
  return unapplied && onlyCopy && lane === "closed";
}

export function undoneOf({ undone, footprint }: ItemView): "undone" | "partlyUndone" | null {
  return undone ? "undone" : footprint.canRedo ? "partlyUndone" : null;
}

/** Files count as delivered only while they are in the user's folder. */
export function deliveryOf(t: Text, item: ItemView): string {
  const { state, target, custom } = item.delivery;
  const doubt = awaitsApply(item) ? "unapplied" : undoneOf(item);
  const shown = state === "delivered" && target !== "response" ? (doubt ?? state) : state;
  const outcome = isOnForge(target) ? outcomeOf(t, item) : t.item.deliveryState[shown];
  return [t.target[target], custom, outcome].filter(Boolean).join(" · ");
}
