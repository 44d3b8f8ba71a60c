import type { ReactNode } from "react";
import { useCounters } from "../api/counters";
import type { ActionView } from "../api/generated";
import { Fact, Facts } from "../components/Facts";
import { Fold } from "../components/Fold";
import { LongText } from "../components/LongText";
import { WithCode } from "../components/WithCode";
import { useText } from "../i18n";
import { WorktreeFact } from "../item/Requirement";
import { ActionLink } from "./ActionRow";
import { CallCounts, Warnings } from "./remarks";
import { RunRow } from "./RunRow";

interface Props {
  item: string;
  action: ActionView;
}

/** What an Action is for, and how its Runs have gone. */
export function Brief({ item, action }: Props): ReactNode {
  const t = useText();
  const run = action.runs.at(-1);
  return (
    <div className="action-brief">
      <p className="clamp objective" dir="auto">
        <WithCode text={action.objective} />
      </p>
      <div className="meta wrap">
        <span>{t.action.type[action.type]}</span>
        <span>{t.action.workspace[action.workspace]}</span>
        {action.worktree && <span>{t.action.fate[action.worktree.fate.type]}</span>}
        {run && <span className="clip">{run.assignment.vp}</span>}
      </div>
      {action.status === "running" && <Counted item={item} action={action} />}
      {run && run.warnings.length > 0 && <Warnings warnings={run.warnings} />}
      <Fold summary={t.action.details}>
        <Details item={item} action={action} />
      </Fold>
    </div>
  );
}

function Counted({ item, action }: Props): ReactNode {
  const t = useText();
  const counters = useCounters(item, action.number);
  return (
    <div className="meta wrap counters" role="group" aria-label={t.action.thisRun}>
      <span>{t.action.requests(action.runs.at(-1)?.requests ?? 0)}</span>
      {counters && <CallCounts counters={counters} />}
    </div>
  );
}

function Details({ item, action }: Props): ReactNode {
  const t = useText();
  return (
    <div className="stack">
      <Facts>
        <Fact name={t.create.goal}>
          <LongText text={action.objective} look="prose" hasCode />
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
                <ActionLink key={source} item={item} number={source} />
              ))}
            </span>
          </Fact>
        )}
        {action.worktree && <WorktreeFact worktree={action.worktree} />}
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
  );
}
