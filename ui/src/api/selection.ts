// Which Agent the window shows, and how all that it keeps is held apart by Agent.
import { create, useStore, type StoreApi } from "zustand";

/** `null` is the local one. */
export type Agent = string | null;

/** It follows the route. The page is drawn anew for each Agent, so that within it the selection never changes. */
export const useSelection = create<{ agent: Agent }>(() => ({ agent: null }));

export const selected = (): Agent => useSelection.getState().agent;

export function onSwitch(run: (agent: Agent) => void): () => void {
  return useSelection.subscribe(({ agent }, before) => agent !== before.agent && run(agent));
}

export async function untilSelected(agent: Agent): Promise<void> {
  while (selected() !== agent)
    await new Promise<void>((resolve) => {
      const stop = onSwitch(() => {
        stop();
        resolve();
      });
    });
}

/**
 * The rule that keeps Agents apart: what was begun on one goes on only while that one is selected. After a switch, the
 * outcome waits for the user's return, so whatever follows it finds its own Agent's cache, drafts and link.
 */
export function held<Value>(outcome: Promise<Value>): Promise<Value> {
  const agent = selected();
  return outcome.finally(() => untilSelected(agent));
}

/** The local Agent's keys are as they were before there were others, so that what was stored then is found. */
export function scoped(key: string, agent = selected()): string {
  return agent === null ? key : `@${agent}/${key}`;
}

/** One for each Agent, made when it is first wanted. */
export function perAgent<Value>(make: (agent: Agent) => Value): (agent?: Agent) => Value {
  const all = new Map<Agent, Value>();
  return (agent = selected()) => {
    const value = all.get(agent) ?? make(agent);
    all.set(agent, value);
    return value;
  };
}

/** It stands for the selected Agent's store. */
export interface AgentStore<State> {
  <Part = State>(pick?: (state: State) => Part): Part;
  of: (agent: Agent) => StoreApi<State>;
  getState: () => State;
  getInitialState: () => State;
  setState: (edits: Partial<State> | ((state: State) => Partial<State>)) => void;
}

export function storePerAgent<State>(make: (agent: Agent) => StoreApi<State>): AgentStore<State> {
  const of = perAgent(make);
  function useSelectedStore<Part>(pick = (state: State) => state as unknown as Part): Part {
    return useStore(of(), pick);
  }
  const statics: Pick<AgentStore<State>, keyof AgentStore<State>> = {
    of,
    getState: () => of().getState(),
    getInitialState: () => of().getInitialState(),
    setState: (edits) => of().setState(edits),
  };
  return Object.assign(useSelectedStore, statics);
}

export function statePerAgent<State>(initial: State): AgentStore<State> {
  return storePerAgent(() => create<State>(() => initial));
}
