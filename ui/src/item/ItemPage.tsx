import type { ReactNode } from "react";
import { ActionsPane } from "../action/ActionsPane";
import { useIsLive } from "../api/agents";
import { OutOfDate } from "../api/change";
import { useItem } from "../api/queries";
import { Divider } from "../components/Divider";
import { Unanswered } from "../components/feedback";
import { useMarkRead } from "../digest/reading";
import { useText } from "../i18n";
import { useLayout } from "../shell/layout";
import { showsPane, type ItemRoute } from "../shell/route";
import { useBenchSplit, usePaneSplit } from "../shell/split";
import { ItemLinks } from "../workbench/files/links";
import { ItemBench } from "../workbench/ItemBench";
import { Composer } from "./Composer";
import { Conversation } from "./Conversation";
import { Breadcrumb, Header } from "./Header";
import { Info } from "./Info";
import { Notices } from "./Notices";
import { ProposalForm } from "./ProposalForm";

export function ItemPage({ route }: { route: ItemRoute }): ReactNode {
  const t = useText();
  const query = useItem(route.id);
  const { isNarrow, doesBenchFill } = useLayout();
  const pane = usePaneSplit();
  const bench = useBenchSplit();
  const isLive = useIsLive();
  const item = query.error?.code === "not_found" ? undefined : query.data;
  useMarkRead(item);
  if (!item) {
    return (
      <>
        <header className="bar">
          <Breadcrumb title="" />
        </header>
        <div className="banner">
          <Unanswered query={query} />
        </div>
      </>
    );
  }
  const hasPane = !item.proposal && showsPane(route, isNarrow);
  const isCovered = route.bench ? doesBenchFill : hasPane && isNarrow;
  return (
    <OutOfDate value={query.isError}>
      <div className="item">
        <div className="item-main" hidden={isCovered}>
          <Header item={item} hasPane={hasPane} hasBench={route.bench !== undefined} />
          {query.isError && isLive && (
            <div className="notices column">
              <Unanswered query={query} />
            </div>
          )}
          {item.proposal ? (
            <ProposalForm item={item} proposal={item.proposal} />
          ) : (
            <ItemLinks item={item}>
              <Notices item={item} route={route} />
              <Info item={item} tab={route.tab ?? "requirement"} />
              <Conversation item={item} hasResponse={route.tab !== "outputs"} />
              <Composer item={item} isShown={!isCovered} />
            </ItemLinks>
          )}
        </div>
        {hasPane && !isNarrow && <Divider label={t.action.resize} split={pane} />}
        {hasPane && (
          <ActionsPane
            item={item}
            number={typeof route.pane === "number" ? route.pane : null}
            width={isNarrow ? "100%" : pane.width}
          />
        )}
        {route.bench && !isCovered && <Divider label={t.workbench.resize} split={bench} />}
        {route.bench && <ItemBench item={item} route={route.bench} width={isCovered ? "100%" : bench.width} />}
      </div>
    </OutOfDate>
  );
}
