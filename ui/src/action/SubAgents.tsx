import { ArrowLeft } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import { Button as AriaButton } from "react-aria-components";
import type { Journal } from "../api/cache";
import type { SubAgent } from "../api/generated";
import { Ago } from "../components/Ago";
import { IconButton } from "../components/Button";
import { Working } from "../components/feedback";
import { StatusIcon } from "../components/StatusIcon";
import { useText } from "../i18n";
import { Steps } from "./Transcript";

const STATUSES = { working: "running", idle: "completed", failed: "failed", closed: "closed" } as const;

/** A sub-agent works only while the one that began it does. */
function statusOf({ state }: SubAgent, isLive: boolean): (typeof STATUSES)[SubAgent["state"]] | "interrupted" {
  return state === "working" && !isLive ? "interrupted" : STATUSES[state];
}

interface Props {
  /** That of the Action or the reply that they work for. */
  journal: Journal;
  isLive: boolean;
}

export function SubAgents({ journal, isLive, all }: Props & { all: SubAgent[] }): ReactNode {
  const t = useText();
  const [{ number, isOpen }, setChosen] = useState({ number: 0, isOpen: false });
  const chosen = all.find((one) => one.number === number);
  if (chosen && isOpen)
    return (
      <One journal={journal} isLive={isLive} subAgent={chosen} onBack={() => setChosen({ number, isOpen: false })} />
    );
  return (
    <ul className="action-rows">
      {all.map((one) => (
        <li key={one.number}>
          <AriaButton
            className="action-row"
            autoFocus={one === chosen}
            onPress={() => setChosen({ number: one.number, isOpen: true })}
          >
            <StatusIcon status={statusOf(one, isLive)} />
            <span className="clamp" dir="auto">
              {one.task.slice(0, 400)}
            </span>
            <span className="meta wrap">
              <span>{t.action.subAgent(one.number)}</span>
              <span>{one.writes ? t.action.mayWrite : t.action.workspace.read}</span>
              <span>{t.action.requests(one.requests)}</span>
              <span>{t.action.allTokens(t.format.compact(one.tokens))}</span>
              <Ago at={one.activeAt} />
            </span>
          </AriaButton>
        </li>
      ))}
    </ul>
  );
}

function One({
  journal: theirs,
  isLive,
  subAgent,
  onBack,
}: Props & { subAgent: SubAgent; onBack: () => void }): ReactNode {
  const t = useText();
  const { number } = subAgent;
  const journal = useMemo(() => ({ ...theirs, subAgent: number }), [theirs, number]);
  const status = statusOf(subAgent, isLive);
  return (
    <>
      <div className="sub-agent-head">
        <IconButton autoFocus label={t.action.allSubAgents} icon={ArrowLeft} onPress={onBack} />
        <strong>{t.action.subAgent(number)}</strong>
        <bdi className="clip faint">{subAgent.task.slice(0, 200)}</bdi>
        <StatusIcon status={status} />
      </div>
      <Steps
        journal={journal}
        label={t.action.subAgent(number)}
        isLive={status === "running"}
        waiting={<Working>{t.action.working}</Working>}
      >
        {status === "failed" && <p className="prose tone-bad">{subAgent.replies.at(-1)}</p>}
      </Steps>
    </>
  );
}
