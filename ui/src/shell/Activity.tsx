import { ChevronRight } from "lucide-react";
import { memo, useState, type ReactNode } from "react";
import { Button as AriaButton } from "react-aria-components";
import type { ItemSummary } from "../api/generated";
import { useConnection } from "../api/live";
import { useListing } from "../api/queries";
import { Ago } from "../components/Ago";
import { Button } from "../components/Button";
import { Fold } from "../components/Fold";
import { StatusIcon } from "../components/StatusIcon";
import { useText } from "../i18n";
import { closeOverlay } from "./overlay";
import { href, useRoute } from "./route";

const PAGE = 100;

/** The started items that are still open, with their unfinished Actions, whatever the board is showing. */
export function Activity(): ReactNode {
  const t = useText();
  const route = useRoute();
  const lanes = [
    useListing({ lane: "needs_attention", limit: PAGE }),
    useListing({ lane: "in_progress", limit: PAGE }),
  ];
  const isStale = useConnection(({ state }) => state !== "live") || lanes.some((lane) => lane.isError);
  // An item that changes lanes is in both for a moment.
  const byAge = lanes.flatMap((lane) => lane.data?.items ?? []).toSorted((a, b) => a.version - b.version);
  const items = [...new Map(byAge.map((item) => [item.id, item])).values()]
    .filter(({ status }) => status !== "draft" && status !== "scheduled")
    .toSorted((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt));
  const unfinished = lanes.find((lane) => lane.hasNextPage);
  const open = route.page === "item" ? route : undefined;
  return (
    <div className="activity">
      <Fold
        startsOpen
        summary={
          <>
            {t.sidebar.inProgress}
            {isStale && <span className="end tone-warning">{t.failure.outOfDate}</span>}
          </>
        }
      >
        <ul>
          {items.map((item) => (
            <Branch
              key={item.id}
              item={item}
              isOpen={open?.id === item.id}
              pane={open?.id === item.id ? open.pane : undefined}
            />
          ))}
        </ul>
        {items.length === 0 && !isStale && <p className="help">{t.sidebar.empty}</p>}
        {unfinished && (
          <Button look="quiet" onPress={() => void unfinished.fetchNextPage()}>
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
  const [isExpanded, setExpanded] = useState(true);
  const { id, title, status, underway } = item;
  return (
    <li>
      <div className="branch" data-current={isOpen || undefined}>
        <a href={href({ page: "item", id })} aria-current={isOpen ? "page" : undefined} onClick={closeOverlay}>
          <StatusIcon status={status} />
          <span className="clip" dir="auto">
            {title}
          </span>
        </a>
        {underway.length > 0 && (
          <AriaButton
            className="button square quiet"
            aria-label={t.sidebar.actionsOf(title)}
            aria-expanded={isExpanded}
            onPress={() => setExpanded(!isExpanded)}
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
    </li>
  );
});
