import { common, createLowlight } from "lowlight";
import type { CodeLine, Line } from "./patch";

const lowlight = createLowlight(common);

/** Past this many characters, colouring would hold the window up. */
const LONGEST_HUNK = 60_000;

export interface Token {
  text: string;
  className?: string;
}

type Node = ReturnType<typeof lowlight.highlight>["children"][number];

function tokensOf(node: Node, outer?: string): Token[] {
  if (node.type === "text") return [{ text: node.value, className: outer }];
  if (node.type !== "element") return [];
  const own = node.properties.className;
  return node.children.flatMap((child) => tokensOf(child, Array.isArray(own) ? own.join(" ") : outer));
}

function linesOf(language: string, code: string): Token[][] {
  const lines: Token[][] = [[]];
  for (const { text, className } of lowlight.highlight(language, code).children.flatMap((node) => tokensOf(node))) {
    for (const [place, part] of text.split("\n").entries()) {
      if (place > 0) lines.push([]);
      if (part) lines.at(-1)?.push({ text: part, className });
    }
  }
  return lines;
}

/** Each side of a hunk is read whole, since a comment or a string may span lines. A line that is left out stays plain. */
export function colour(lines: Line[], path: string): Map<Line, Token[]> {
  const coloured = new Map<Line, Token[]>();
  const language = path.split(/[./]/).at(-1)?.toLowerCase() ?? "";
  if (!lowlight.registered(language)) return coloured;
  const hunks: CodeLine[][] = [];
  for (const line of lines) {
    if (line.type === "hunk") hunks.push([]);
    else if (line.type !== "unended") hunks.at(-1)?.push(line);
  }
  for (const hunk of hunks) {
    for (const other of ["added", "removed"]) {
      const side = hunk.filter(({ type }) => type !== other);
      const code = side.map(({ text }) => text).join("\n");
      if (code.length > LONGEST_HUNK) continue;
      const tokens = linesOf(language, code);
      side.forEach((line, place) => coloured.set(line, tokens[place] ?? []));
    }
  }
  return coloured;
}
