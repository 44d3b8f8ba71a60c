import { useMemo, useState, type ReactNode } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import type { ActionView, ItemView, Need, Way } from "../api/generated";
import { useSubAgents } from "../api/queries";
import { Changes } from "../changes/Changes";
import { Button } from "../components/Button";
import { Note, Unanswered } from "../components/feedback";
import { LongText } from "../components/LongText";
import { useText } from "../i18n";
import { actionOf, needsOf } from "../item/need";
import { Question } from "../item/Question";
import { Ways } from "../item/Ways";
import { Brief } from "./Brief";
import { hasYetToRun, RetryDialog } from "./RetryDialog";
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

/** An older Agent lists none. */
function waysOf({ ways, number, status }: ActionView, need: Need | undefined): Way[] {
  if (ways.length > 0) return ways;
  const retry: Way[] = status === "failed" ? [{ type: "retry", action: number }] : [];
  return need?.ways ?? [{ type: "reply", action: number }, ...retry, { type: "close", action: number }];
}

function Foot({ item, action }: Props): ReactNode {
  const t = useText();
  const [isChoosing, setChoosing] = useState(false);
  const { number, status, question, conflict } = action;
  const needs = needsOf(item);
  const need = needs.find((one) => actionOf(one) === number);
  const ways = waysOf(action, need);
  // The Agent takes the choice as the answer to the Coordinator's question, which is seldom about a ready Action.
  const isAsked = needs.some(({ cause }) => cause.type === "question" && cause.action === null);
  const canChoose = status === "ready" ? !isAsked : !conflict && ways.some(({ type }) => type === "retry");
  const words = question ?? conflict;
  return (
    <div className="action-foot stack">
      {words && (
        <Note tone="warning">
          {question ? (
            <Question item={item.id} action={number} text={question} />
          ) : (
            <div className="need-detail" tabIndex={0}>
              {words}
            </div>
          )}
        </Note>
      )}
      {need?.cause.type === "uncertain" && (
        <Note tone="warning">
          <strong>{t.need.uncertain}</strong>
          <div className="need-detail" tabIndex={0}>
            <LongText text={need.cause.command} />
          </div>
          <p>{t.need.uncertainHelp}</p>
        </Note>
      )}
      {ways.some(({ type }) => type === "extend") && <Note tone="warning">{t.action.noAttempts}</Note>}
      <Ways item={item} ways={ways} cause={need?.cause}>
        {canChoose && (
          <Button look="quiet" onPress={() => setChoosing(true)}>
            {hasYetToRun(action) ? t.action.runWith : t.action.retryWith}
          </Button>
        )}
      </Ways>
      {isChoosing && <RetryDialog item={item} action={action} onClose={() => setChoosing(false)} />}
    </div>
  );
}
