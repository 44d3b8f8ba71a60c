import { ChevronRight } from "lucide-react";
import { memo, useLayoutEffect, useRef, type ReactElement, type ReactNode, type RefObject } from "react";
import { Button as AriaButton } from "react-aria-components";
import { create } from "zustand";
import { Dot, idOf, nameOf, Needs, stateOf } from "../agents/parts";
import { useAgents, useIsLive } from "../api/agents";
import type { Filter } from "../api/cache";
import type { AgentRow } from "../api/client";
import type { ItemSummary } from "../api/generated";
import { useListing } from "../api/queries";
import { scoped, selected, type Agent } from "../api/selection";
import { Ago } from "../components/Ago";
import { Button } from "../components/Button";
import { Fold } from "../components/Fold";
import { Rows } from "../components/Rows";
import { StatusIcon } from "../components/StatusIcon";
import { WithCode } from "../components/WithCode";
import { useText } from "../i18n";
import { closeOverlay } from "./overlay";
import { href, useRoute } from "./route";

export const STARTED: Filter = { statuses: ["ready", "running", "waiting", "needs_attention"], limit: 50 };

/** By item or Agent. A row forgets its own state when it is scrolled out of the page, and all do at a switch. */
const useCollapsed = create<Partial<Record<string, boolean>>>(() => ({}));
/** So that a row of another Agent is still under the pointer once it was clicked. */
const useScrolled = create(() => ({ top: 0 }));

/** The started items that are still open, with their unfinished Actions, on every Agent and whatever the board shows. */
export function Activity(): ReactNode {
  const rows = useAgents((agents) => agents.rows);
  const scrollRef = useRef<HTMLDivElement>(null);
  const isGrouped = rows.length > 1;
  useLayoutEffect(() => {
    if (isGrouped && scrollRef.current) scrollRef.current.scrollTop = useScrolled.getState().top;
  }, [isGrouped]);
  return (
    <div
      className="activity"
      ref={scrollRef}
      onScroll={({ currentTarget }) => useScrolled.setState({ top: currentTarget.scrollTop })}
    >
      {isGrouped ? rows.map((row) => <Group key={idOf(row.name)} row={row} />) : <Only scrollRef={scrollRef} />}
    </div>
  );
}

interface Started {
  query: ReturnType<typeof useListing>;
  isStale: boolean;
  /** Each with its item's id as its key. */
  branches: ReactElement[];
}

function useStarted(agent: Agent): Started {
  const route = useRoute();
  const query = useListing(STARTED, agent);
  const open = route.page === "item" && agent === selected() ? route : undefined;
  const branches = (query.data?.items ?? []).map((item) => (
    <Branch
      key={item.id}
      agent={agent}
      item={item}
      isOpen={open?.id === item.id}
      pane={open?.id === item.id ? open.pane : undefined}
    />
  ));
  return { query, isStale: !useIsLive(agent) || query.isError, branches };
}

function Only({ scrollRef }: { scrollRef: RefObject<HTMLDivElement | null> }): ReactNode {
  const t = useText();
  const started = useStarted(selected());
  const summary = (
    <>
      {t.sidebar.inProgress}
      {started.isStale && <span className="end tone-warning">{t.failure.outOfDate}</span>}
    </>
  );
  return (
    <Fold startsOpen summary={summary}>
      <Rows isList usualHeight={76} scrollRef={scrollRef}>
        {started.branches}
      </Rows>
      <End {...started} />
    </Fold>
  );
}

/** Several lists share one scroller, so each is drawn whole, a page at a time. */
function Group({ row }: { row: AgentRow }): ReactNode {
  const t = useText();
  const started = useStarted(row.name);
  const key = scoped("", row.name);
  const isStale = started.isStale && started.query.data !== undefined;
  const summary = (
    <>
      <Dot row={row} />
      <span className="clip">{nameOf(t, row.name)}</span>{" "}
      {row.state !== "online" && <span className="help agent-state">{stateOf(t, row)}</span>}
      <Needs agent={row.name} />
    </>
  );
  return (
    <div
      className="agent-group"
      role="group"
      aria-label={nameOf(t, row.name)}
      data-selected={row.name === selected() || undefined}
      data-stale={isStale || undefined}
    >
      <Fold
        summary={summary}
        startsOpen={!useCollapsed.getState()[key]}
        onToggle={(isOpen) => useCollapsed.setState({ [key]: !isOpen })}
      >
        {isStale && <p className="help tone-warning">{t.failure.outOfDate}</p>}
        <ul>
          {started.branches.map((branch) => (
            <li key={branch.key}>{branch}</li>
          ))}
        </ul>
        <End {...started} />
      </Fold>
    </div>
  );
}

function End({ query, isStale }: Started): ReactNode {
  const t = useText();
  return (
    <>
      {query.data?.total === 0 && !isStale && <p className="help">{t.sidebar.empty}</p>}
      {query.hasNextPage && (
        <Button look="quiet" isPending={query.isFetchingNextPage} onPress={() => void query.fetchNextPage()}>
          {t.common.showMore}
        </Button>
      )}
    </>
  );
}

const Branch = memo(function Branch({
  agent,
  item,
  isOpen,
  pane,
}: {
  agent: Agent;
  item: ItemSummary;
  isOpen: boolean;
  pane?: number | string;
}): ReactNode {
  const t = useText();
  const { id, title, status, underway } = item;
  const key = scoped(id, agent);
  const isExpanded = useCollapsed((collapsed) => !collapsed[key]);
  return (
    <div className="tree">
      <div className="branch" data-current={isOpen || undefined}>
        <a href={href({ page: "item", id }, agent)} aria-current={isOpen ? "page" : undefined} onClick={closeOverlay}>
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
            onPress={() => useCollapsed.setState({ [key]: isExpanded })}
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
                  href={href({ page: "item", id, pane: action.number }, agent)}
                  aria-current={pane === action.number || undefined}
                  onClick={closeOverlay}
                >
                  <span className="clip" dir="auto">
                    <WithCode text={action.objective} />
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
