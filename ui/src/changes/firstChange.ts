import { ask } from "../api/client";
import { readPatch, type CodeLine } from "./patch";

/** The line of a file at which an item first changed it. A file that is new, gone or not text has none. */
export async function firstChange(item: string, path: string): Promise<number | undefined> {
  const { patch } = await ask("diff", { type: "diff", item, path, patch: true });
  const lines = readPatch(patch, path).lines.filter((line): line is CodeLine => "text" in line && line.type !== "hunk");
  if (lines.every(({ type }) => type === "added")) return undefined;
  const first = lines.findIndex(({ type }) => type !== "kept");
  // A removed line is in the file no more, so its neighbour stands for it.
  const isThere = ({ after }: CodeLine): boolean => after !== undefined;
  return (lines.slice(first).find(isThere) ?? lines.findLast(isThere))?.after;
}
