import { memo, useDeferredValue, useMemo, useState, type ReactNode } from "react";
import type { Journal } from "../api/cache";
import type { ActionView, Speaker, Step } from "../api/generated";
import { useSteps, useWholeStep } from "../api/queries";
import { useStream } from "../api/streams";
import { Checklist, PlanCard } from "../chat/planning";
import { Attachments } from "../components/Attachments";
import { Button } from "../components/Button";
import { Feed } from "../components/Feed";
import { Note, Working } from "../components/feedback";
import { Fold } from "../components/Fold";
import { LongText } from "../components/LongText";
import { Markdown } from "../components/Markdown";
import { useText } from "../i18n";
import { TextTools } from "../item/MessageTools";
import { entriesOf, isCallOf, isInTool, lastReplyOf, type Entry } from "./entries";
import { ToolRow } from "./ToolRow";

const REASONING_TAIL = 400;

interface StepsProps {
  journal: Journal;
  label: string;
  isLive: boolean;
  /** Shown while the model is being waited for. */
  waiting: ReactNode;
  children?: ReactNode;
}

export function Steps({ journal, label, isLive, waiting, children }: StepsProps): ReactNode {
  const query = useSteps(journal);
  const entries = useMemo(() => entriesOf(query.data ?? []), [query.data]);
  const lastReply = lastReplyOf(query.data ?? []);
  const checklist = entries.findLast((entry) => isCallOf(entry, "TodoWrite"));
  const rows = entries.map((entry) => {
    const row = (
      <StepRow key={entry.key} journal={journal} entry={entry} live={isLive ? lastReply : undefined} title={label} />
    );
    if (entry.type !== "call" || (entry !== checklist && !isCallOf(entry, "StartPlan"))) return row;
    const Card = entry === checklist ? Checklist : PlanCard;
    return (
      <Card key={entry.key} journal={journal} entry={entry}>
        {row}
      </Card>
    );
  });
  return (
    <Feed label={label} query={query} rows={rows}>
      {isLive && !isInTool(entries, lastReply) && waiting}
      {children}
    </Feed>
  );
}

interface RowProps {
  journal: Journal;
  entry: Entry;
  /** The step whose calls may still get their results. */
  live: Step | undefined;
  /** What the model wrote is never cut short. */
  isWhole?: boolean;
  /** With it, words can be copied, and exported to a file of this name. */
  title?: string;
}

export function StepRow({ journal, entry, live, isWhole, title }: RowProps): ReactNode {
  const t = useText();
  if (entry.type === "run") return <p className="run-mark">{t.common.run(entry.run)}</p>;
  if (entry.type === "words") return <Words journal={journal} step={entry.step} isWhole={isWhole} title={title} />;
  const { call, reply, result, hasStarted } = entry;
  return (
    <ToolRow
      journal={journal}
      call={call}
      reply={reply}
      result={result}
      hasStarted={hasStarted}
      isLive={reply === live}
    />
  );
}

/** An Action's one conversation, across all its Runs. */
export function Transcript({
  item,
  action,
  isQueued,
}: {
  item: string;
  action: ActionView;
  isQueued: boolean;
}): ReactNode {
  const t = useText();
  const journal = useMemo(() => ({ item, action: action.number }), [item, action.number]);
  const run = action.runs.at(-1);
  const isRunning = action.status === "running";
  const title = t.common.action(action.number);
  return (
    <Steps journal={journal} label={title} isLive={isRunning} waiting={<Streaming {...journal} />}>
      {!isRunning && run?.summary && (
        <div className="message outcome">
          <div className="message-head">
            <strong>{t.status[run.status]}</strong>
            <TextTools title={title} text={run.summary} />
          </div>
          <Markdown text={run.summary} />
        </div>
      )}
      {action.unread.map(({ from, text, attachments }, place) => (
        <Letter key={place} from={from} text={text} note={t.action.unread}>
          <Attachments item={item} attachments={attachments} />
        </Letter>
      ))}
      {isQueued && <p className="help">{t.action.queued}</p>}
    </Steps>
  );
}

function Letter({
  from,
  text,
  note,
  children,
}: {
  from: Speaker;
  text: string;
  /** Follows the speaker's name. */
  note?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  const t = useText();
  return (
    <div className={`message from-${from}`}>
      <div className="message-head">
        <strong>{t.speaker[from]}</strong>
        {note}
      </div>
      {text && <LongText text={text} look="prose" />}
      {children}
    </div>
  );
}

interface StepProps {
  journal: Journal;
  step: Step;
}

const Words = memo(function Words({
  journal,
  step: listed,
  isWhole = false,
  title,
}: StepProps & Pick<RowProps, "isWhole" | "title">): ReactNode {
  const t = useText();
  const [wantsAll, setWantsAll] = useState(isWhole);
  const { step = listed, error } = useWholeStep(
    journal,
    wantsAll && "text" in listed.body && listed.body.text ? listed : undefined,
  );
  const { body } = step;
  const folded = <Folded journal={journal} step={step} />;
  if (body.type === "brief") return <Fold summary={t.action.brief}>{folded}</Fold>;
  if (body.type !== "reply" && body.type !== "message") return null;
  // Half a text is not to be taken away as the whole.
  const tools = title !== undefined && !step.shortened && <TextTools title={title} text={body.text} />;
  return (
    <>
      {body.type === "reply" && body.reasoning && <Fold summary={t.action.reasoning}>{folded}</Fold>}
      {body.text && (
        <div className="words">
          {body.type === "reply" ? (
            <div className="said">
              {tools}
              <Markdown text={body.text} />
            </div>
          ) : (
            <Letter from={body.from} text={body.text} note={tools} />
          )}
          {step.shortened && !isWhole && (
            <Button look="link" onPress={() => setWantsAll(true)}>
              {t.common.showMore}
            </Button>
          )}
          {error && <Note tone="bad">{error.message}</Note>}
        </div>
      )}
    </>
  );
});

function Folded({ journal, step: listed }: StepProps): ReactNode {
  const { step: { body } = listed, error } = useWholeStep(journal, listed);
  const text = body.type === "reply" ? body.reasoning : body.type === "brief" ? body.text : "";
  return (
    <div className="soft">
      <LongText text={text} look="prose" />
      {error && <Note tone="bad">{error.message}</Note>}
    </div>
  );
}

function Streaming({ item, action }: { item: string; action: number }): ReactNode {
  const t = useText();
  const stream = useDeferredValue(useStream(item, action));
  return (
    <div className="words">
      {stream?.text ? (
        <Markdown text={stream.text} />
      ) : (
        stream?.reasoning && (
          <p className="prose faint" dir="auto">
            {stream.reasoning.slice(-REASONING_TAIL)}
          </p>
        )
      )}
      <Working>{stream?.retrying ? t.talk.retrying(stream.retrying) : t.action.working}</Working>
    </div>
  );
}
