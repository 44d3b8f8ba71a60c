// The Agents that the desktop program knows, and how it stands with each.
import { create, useStore } from "zustand";
import type { AgentRow } from "./client";
import { selected, statePerAgent, type Agent } from "./selection";

/** The local one first. There are none until the desktop program has told of them. */
export const useAgents = create<{ rows: AgentRow[] }>(() => ({ rows: [] }));

export function useHasRemotes(): boolean {
  return useAgents(({ rows }) => rows.length > 1);
}

export function useAgentRow(agent = selected()): AgentRow | undefined {
  return useAgents(({ rows }) => rows.find(({ name }) => name === agent));
}

interface Connection {
  /** `refreshing` lasts from a new connection until what is shown has been fetched again. */
  state: "live" | "lost" | "refreshing";
  problem: string | null;
}

export const useConnection = statePerAgent<Connection>({ state: "live", problem: null });

/** Of another Agent only summaries are shown, and those do not wait for its pages to be fetched again. */
export function useIsLive(agent: Agent = selected()): boolean {
  return useStore(useConnection.of(agent), ({ state }) => (agent === selected() ? state === "live" : state !== "lost"));
}
