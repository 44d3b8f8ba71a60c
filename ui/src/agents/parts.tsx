// How an Agent is named and marked, wherever it shows.
import type { ReactNode } from "react";
import type { AgentRow } from "../api/client";
import { useOverview } from "../api/overview";
import { selected, type Agent } from "../api/selection";
import type { Text } from "../i18n";
import { WaitingCount } from "../shell/Waiting";

export const nameOf = (t: Text, agent: Agent): string => agent ?? t.agents.local;

/** For lists that need a text. No remote Agent may have this name. */
export const idOf = (agent: Agent): string => agent ?? "local";

export function stateOf(t: Text, { state, needsPerson }: AgentRow): string {
  return t.agents.state[state === "offline" && needsPerson ? "blocked" : state];
}

/** Its colour is never all that tells the state. */
export function Dot({ row: { state, needsPerson } }: { row: AgentRow }): ReactNode {
  return <span className="agent-dot" data-state={state === "offline" && needsPerson ? "blocked" : state} />;
}

/** How many of its items and schedules are blocked on the user. */
export function Needs({ agent }: { agent: Agent }): ReactNode {
  const { data } = useOverview(agent);
  return <WaitingCount total={data ? data.waitingCount + data.stalled.length : 0} />;
}

/** Where a key that is typed goes. `usual` says it for the local Agent. */
export function keyHelp(t: Text, usual: string): string {
  const agent = selected();
  return agent === null ? usual : t.agents.keyHelp(agent);
}
