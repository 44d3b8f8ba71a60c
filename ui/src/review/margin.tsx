import { useRef, type ReactNode } from "react";
import type { Margin } from "../changes/DiffView";
import type { CodeLine, Line } from "../changes/patch";
import { isCode } from "../changes/words";
import { CommentCard, wantFocus } from "./CommentCard";
import { editComment, editComments, rangeOf, reviews, wordsOf, type Comment } from "./comments";

const numberOf = (line: CodeLine, { before }: Comment): number | undefined => (before ? line.before : line.after);

/** The comments on one file's diff. Those whose last line has changed since are `adrift`, and show what they quote. */
export function useMargin(
  { item, action, path }: { item: string; action?: number; path: string },
  lines: Line[],
): { margin: Margin; adrift: ReactNode } {
  const own = reviews.use(item).comments.filter((comment) => comment.path === path && comment.action === action);
  const latest = useRef<string>(undefined);
  const homeOf = (comment: Comment): Line | undefined => {
    const end = comment.code.slice(comment.code.lastIndexOf("\n") + 1);
    const fits = (line: CodeLine): boolean => line.text.replace(/\r$/, "").endsWith(end);
    return lines.find((line) => isCode(line) && numberOf(line, comment) === comment.endLine && fits(line));
  };
  const homes = new Map(own.map((comment) => [comment, homeOf(comment)]));
  const cards = (line: Line | undefined): ReactNode =>
    own
      .filter((comment) => homes.get(comment) === line)
      .map((comment) => <CommentCard key={comment.id} item={item} comment={comment} isQuoting={!line} />);
  const margin: Margin = {
    onPick: (picked, isWidened) => {
      const open = own.find(({ id, typed }) => id === latest.current && typed !== null);
      const id = isWidened && open ? open.id : crypto.randomUUID();
      latest.current = id;
      wantFocus(id);
      if (id === open?.id) return editComment(item, id, rangeOf(picked));
      const begun = { id, path, action, ...rangeOf(picked), text: "", typed: "" };
      editComments(item, (all) => [...all.filter((one) => one.text !== "" || wordsOf(one) !== ""), begun]);
    },
    isMarked: (line) =>
      own.some((comment) => {
        const number = numberOf(line, comment) ?? 0;
        return homes.get(comment) !== undefined && number >= comment.line && number <= comment.endLine;
      }),
    below: cards,
  };
  return { margin, adrift: cards(undefined) };
}
