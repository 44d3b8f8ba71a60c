import parse from "parse-diff";

export interface CodeLine {
  type: "added" | "removed" | "kept";
  text: string;
  /** Its number on each side that has it. */
  before?: number;
  after?: number;
}

export type Line =
  | { type: "hunk"; text: string }
  /** The line before it has no line end. */
  | { type: "unended" }
  | CodeLine;

export interface FilePatch {
  lines: Line[];
  /** Why its content is not shown. */
  hidden: "binary" | "leftOut" | null;
  /** As Git writes it, where it changed. */
  mode: { before: string; after: string } | null;
}

function lineOf(change: parse.Change): Line {
  if (change.content.startsWith("\\")) return { type: "unended" };
  const text = change.content.slice(1);
  if (change.type === "normal") return { type: "kept", text, before: change.ln1, after: change.ln2 };
  return change.type === "add"
    ? { type: "added", text, after: change.ln }
    : { type: "removed", text, before: change.ln };
}

/** Reads the patch of one file. Where a folder took the file's place, the Agent sends what is in that too. */
export function readPatch(patch: string, path: string): FilePatch {
  // A line of content always follows a sign, so none can pass for these. With the `m` flag one could, after a lone CR.
  const sections = patch.split(/\n(?=diff --git )/);
  const own = sections.filter((section) => !section.startsWith(`diff --git a/${path}/`)).join("\n");
  if (/\nNot shown: /.test(own)) return { lines: [], hidden: "leftOut", mode: null };
  const [, before, after] = /\nold mode (\d+)\nnew mode (\d+)/.exec(own) ?? [];
  const mode = before && after ? { before, after } : null;
  if (/\n(GIT binary patch|Binary files )/.test(own)) return { lines: [], hidden: "binary", mode };
  const lines = parse(own.replace(/\n$/, ""))
    .flatMap(({ chunks }) => chunks)
    .flatMap(({ content, changes }): Line[] => [{ type: "hunk", text: content }, ...changes.map(lineOf)]);
  return { lines, hidden: null, mode };
}
