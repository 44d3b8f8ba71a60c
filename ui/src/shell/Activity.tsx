import { ChevronRight } from "lucide-react";
import { memo, useRef, type ReactNode } from "react";
import { Button as AriaButton } from "react-aria-components";
import { create } from "zustand";
import type { ItemSummary, Lane } from "../api/generated";
import { useConnection } from "../api/live";
import { useListing } from "../api/queries";
import { Ago } from "../components/Ago";
import { Button } from "../components/Button";
import { Fold } from "../components/Fold";
import { Rows } from "../components/Rows";
import { StatusIcon } from "../components/StatusIcon";
import { useText } from "../i18n";
import { closeOverlay } from "./overlay";
import { href, useRoute } from "./route";

const PAGE = 100;

/** By item. A row forgets its own state when it is scrolled out of the page. */
const useCollapsed = create<Partial<Record<string, boolean>>>(() => ({}));

export function useOpenItems(lane: Lane): ReturnType<typeof useListing> {
  return useListing({ lane, limit: PAGE });
}

/** The started items that are still open, with their unfinished Actions, whatever the board is showing. */
export function Activity(): ReactNode {
  const t = useText();
  const route = useRoute();
  const scrollRef = useRef<HTMLDivElement>(null);
  const lanes = [useOpenItems("needs_attention"), useOpenItems("in_progress")];
  const isStale = useConnection(({ state }) => state !== "live") || lanes.some((lane) => lane.isError);
  // An item that changes lanes is in both for a moment.
  const byAge = lanes.flatMap((lane) => lane.data?.items ?? []).toSorted((a, b) => a.version - b.version);
  const items = [...new Map(byAge.map((item) => [item.id, item])).values()]
    .filter(({ status }) => status !== "draft" && status !== "scheduled")
    .toSorted((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt));
  const unfinished = lanes.find((lane) => lane.hasNextPage);
  const isEmpty = items.length === 0 && !isStale && !unfinished && lanes.every((lane) => lane.isSuccess);
  const open = route.page === "item" ? route : undefined;
  return (
    <div className="activity" ref={scrollRef}>
      <Fold
        startsOpen
        summary={
          <>
            {t.sidebar.inProgress}
            {isStale && <span className="end tone-warning">{t.failure.outOfDate}</span>}
          </>
        }
      >
        <Rows isList scrollRef={scrollRef}>
          {items.map((item) => (
            <Branch
              key={item.id}
              item={item}
              isOpen={open?.id === item.id}
              pane={open?.id === item.id ? open.pane : undefined}
            />
          ))}
        </Rows>
        {isEmpty && <p className="help">{t.sidebar.empty}</p>}
        {unfinished && (
          <Button
            look="quiet"
            isPending={unfinished.isFetchingNextPage}
            onPress={() => void unfinished.fetchNextPage()}
          >
            {t.common.showMore}
          </Button>
        )}
      </Fold>
    </div>
  );
}

const Branch = memo(function Branch({
  item,
  isOpen,
  pane,
}: {
  item: ItemSummary;
  isOpen: boolean;
  pane?: number | string;
}): ReactNode {
  const t = useText();
  const { id, title, status, underway } = item;
  const isExpanded = useCollapsed((collapsed) => !collapsed[id]);
  return (
    <div className="tree">
      <div className="branch" data-current={isOpen || undefined}>
        <a href={href({ page: "item", id })} aria-current={isOpen ? "page" : undefined} onClick={closeOverlay}>
          <StatusIcon status={status} />
          <span className="clip" dir="auto" title={title.slice(0, 400)}>
            {title}
          </span>
        </a>
        {underway.length > 0 && (
          <AriaButton
            className="button square quiet"
            aria-label={t.sidebar.actionsOf(title)}
            aria-expanded={isExpanded}
            onPress={() => useCollapsed.setState({ [id]: isExpanded })}
          >
            <ChevronRight className="chevron" />
          </AriaButton>
        )}
      </div>
      {isExpanded && underway.length > 0 && (
        <ul className="twigs">
          {underway
            .toSorted((a, b) => b.number - a.number)
            .map((action) => (
              <li key={action.number}>
                <a
                  href={href({ page: "item", id, pane: action.number })}
                  aria-current={pane === action.number || undefined}
                  onClick={closeOverlay}
                >
                  <span className="clip" dir="auto">
                    {action.objective}
                  </span>
                  <span className="meta">
                    <span>{t.status[action.status]}</span>
                    {action.vp && <span className="clip">{action.vp}</span>}
                    <Ago at={action.createdAt} />
                  </span>
                </a>
              </li>
            ))}
        </ul>
      )}
    </div>
  );
});
