import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import { ArrowDown } from "lucide-react";
import { useRef, type MouseEvent, type ReactElement, type ReactNode } from "react";
import { useText } from "../i18n";
import { Button, IconButton } from "./Button";
import { Unanswered } from "./feedback";
import { useFollowing } from "./following";
import { Rows } from "./Rows";

interface Props {
  label: string;
  query: UseInfiniteQueryResult;
  rows: ReactElement[];
  /** What follows the rows. */
  children: ReactNode;
}

/** A conversation that follows its end until the reader scrolls away, and loads earlier pages on request. */
export function Feed({ label, query, rows, children }: Props): ReactNode {
  const t = useText();
  const scrollRef = useRef<HTMLDivElement>(null);
  const { isFollowing, follow, stay, handlers } = useFollowing(scrollRef);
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
      >
        <div className="feed-rows column" onClickCapture={holdPlace}>
          {query.hasNextPage && (
            <Button look="quiet" isPending={query.isFetchingNextPage} onPress={showEarlier}>
              {t.common.showEarlier}
            </Button>
          )}
          <Unanswered query={query} />
          <Rows scrollRef={scrollRef} growsUpward>
            {rows}
          </Rows>
          {children}
        </div>
      </div>
      {!isFollowing && <IconButton look="plain" label={t.common.toEnd} icon={ArrowDown} onPress={follow} />}
    </div>
  );
}
