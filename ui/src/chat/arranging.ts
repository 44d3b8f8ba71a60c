import { hasFailed, isCallOf, type Call, type Entry } from "../action/entries";
import type { Reply, Step } from "../api/generated";

/** A longer stretch of calls is folded, but for its end. */
const LONGEST_STRETCH = 6;
const LEFT_IN_SIGHT = 3;
/** The transcript shows what came of these. */
const POSTED = ["AskUser", "RouteForward", "CreateWorkItem"];
/** In characters. A step that is cut short keeps more of its end than this. */
const TAIL = 80;

export type Piece =
  | { type: "row"; key: string; entry: Entry }
  | { type: "plan" | "todos"; key: string; entry: Entry & Call }
  | { type: "folded"; key: string; entries: Entry[] };

/** What a VP was told stands in the transcript already. */
function isShown(entry: Entry): boolean {
  if (entry.type === "call") return !POSTED.includes(entry.call.name) || hasFailed(entry);
  return entry.type === "words" && entry.step.body.type === "reply";
}

/** How a reply's steps are laid out: its words, its plans and its latest checklist stand out from the calls. */
export function arrange(entries: Entry[]): Piece[] {
  const checklist = entries.findLast((entry) => isCallOf(entry, "TodoWrite"));
  const pieces: Piece[] = [];
  let stretch: Entry[] = [];
  const close = (): void => {
    const folded = stretch.length > LONGEST_STRETCH ? stretch.splice(0, stretch.length - LEFT_IN_SIGHT) : [];
    if (folded[0]) pieces.push({ type: "folded", key: `from ${folded[0].key}`, entries: folded });
    for (const entry of stretch) pieces.push({ type: "row", key: entry.key, entry });
    stretch = [];
  };
  for (const entry of entries.filter(isShown)) {
    if (entry !== checklist && isCallOf(entry, "TodoWrite")) continue;
    if (entry.type === "call" && (entry === checklist || isCallOf(entry, "StartPlan"))) {
      close();
      pieces.push({ type: entry === checklist ? "todos" : "plan", key: entry.key, entry });
    } else if (entry.type === "words" && entry.step.body.type === "reply" && entry.step.body.text) {
      close();
      pieces.push({ type: "row", key: entry.key, entry });
    } else stretch.push(entry);
  }
  close();
  return pieces;
}

/** What was being written when a reply was cut off. Its text has that, and no step does. */
export function unfinished({ state, text }: Reply, steps: Step[]): string {
  if (state.type !== "stopped" && state.type !== "interrupted" && state.type !== "failed") return "";
  let from = 0;
  for (const { body } of steps) {
    const tail = body.type === "reply" ? body.text.trim().slice(-TAIL) : "";
    const place = text.indexOf(tail, from);
    if (place < 0) return "";
    from = place + tail.length;
  }
  return text.slice(from).trim();
}
