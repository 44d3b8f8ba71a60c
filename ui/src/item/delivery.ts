import type { ItemSummary, ItemView } from "../api/generated";
import type { Text } from "../i18n";

/** Its work is over, and lies in its worktree. */
export function awaitsApply({ unapplied, lane }: ItemSummary): boolean {
  return unapplied && lane === "closed";
}

export function targetOf(t: Text, { delivery: { target, custom } }: ItemView): string {
  return custom === null ? t.target[target] : `${t.target[target]} · ${custom}`;
}

/** Files count as delivered only while they are in the user's folder. */
export function deliveryOf(t: Text, item: ItemView): string {
  const { state, target } = item.delivery;
  const { canUndo, canRedo } = item.footprint;
  const doubt = item.unapplied ? "unapplied" : canRedo ? (canUndo ? "partlyUndone" : "undone") : null;
  const shown = state === "delivered" && target !== "response" ? (doubt ?? state) : state;
  return `${targetOf(t, item)} · ${t.item.deliveryState[shown]}`;
}
