import type { ItemView } from "../api/generated";
import { needsOf } from "./need";

/** The Action that waits for an answer, if nobody else does. */
export function soleAsker(item: ItemView): number | null {
  if (needsOf(item).some(({ cause }) => cause.type === "question" && cause.action === null)) return null;
  const [first, second] = item.actions.filter(
    ({ eligible, status, question }) => eligible && status === "waiting" && question,
  );
  return first && !second ? first.number : null;
}
