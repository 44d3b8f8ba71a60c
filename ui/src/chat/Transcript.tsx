import { useState, type ReactNode } from "react";
import type { Post, SessionView } from "../api/generated";
import { isAmongLatest, usePosts } from "../api/posts";
import { Button } from "../components/Button";
import { Feed, type Place } from "../components/Feed";
import { useText } from "../i18n";
import { PostRow } from "./PostRow";
import { newlyWarned } from "./replies";

/** Where the reader was in each Session that was not left at its end. */
export const places = new Map<string, Place>();

interface Props {
  session: SessionView;
  /** Each VP's latest reply. */
  latest: Post[];
  asker: string | undefined;
  /** Where it opens, if not at its end. To go elsewhere it is given a new key. */
  start: Place | undefined;
  marked: number | undefined;
  /** With no message, to the end. */
  onJump: (message?: number) => void;
}

export function Transcript({
  session: { id, title, messages },
  latest,
  asker,
  start,
  marked,
  onJump,
}: Props): ReactNode {
  const t = useText();
  const [around] = useState(() => {
    const number = Number(start?.row);
    return start && !isAmongLatest(id, messages, number) ? number : undefined;
  });
  const query = usePosts(id, around);
  const posts = query.data ?? [];
  const hasLater = around !== undefined && (posts.at(-1)?.number ?? messages) < messages;
  const warned = newlyWarned(posts);
  const rows = posts.map((post) => {
    const isLast = latest.some(({ number }) => number === post.number);
    return (
      <PostRow
        key={post.number}
        session={id}
        title={title ?? ""}
        post={post}
        isMarked={post.number === marked}
        isLast={isLast}
        isAsker={isLast && post.body.type === "reply" && post.body.vp === asker}
        hasWarnings={warned.has(post.number)}
        onJump={onJump}
      />
    );
  });
  return (
    <Feed
      label={t.talk.label}
      query={query}
      rows={rows}
      start={start}
      onMove={(place) => void (place ? places.set(id, place) : places.delete(id))}
      onLatest={hasLater ? () => onJump() : undefined}
    >
      {query.data?.length === 0 && <p className="empty">{t.chat.empty}</p>}
      {hasLater && (
        <Button look="quiet" isPending={query.isFetchingPreviousPage} onPress={() => void query.fetchPreviousPage()}>
          {t.chat.showLater}
        </Button>
      )}
    </Feed>
  );
}
