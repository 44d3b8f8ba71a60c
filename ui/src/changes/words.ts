import { diffWordsWithSpace } from "diff";
import type { Token } from "./colouring";
import type { CodeLine, Line } from "./patch";

/** In characters and in words. Past these, two lines count as wholly different. */
const LONGEST_COMPARED = 2000;
const MOST_EDITS = 60;
/** Where less than this share of the longer line is kept, marks would be noise. */
const LEAST_KEPT = 0.3;

/** A line on each side: the same one if it is kept, or a removed one and what took its place. */
export interface Pair {
  left?: CodeLine;
  right?: CodeLine;
}

export type Aside = Exclude<Line, CodeLine>;
/** From and to, in a line's characters. */
export type Stretch = [number, number];

export const isCode = (line: Line): line is CodeLine => line.type !== "hunk" && line.type !== "unended";

/** The rows of a side-by-side diff. */
export function pairUp(lines: Line[]): (Pair | Aside)[] {
  const rows: (Pair | Aside)[] = [];
  let [waiting, taken]: [Pair[], number] = [[], 0];
  for (const line of lines) {
    if (line.type === "hunk" || line.type === "kept") [waiting, taken] = [[], 0];
    const partner = line.type === "added" ? waiting[taken] : undefined;
    if (!isCode(line)) rows.push(line);
    else if (partner) [partner.right, taken] = [line, taken + 1];
    else {
      const row = { left: line.type === "added" ? undefined : line, right: line.type === "removed" ? undefined : line };
      rows.push(row);
      if (line.type === "removed") waiting.push(row);
    }
  }
  return rows;
}

/** The words in which each changed line differs from its partner. */
export function changedWords(rows: (Pair | Aside)[]): Map<Line, Stretch[]> {
  const found = new Map<Line, Stretch[]>();
  for (const row of rows) {
    if ("type" in row || !row.left || !row.right || row.left === row.right) continue;
    const longest = Math.max(row.left.text.length, row.right.text.length);
    if (longest > LONGEST_COMPARED) continue;
    const parts = diffWordsWithSpace(row.left.text, row.right.text, { maxEditLength: MOST_EDITS }) ?? [];
    const kept = parts.reduce((sum, { added, removed, value }) => sum + (added || removed ? 0 : value.length), 0);
    if (kept < longest * LEAST_KEPT) continue;
    for (const [line, own, other] of [
      [row.left, "removed", "added"],
      [row.right, "added", "removed"],
    ] as const) {
      const stretches: Stretch[] = [];
      let at = 0;
      for (const part of parts.filter((one) => !one[other])) {
        const [last, end] = [stretches.at(-1), at + part.value.length];
        // Words with only a space between them read as one change.
        if (part[own] && last && line.text.slice(last[1], at).trim() === "") last[1] = end;
        else if (part[own]) stretches.push([at, end]);
        at = end;
      }
      found.set(line, stretches);
    }
  }
  return found;
}

/** Cuts coloured tokens where a changed stretch begins or ends. */
export function marked(tokens: Token[], stretches: Stretch[]): (Token & { isChanged: boolean })[] {
  let start = 0;
  return tokens.flatMap(({ text, className }) => {
    const [from, to] = [start, (start += text.length)];
    const cuts = [from, ...stretches.flat().filter((at) => at > from && at < to), to];
    return cuts.slice(1).map((end, place) => {
      const begin = cuts[place] ?? from;
      const isChanged = stretches.some(([first, last]) => first <= begin && end <= last);
      return { text: text.slice(begin - from, end - from), className, isChanged };
    });
  });
}
