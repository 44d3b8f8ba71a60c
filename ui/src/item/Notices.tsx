import { useState, type ReactNode } from "react";
import { useChange } from "../api/change";
import type { ItemView, Need } from "../api/generated";
import { ApplyButton } from "../changes/WriteButtons";
import { Button } from "../components/Button";
import { Note } from "../components/feedback";
import { LongText } from "../components/LongText";
import { Markdown } from "../components/Markdown";
import { complain } from "../components/toast";
import { useText } from "../i18n";
import { PullPanel } from "../pull/PullPanel";
import { objectionTo } from "../pull/state";
import { awaitedStart } from "../schedule/start";
import { StartNote } from "../schedule/StartNote";
import { goToItem, type ItemRoute } from "../shell/route";
import { ItemLinks } from "../workbench/files/links";
import { Blocker } from "./blockers";
import { awaitsApply, undoneOf } from "./delivery";
import { actionOf, wordsOf } from "./need";
import { splitQuestion } from "./options";
import { Question } from "./Question";
import { Ways } from "./Ways";

interface Props {
  item: ItemView;
  route: ItemRoute;
}

/** What must be seen whichever tab is open. */
export function Notices({ item, route }: Props): ReactNode {
  const t = useText();
  const { send, isDisabled } = useChange(complain);
  const start = awaitedStart(item);
  const { pull } = item.delivery;
  return (
    <div className="notices column">
      {item.scripted && <Note tone="info">{t.item.scripted}</Note>}
      {start && <StartNote item={item} start={start} />}
      {item.need && !start && <NeedNote item={item} route={route} need={item.need} />}
      {item.needs.length > 1 && <OtherNeeds item={item} />}
      {item.status === "scheduled" && !start && <Note tone="info">{t.need.held}</Note>}
      {item.parked && (
        <Note
          tone="info"
          aside={
            <Button isDisabled={isDisabled} onPress={() => void send(item, { type: "resume" })}>
              {t.way.resumeNow}
            </Button>
          }
        >
          <strong>{t.need.parked(t.format.moment(item.parked.until))}</strong>
          <p className="need-detail">{item.parked.reason}</p>
        </Note>
      )}
      {item.status === "done" && <DoneNote item={item} route={route} />}
      {awaitsApply(item) && <UnappliedNote item={item} />}
      {pull && <PullPanel key={item.id} item={item} pull={pull} />}
    </div>
  );
}

function UnappliedNote({ item }: { item: ItemView }): ReactNode {
  const t = useText();
  const [refusal, setRefusal] = useState<string | null>(null);
  return (
    <>
      <Note
        tone="warning"
        aside={
          <div className="buttons">
            <Button look="quiet" onPress={() => goToItem(item.id, { tab: "changes" })}>
              {t.changes.see}
            </Button>
            <ApplyButton item={item.id} leads={item.status === "done"} onRefusal={setRefusal} />
          </div>
        }
      >
        <strong>{t.changes.unapplied}</strong>
      </Note>
      {refusal && <Note tone="bad">{refusal}</Note>}
    </>
  );
}

/** A done item stays done, though its proof may have lapsed since. */
function DoneNote({ item, route }: Props): ReactNode {
  const t = useText();
  const { verified, criteriaCount, flagged } = item;
  const undone = undoneOf(item);
  const attested = item.criteria.filter(({ state, basis }) => state === "verified" && basis === "attested").length;
  const remarks = [
    attested > 0 && t.item.attested(attested),
    item.nothingToDo ? t.item.nothingToDo : flagged > 0 && t.item.flagged(flagged),
    item.assumptions.length > 0 && t.proof.assumed(item.assumptions.length),
    undone && t.changes.place[undone],
  ];
  return (
    <Note
      tone={verified < criteriaCount ? "warning" : awaitsApply(item) || undone ? "info" : "good"}
      aside={
        // It keeps its room on Goals, or the note would wrap anew and move the tabs.
        <Button
          look="link"
          style={{ visibility: route.tab === "goals" ? "hidden" : undefined }}
          onPress={() => goToItem(item.id, { tab: "goals" })}
        >
          {t.item.seeProof}
        </Button>
      }
    >
      <strong className="verdict">{t.item.done(verified, criteriaCount)}</strong>{" "}
      <span className="soft remark">{remarks.filter(Boolean).join(" ")}</span>
    </Note>
  );
}

function NeedNote({ item, route, need }: Props & { need: Need }): ReactNode {
  const t = useText();
  const { headline, detail: usual } = wordsOf(t, need);
  const awaitsApproval = need.cause.type === "pull" && need.cause.awaiting === "approval";
  const detail = (awaitsApproval ? objectionTo(t, item.delivery.pull) : undefined) ?? usual;
  const { type } = need.cause;
  const action = actionOf(need);
  const tone = type === "draft" || type === "stopped" ? "info" : "warning";
  // With options to choose from, Reply is not the next step.
  const hasOptions = type === "question" && splitQuestion(need.text).options.length > 0;
  const ways = (
    <Ways item={item} ways={type === "draft" ? [...need.ways, { type: "reschedule" }] : need.ways} leads={!hasOptions}>
      {type === "budget" && (
        <Button look="quiet" onPress={() => goToItem(item.id, { tab: "usage" })}>
          {t.way.usage}
        </Button>
      )}
      {action !== null && route.pane !== action && (
        <Button look="quiet" onPress={() => goToItem(item.id, { pane: action })}>
          {t.way.see(action)}
        </Button>
      )}
    </Ways>
  );
  if (!detail)
    return (
      <Note tone={tone} aside={ways}>
        <strong>{headline}</strong>
      </Note>
    );
  return (
    <Note tone={tone}>
      <strong>{headline}</strong>
      <ItemLinks item={item} action={item.actions.find(({ number }) => number === action)}>
        {type === "question" ? (
          <Question item={item.id} action={action} text={need.text} />
        ) : (
          <div className="need-detail" tabIndex={0}>
            {type === "idle" ? (
              <Markdown text={detail} />
            ) : (
              <LongText text={detail} look={type === "uncertain" ? "output" : "prose"} />
            )}
          </div>
        )}
      </ItemLinks>
      {type === "uncertain" && <p>{t.need.uncertainHelp}</p>}
      {ways}
    </Note>
  );
}

/** A line for each, since its Action has the whole of it, and its ways out. */
function OtherNeeds({ item }: { item: ItemView }): ReactNode {
  const t = useText();
  return (
    <Note tone="warning">
      <strong>{t.need.also}</strong>
      <div className="need-detail" tabIndex={0}>
        {item.needs.slice(1).map((need, place) => {
          const { headline, detail } = wordsOf(t, need);
          return (
            <Blocker key={place} item={item.id} action={actionOf(need)}>
              {detail ? `${headline} · ${detail.slice(0, 400)}` : headline}
            </Blocker>
          );
        })}
      </div>
    </Note>
  );
}
