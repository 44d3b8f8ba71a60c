import { useMemo, useState, type ReactNode } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import type { ActionView, ItemView, Way } from "../api/generated";
import { useSubAgents } from "../api/queries";
import { Changes } from "../changes/Changes";
import { Button } from "../components/Button";
import { Note, Unanswered } from "../components/feedback";
import { Markdown } from "../components/Markdown";
import { useText } from "../i18n";
import { Ways } from "../item/Ways";
import { Brief } from "./Brief";
import { RetryDialog } from "./RetryDialog";
import { SubAgents } from "./SubAgents";
import { Transcript } from "./Transcript";

interface Props {
  item: ItemView;
  action: ActionView;
}

export function ActionDetail({ item, action }: Props): ReactNode {
  const t = useText();
  const subAgents = useSubAgents(item.id, action.number);
  const journal = useMemo(() => ({ item: item.id, action: action.number }), [item.id, action.number]);
  const team = subAgents.data ?? [];
  const tabs = [
    { id: "steps", count: 0, isOffered: true },
    { id: "changes", count: action.changed.count, isOffered: action.workspace !== "read" },
    { id: "subAgents", count: team.length, isOffered: team.length > 0 || subAgents.isError },
  ] as const;
  const offered = tabs.filter(({ isOffered }) => isOffered);
  return (
    <>
      <Brief item={item.id} action={action} />
      <Tabs className="action-views">
        <div hidden={offered.length === 1}>
          <TabList className="tabs" aria-label={t.common.action(action.number)}>
            {offered.map(({ id, count }) => (
              <Tab key={id} id={id}>
                {t.action.tab[id]}
                {count > 0 && (
                  <span className="count" aria-hidden>
                    {t.format.number(count)}
                  </span>
                )}
              </Tab>
            ))}
          </TabList>
        </div>
        <TabPanel id="steps" className="action-view">
          <Transcript item={item.id} action={action} isQueued={action.status === "ready" && item.busy} />
        </TabPanel>
        <TabPanel id="changes" className="action-view scrolls">
          <Changes item={item} action={action} />
        </TabPanel>
        <TabPanel id="subAgents" className="action-view">
          <Unanswered query={subAgents} />
          <SubAgents journal={journal} isLive={action.status === "running"} all={team} />
        </TabPanel>
      </Tabs>
      {action.eligible && <Foot item={item} action={action} />}
    </>
  );
}

function Foot({ item, action }: Props): ReactNode {
  const t = useText();
  const [isRetrying, setRetrying] = useState(false);
  const { number, status, question, conflict } = action;
  const canRetry = status === "failed" || status === "waiting";
  const retry: Way[] = canRetry ? [{ type: "retry", action: number }] : [];
  const { need } = item;
  const mends = need?.cause.type === "conflict" && need.cause.action === number ? need.ways : undefined;
  const words = question ?? conflict;
  return (
    <div className="action-foot stack">
      {words && (
        <Note tone="warning">
          <div className="need-detail" tabIndex={0}>
            {question ? <Markdown text={question} /> : words}
          </div>
        </Note>
      )}
      <Ways
        item={item}
        ways={mends ?? [{ type: "reply", action: number }, ...retry, { type: "close", action: number }]}
      >
        {!mends && (canRetry || (status === "ready" && item.status === "needs_attention")) && (
          <Button look="quiet" onPress={() => setRetrying(true)}>
            {t.action.retryWith}
          </Button>
        )}
      </Ways>
      {isRetrying && <RetryDialog item={item} action={action} onClose={() => setRetrying(false)} />}
    </div>
  );
}
