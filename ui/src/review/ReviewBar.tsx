import { useMutation } from "@tanstack/react-query";
import { MessageSquare } from "lucide-react";
import { useState, type ReactNode } from "react";
import { keepItem } from "../api/cache";
import { useCanChange } from "../api/change";
import { ask } from "../api/client";
import type { ItemView, ReviewComment } from "../api/generated";
import { once } from "../api/once";
import { Button } from "../components/Button";
import { explain, Note } from "../components/feedback";
import { GrowingText } from "../components/fields";
import { Sheet } from "../components/Sheet";
import { announce } from "../components/toast";
import { currentText, useText } from "../i18n";
import { goToItem } from "../shell/route";
import { CommentCard } from "./CommentCard";
import { editComments, reviews, wordsOf, type Comment } from "./comments";

const isWritten = (comment: Comment): boolean => wordsOf(comment) !== "";

async function send(item: string): Promise<void> {
  const draft = reviews.read(item);
  const sent = draft.comments.filter(isWritten);
  const comments = sent.map((comment): ReviewComment => {
    const { path, line, endLine, before, action, code } = comment;
    return { path, line, endLine, before, action, code, text: wordsOf(comment) };
  });
  const content = { item, comments, note: draft.note.trim() || undefined };
  const answer = await once(`${item}/review`, content, (requestId) =>
    ask("item", { type: "review", requestId, ...content }),
  );
  keepItem(answer);
  // What was written while it was on its way stays.
  if (reviews.read(item).note === draft.note) reviews.edit(item, { note: "" });
  editComments(item, (all) => all.filter((comment) => !sent.includes(comment)));
  announce(answer.id === item ? currentText().review.sent : currentText().review.followedUp);
  if (answer.id !== item) goToItem(answer.id);
}

/** The unsent comments on all of an item's diffs, and the way to send them. */
export function ReviewBar({ item, hasLines }: { item: ItemView; hasLines: boolean }): ReactNode {
  const t = useText();
  const count = reviews.use(item.id).comments.filter(isWritten).length;
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      {count > 0 ? (
        <div className="review-bar">
          <MessageSquare />
          <p className="clip">{t.review.unsent(count)}</p>
          <Button look="primary" onPress={() => setOpen(true)}>
            {t.review.finish}
          </Button>
        </div>
      ) : (
        hasLines && <p className="help">{t.review.how}</p>
      )}
      {isOpen && <ReviewSheet item={item} onClose={() => setOpen(false)} />}
    </>
  );
}

function ReviewSheet({ item, onClose }: { item: ItemView; onClose: () => void }): ReactNode {
  const t = useText();
  const { comments, note } = reviews.use(item.id);
  const canChange = useCanChange();
  const { mutate, isPending, error } = useMutation({ mutationFn: send, onSuccess: onClose });
  const isClosed = item.lane === "closed";
  const listed = comments.toSorted((one, other) => one.path.localeCompare(other.path) || one.line - other.line);
  return (
    <Sheet title={t.review.title} onClose={onClose}>
      <div className="sheet-body">
        <p className="soft">
          {isClosed ? (item.unapplied ? t.review.toUnapplied : t.review.toClosed) : t.review.toCoordinator}
        </p>
        {listed.map((comment) => (
          <CommentCard key={comment.id} item={item.id} comment={comment} isQuoting />
        ))}
        <div className="writing">
          <GrowingText
            className="review-note"
            rows={2}
            aria-label={t.review.note}
            placeholder={t.review.note}
            value={note}
            onChange={(event) => reviews.edit(item.id, { note: event.target.value })}
          />
        </div>
      </div>
      <div className="sheet-foot">
        {error && <Note tone="bad">{explain(t, error)}</Note>}
        <Button onPress={onClose}>{t.review.later}</Button>
        <Button
          look="primary"
          isPending={isPending}
          isDisabled={!canChange || !comments.some(isWritten)}
          onPress={() => mutate(item.id)}
        >
          {isClosed ? t.review.startFollowUp : t.review.send}
        </Button>
      </div>
    </Sheet>
  );
}
