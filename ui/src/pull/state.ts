import type { Awaiting, ItemView, PullView, Target } from "../api/generated";
import type { Text } from "../i18n";

export type ForgeTarget = Extract<Target, "pull_request" | "merge">;

export function isOnForge(target: string | null | undefined): target is ForgeTarget {
  return target === "pull_request" || target === "merge";
}

/** The open pull request with which a follow-up of this item goes on. */
export interface Continued {
  target: Target;
  number: number;
}

export function continuedBy(item: ItemView | undefined): Continued | undefined {
  const pull = item?.pull;
  if (item && pull?.state === "open" && pull.number !== null)
    return { target: item.delivery.target, number: pull.number };
}

export const isDropped = ({ worktree }: ItemView): boolean => worktree?.fate.type === "dropped";

/** Undoing would then change only the worktree, and leave the pull request as it is. */
export const isPushed = ({ delivery }: ItemView): boolean =>
  isOnForge(delivery.target) && Boolean(delivery.pull?.commit);

/** Only what needs a person has any. */
export function adviceOn(t: Text, awaiting: Awaiting): string | undefined {
  const advice: Partial<Record<Awaiting, string>> = t.pull.advice;
  return advice[awaiting];
}

export function objectionTo(t: Text, pull: PullView | null | undefined): string | undefined {
  return pull?.objectors.length ? t.pull.objection(t.format.list(pull.objectors)) : undefined;
}

/** How far a delivery through a forge has come. */
export function outcomeOf(t: Text, { delivery: { pull, state }, lane }: ItemView): string {
  if (pull?.report) return t.pull.delivery[pull.report.state](pull.report.number);
  return state === "delivered" ? t.pull.noneOpened : lane === "closed" ? t.pull.neverOpened : t.pull.unopened;
}
