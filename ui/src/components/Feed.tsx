import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import { ArrowDown } from "lucide-react";
import { useEffect, useEffectEvent, useRef, type MouseEvent, type ReactElement, type ReactNode } from "react";
import type { VirtualizerHandle } from "virtua";
import { useText } from "../i18n";
import { Button, IconButton } from "./Button";
import { Unanswered } from "./feedback";
import { useFollowing } from "./following";
import { Rows } from "./Rows";

/** Where a reader is: the key of the row at the top, and how many of its pixels are above that. */
export interface Place {
  row: string;
  offset: number;
}

interface Props {
  label: string;
  query: UseInfiniteQueryResult;
  rows: ReactElement[];
  /** Where it opens, if not at its end. */
  start?: Place;
  /** The reader has moved. At the end there is no place. */
  onMove?: (place: Place | undefined) => void;
  /** Given while there are later rows than those loaded. It leads to the true end. */
  onLatest?: () => void;
  /** What follows the rows. */
  children: ReactNode;
}

/** A conversation that follows its end until the reader scrolls away, and loads earlier pages on request. */
export function Feed({ label, query, rows, start, onMove, onLatest, children }: Props): ReactNode {
  const t = useText();
  const scrollRef = useRef<HTMLDivElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const first = rows.findIndex(({ key }) => key === start?.row);
  const hasEnd = !onLatest && !(start && query.isPending);
  const { isFollowing, follow, stay, handlers } = useFollowing(scrollRef, !start, hasEnd);
  const isPlaced = useRef(false);
  useEffect(() => {
    if (first < 0 || isPlaced.current) return;
    const frame = requestAnimationFrame(() => {
      isPlaced.current = true;
      list.current?.scrollToIndex(first, { offset: start?.offset });
    });
    return () => cancelAnimationFrame(frame);
  }, [first, start]);
  const tellPlace = (): void => {
    if (isFollowing) return onMove?.(undefined);
    if (!onMove || !list.current || !scrollRef.current?.clientHeight || (start && !isPlaced.current)) return;
    const top = scrollRef.current.scrollTop;
    const index = list.current.findItemIndex(top);
    const row = rows[index]?.key;
    if (row) onMove({ row, offset: top - list.current.getItemOffset(index) });
  };
  const onFollowing = useEffectEvent(tellPlace);
  useEffect(() => void onFollowing(), [isFollowing]);
  const showEarlier = (): void => {
    stay();
    void query.fetchNextPage();
  };
  // A record that is opened to be read must not be pushed out of sight.
  const holdPlace = ({ target }: MouseEvent): void => {
    if ((target as Element).closest("[aria-expanded=false]")) stay();
  };
  return (
    <div className="feed">
      <div
        className="feed-scroll"
        ref={scrollRef}
        role="log"
        aria-label={label}
        aria-live="off"
        tabIndex={0}
        {...handlers}
        onScrollCapture={tellPlace}
      >
        <div className="feed-rows column" onClickCapture={holdPlace}>
          {query.hasNextPage && (
            <Button look="quiet" isPending={query.isFetchingNextPage} onPress={showEarlier}>
              {t.common.showEarlier}
            </Button>
          )}
          <Unanswered query={query} />
          <Rows ref={list} scrollRef={scrollRef} growsUpward>
            {rows}
          </Rows>
          {children}
        </div>
      </div>
      {!isFollowing && <IconButton look="plain" label={t.common.toEnd} icon={ArrowDown} onPress={onLatest ?? follow} />}
    </div>
  );
}
