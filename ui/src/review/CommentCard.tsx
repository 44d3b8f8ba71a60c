import { Pencil, Trash2 } from "lucide-react";
import { useEffect, useRef, type KeyboardEvent, type ReactNode } from "react";
import { create } from "zustand";
import { Button, IconButton } from "../components/Button";
import { GrowingText, isUnshiftedEnter } from "../components/fields";
import { useText } from "../i18n";
import { editComment, wordsOf, type Comment } from "./comments";

const useWanted = create<{ id: string | null }>(() => ({ id: null }));

/** An editor that was left open takes no focus when it comes into view again. Only this gives it. */
export function wantFocus(id: string): void {
  useWanted.setState({ id });
}

interface Props {
  item: string;
  comment: Comment;
  /** It stands apart from its lines, so it names the file and shows them. */
  isQuoting: boolean;
}

export function CommentCard({ item, comment, isQuoting }: Props): ReactNode {
  const t = useText();
  const { id, path, line, endLine, before, code, text, typed } = comment;
  const card = useRef<HTMLDivElement>(null);
  const isWanted = useWanted((wanted) => wanted.id === id);
  useEffect(() => {
    // The same comment may be behind the dialog too.
    if (!isWanted || card.current?.closest("[inert], [aria-hidden=true]")) return;
    const target = card.current?.querySelector<HTMLElement>("textarea, button");
    target?.focus();
    if (target instanceof HTMLTextAreaElement) target.setSelectionRange(target.value.length, target.value.length);
    useWanted.setState({ id: null });
  }, [isWanted, typed]);

  const remove = (): void => {
    const around = card.current?.closest(".file-diff, .sheet");
    around?.querySelector<HTMLElement>(".diff-pick[tabindex='0'], .review-note")?.focus({ preventScroll: true });
    editComment(item, id);
  };
  const settle = (words: string): void => {
    if (words === "") return remove();
    editComment(item, id, { text: words, typed: null });
    wantFocus(id);
  };
  const reopen = (): void => {
    editComment(item, id, { typed: text });
    wantFocus(id);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const saves = isUnshiftedEnter(event);
    if (!saves && (event.key !== "Escape" || event.nativeEvent.isComposing)) return;
    event.preventDefault();
    event.stopPropagation();
    // Escape throws no words away: that takes Cancel.
    settle(wordsOf(comment) || (saves ? "" : text));
  };
  const where = t.review.lines(line, endLine, before);
  return (
    <div className="comment" role="group" aria-label={t.review.commentAt(path, where)} ref={card}>
      <div className="comment-head">
        <span className="clip">
          {isQuoting && <bdi className="code">{path}</bdi>} {where}
        </span>
        {typed === null && (
          <>
            <IconButton label={t.review.edit} icon={Pencil} onPress={reopen} />
            <IconButton label={t.review.delete} icon={Trash2} onPress={remove} />
          </>
        )}
      </div>
      {isQuoting && (
        <pre className="output" tabIndex={0}>
          {code}
        </pre>
      )}
      {typed === null ? (
        <p className="prose" dir="auto">
          {text}
        </p>
      ) : (
        <div className="writing">
          <GrowingText
            rows={1}
            aria-label={t.review.comment}
            placeholder={t.review.hint}
            value={typed}
            onChange={(event) => editComment(item, id, { typed: event.target.value })}
            onKeyDown={onKeyDown}
          />
          <div className="writing-tools buttons last">
            <Button look="quiet" onPress={() => settle(text)}>
              {t.common.cancel}
            </Button>
            <Button isDisabled={wordsOf(comment) === ""} onPress={() => settle(wordsOf(comment))}>
              {text === "" ? t.review.add : t.common.save}
            </Button>
          </div>
        </div>
      )}
    </div>
  );
}
