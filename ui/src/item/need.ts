import type { ItemView, Need, Paths } from "../api/generated";
import type { Text } from "../i18n";
import { adviceOn } from "../pull/state";
import { splitQuestion } from "./options";

function conflictIn(t: Text, { named, count }: Paths): string {
  const more = count > named.length ? [t.changes.andMore(t.format.number(count - named.length))] : [];
  return t.need.conflictIn([...named, ...more].join(", "));
}

/** All that the user is needed for. An older Agent names only the first. */
export function needsOf({ need, needs }: ItemView): Need[] {
  return need ? [need, ...needs.slice(1)] : [];
}

/** The Action that is held up, if it is one. */
export function actionOf({ cause }: Need): number | null {
  return "action" in cause ? cause.action : null;
}

/** A headline in the user's language, and the Agent's own words where they say more. */
export function wordsOf(t: Text, { cause, text }: Need): { headline: string; detail?: string } {
  switch (cause.type) {
    case "draft":
    case "stopped":
    case "delivery":
      return { headline: t.need[cause.type] };
    case "proposal":
      return { headline: t.proposal.headline };
    case "paused":
      return { headline: t.start.headline.paused };
    case "budget":
      if (cause.lifted && cause.reason !== "run_requests") return { headline: t.need.lifted };
      return { headline: t.need.budget[cause.reason], detail: text };
    case "fault":
      return { headline: t.need.fault[cause.kind], detail: text };
    case "question":
      return {
        headline: cause.action === null ? t.need.question : t.need.actionQuestion(cause.action),
        // In a line or two, its options would run together.
        detail: splitQuestion(text).question,
      };
    case "uncertain":
      return { headline: t.need.uncertain, detail: cause.command };
    case "conflict":
      return { headline: t.need.conflict, detail: cause.paths.count > 0 ? conflictIn(t, cause.paths) : text };
    case "pull":
      return { headline: t.pull.awaiting[cause.awaiting], detail: adviceOn(t, cause.awaiting) };
    case "idle":
      return { headline: t.need.idle, detail: text };
  }
}
