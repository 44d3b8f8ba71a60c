import { ChevronRight } from "lucide-react";
import { memo, useRef, type ReactNode } from "react";
import { Button as AriaButton } from "react-aria-components";
import { create } from "zustand";
import type { ItemSummary, Status } from "../api/generated";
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

const PAGE = 50;
const STARTED: Status[] = ["ready", "running", "waiting", "needs_attention"];

/** By item. A row forgets its own state when it is scrolled out of the page. */
const useCollapsed = create<Partial<Record<string, boolean>>>(() => ({}));

/** The started items that are still open, with their unfinished Actions, whatever the board is showing. */
export function Activity(): ReactNode {
  const t = useText();
  const route = useRoute();
  const scrollRef = useRef<HTMLDivElement>(null);
  const query = useListing({ statuses: STARTED, limit: PAGE });
  const isStale = useConnection(({ state }) => state !== "live") || query.isError;
  const items = query.data?.items ?? [];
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
        <Rows isList usualHeight={76} scrollRef={scrollRef}>
          {items.map((item) => (
            <Branch
              key={item.id}
              item={item}
              isOpen={open?.id === item.id}
              pane={open?.id === item.id ? open.pane : undefined}
            />
          ))}
        </Rows>
        {query.data?.total === 0 && !isStale && <p className="help">{t.sidebar.empty}</p>}
        {query.hasNextPage && (
          <Button look="quiet" isPending={query.isFetchingNextPage} onPress={() => void query.fetchNextPage()}>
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
