import type { ReactNode } from "react";
import { ActionsPane } from "../action/ActionsPane";
import { Divider, usePaneWidth } from "../action/Divider";
import { OutOfDate } from "../api/change";
import { useConnection } from "../api/live";
import { useItem } from "../api/queries";
import { Unanswered } from "../components/feedback";
import { useMarkRead } from "../digest/reading";
import { useLayout } from "../shell/layout";
import { showsPane, type ItemRoute } from "../shell/route";
import { Composer } from "./Composer";
import { Conversation } from "./Conversation";
import { Breadcrumb, Header } from "./Header";
import { Info } from "./Info";
import { Notices } from "./Notices";

export function ItemPage({ route }: { route: ItemRoute }): ReactNode {
  const query = useItem(route.id);
  const { isNarrow } = useLayout();
  const { width } = usePaneWidth();
  const isLive = useConnection(({ state }) => state === "live");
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
  const hasPane = showsPane(route, isNarrow);
  const isCovered = hasPane && isNarrow;
  return (
    <OutOfDate value={query.isError}>
      <div className="item">
        <div className="item-main" hidden={isCovered}>
          <Header item={item} hasPane={hasPane} />
          {query.isError && isLive && (
            <div className="notices column">
              <Unanswered query={query} />
            </div>
          )}
          <Notices item={item} route={route} />
          <Info item={item} tab={route.tab ?? "requirement"} />
          <Conversation item={item} />
          <Composer item={item} isShown={!isCovered} />
        </div>
        {hasPane && !isNarrow && <Divider />}
        {hasPane && (
          <ActionsPane
            item={item}
            number={typeof route.pane === "number" ? route.pane : null}
            width={isNarrow ? "100%" : width}
          />
        )}
      </div>
    </OutOfDate>
  );
}
