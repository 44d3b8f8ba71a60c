import type { ReviewComment } from "../api/generated";
import type { Picked } from "../changes/picking";
import { createDrafts } from "../components/drafts";

/** The Agent quotes no more, and the webview's storage is small. */
const LONGEST_CODE = 8000;

export interface Comment extends Required<Pick<ReviewComment, "path" | "line" | "endLine" | "before" | "code">> {
  id: string;
  action?: number;
  text: string;
  /** What its editor holds, while that is open. */
  typed: string | null;
}

/** By item. What is being typed is kept too. */
export const reviews = createDrafts<{ comments: Comment[]; note: string }>({ comments: [], note: "" }, "reviews");

export const wordsOf = ({ typed, text }: Comment): string => (typed ?? text).trim();

export function editComments(item: string, edit: (comments: Comment[]) => Comment[]): void {
  const { comments, note } = reviews.read(item);
  const edited = edit(comments);
  if (edited.length === 0 && note === "") reviews.discard(item);
  else reviews.edit(item, { comments: edited });
}

/** With no `edits`, it is deleted. */
export function editComment(item: string, id: string, edits?: Partial<Comment>): void {
  editComments(item, (all) => all.flatMap((one) => (one.id !== id ? [one] : edits ? [{ ...one, ...edits }] : [])));
}

export function rangeOf({ isBefore, lines }: Picked): Pick<Comment, "line" | "endLine" | "before" | "code"> {
  const numbers = lines.map((line) => (isBefore ? line.before : line.after) ?? 0);
  const quoted = lines.map(({ text }, place) => {
    const hasGap = place > 0 && numbers[place] !== (numbers[place - 1] ?? 0) + 1;
    return (hasGap ? "…\n" : "") + text.replace(/\r$/, "");
  });
  const whole = quoted.join("\n");
  const half = LONGEST_CODE / 2;
  const code = whole.length > LONGEST_CODE ? `${whole.slice(0, half)}\n…\n${whole.slice(-half)}` : whole;
  // A cut may fall inside an emoji, and half of one cannot be sent.
  return {
    line: numbers[0] ?? 0,
    endLine: numbers.at(-1) ?? 0,
    before: isBefore,
    code: code.replace(/\p{Surrogate}/gu, ""),
  };
}
