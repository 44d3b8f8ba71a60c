import { useState, type ReactNode } from "react";
import type { ActionView, ItemView, Run, Way } from "../api/generated";
import { Button } from "../components/Button";
import { Fact, Facts } from "../components/Facts";
import { Note } from "../components/feedback";
import { Fold } from "../components/Fold";
import { LongText } from "../components/LongText";
import { Markdown } from "../components/Markdown";
import { StatusIcon } from "../components/StatusIcon";
import { useText } from "../i18n";
import { Ways } from "../item/Ways";
import { ActionLink } from "./ActionRow";
import { RetryDialog } from "./RetryDialog";
import { Transcript } from "./Transcript";

export function ActionDetail({ item, action }: { item: ItemView; action: ActionView }): ReactNode {
  const t = useText();
  const [isRetrying, setRetrying] = useState(false);
  const { number, status } = action;
  const canRetry = status === "failed" || status === "waiting";
  const retry: Way[] = canRetry ? [{ type: "retry", action: number }] : [];
  const assignment = action.runs.at(-1)?.assignment;
  return (
    <>
      <div className="action-brief">
        <p className="clamp objective" dir="auto">
          {action.objective}
        </p>
        <div className="meta">
          <span>{t.action.type[action.type]}</span>
          <span>{t.action.workspace[action.workspace]}</span>
          {assignment && <span className="clip">{assignment.vp}</span>}
        </div>
        <Fold summary={t.action.details}>
          <div className="stack">
            <Facts>
              <Fact name={t.create.goal}>
                <LongText text={action.objective} look="prose" />
              </Fact>
              <Fact name={t.action.approach}>
                <LongText text={action.approach} look="prose" />
              </Fact>
              <Fact name={t.action.expected}>
                <LongText text={action.expectedResult} look="prose" />
              </Fact>
              {action.sources.length > 0 && (
                <Fact name={t.action.sources}>
                  <span className="buttons">
                    {action.sources.map((source) => (
                      <ActionLink key={source} item={item.id} number={source} />
                    ))}
                  </span>
                </Fact>
              )}
              <Fact name={t.action.attempts}>
                {t.usage.of(t.format.number(action.attempts.used), t.format.number(action.attempts.limit))}
              </Fact>
            </Facts>
            <ul className="stack">
              {action.runs.toReversed().map((run) => (
                <RunRow key={run.number} run={run} />
              ))}
            </ul>
          </div>
        </Fold>
      </div>
      <Transcript item={item.id} action={action} />
      {action.eligible && (
        <div className="action-foot stack">
          {action.question && (
            <Note tone="warning">
              <div className="need-detail" tabIndex={0}>
                <Markdown text={action.question} />
              </div>
            </Note>
          )}
          <Ways item={item} ways={[{ type: "reply", action: number }, ...retry, { type: "close", action: number }]}>
            {(canRetry || (status === "ready" && item.status === "needs_attention")) && (
              <Button look="quiet" onPress={() => setRetrying(true)}>
                {t.action.retryWith}
              </Button>
            )}
          </Ways>
        </div>
      )}
      {isRetrying && <RetryDialog item={item} action={action} onClose={() => setRetrying(false)} />}
    </>
  );
}

function RunRow({ run }: { run: Run }): ReactNode {
  const t = useText();
  const { assignment, usage } = run;
  return (
    <li className="action-row">
      <StatusIcon status={run.status} isNamed />
      <span>
        {t.common.run(run.number)} · {t.status[run.status]}
      </span>
      <span className="meta wrap">
        <span>{assignment.vp}</span>
        <span className="clip">{assignment.model}</span>
        {assignment.effort && <span>{t.action.efforts[assignment.effort]}</span>}
        <span>{t.action.requests(run.requests)}</span>
        <span>
          {t.action.tokens(
            t.format.compact(usage.input + usage.cacheRead + usage.cacheWrite),
            t.format.compact(usage.output),
          )}
        </span>
        {run.endedAt && <span>{t.format.duration(Date.parse(run.endedAt) - Date.parse(run.startedAt))}</span>}
        {run.refusals > 0 && <span className="tone-warning">{t.action.refusals(run.refusals)}</span>}
      </span>
      {run.summary && (
        <span className="prose soft" dir="auto">
          {run.summary}
        </span>
      )}
    </li>
  );
}
