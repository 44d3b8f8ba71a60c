import type { ItemView, Message } from "../api/generated";
import type { Text } from "../i18n";

/** An executor goes by the name of its Run's VP, as it does in the list of Actions. */
export function speakerOf(t: Text, item: ItemView, { from, action, at }: Message): string {
  const runs = from === "executor" ? item.actions.find(({ number }) => number === action)?.runs : undefined;
  return runs?.findLast(({ startedAt }) => Date.parse(startedAt) <= Date.parse(at))?.assignment.vp ?? t.speaker[from];
}
