import { hashKey, QueryClient, type QueryKey } from "@tanstack/react-query";
import type { Failure } from "./client";
import type { ItemView, Lane, Settings, Status } from "./generated";
import { onSwitch, perAgent, scoped, selected, type Agent } from "./selection";

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: Failure;
  }
}

/** Nothing goes stale with time: notices say what changed. Whether the webview thinks itself online does not matter. */
export const cacheOf = perAgent(
  () =>
    new QueryClient({
      defaultOptions: {
        queries: { staleTime: Infinity, retry: false, networkMode: "always", refetchOnWindowFocus: false },
        mutations: { networkMode: "always", gcTime: 0 },
      },
    }),
);

/** The selected Agent's. */
export let cache = cacheOf();
onSwitch((agent) => (cache = cacheOf(agent)));

export interface Fetching<Value> {
  queryKey: QueryKey;
  queryFn: () => Promise<Value>;
}

export interface Filter {
  lane?: Lane;
  statuses?: Status[];
  workspace?: string;
  search?: string;
  limit: number;
}

/** Whose steps are meant: an Action's or a reply's, or those of one of its sub-agents. */
export type Journal = ({ item: string; action: number } | { session: string; message: number }) & { subAgent?: number };

export const keys = {
  settings: ["settings"] as QueryKey,
  lists: ["list"] as QueryKey,
  list: (filter: Filter): QueryKey => ["list", filter],
  item: (id: string): QueryKey => ["item", id],
  messages: (id: string): QueryKey => ["messages", id],
  totals: (id: string): QueryKey => ["totals", id],
  steps: ({ subAgent = 0, ...of }: Journal): QueryKey =>
    "item" in of ? ["steps", of.item, of.action, subAgent] : [...keys.sessionSteps(of.session, subAgent), of.message],
  subAgents: (id: string, action: number): QueryKey => ["subAgents", id, action],
  diffs: (id: string): QueryKey => ["diff", id],
  folder: (path: string): QueryKey => ["folder", path],
  schedules: ["schedules"] as QueryKey,
  schedule: (id: string): QueryKey => ["schedule", id],
  histories: ["occurrences"] as QueryKey,
  occurrences: (id: string): QueryKey => ["occurrences", id],
  sessions: ["sessions"] as QueryKey,
  session: (id: string): QueryKey => ["session", id],
  posts: (id: string): QueryKey => ["posts", id],
  sessionSteps: (id: string, subAgent: number): QueryKey => ["steps", id, subAgent],
  sessionSubAgents: (id: string): QueryKey => ["subAgents", id],
  tasks: (id: string): QueryKey => ["tasks", id],
  overview: ["overview"] as QueryKey,
  digests: ["digest"] as QueryKey,
};

const PAUSE_MILLIS = 60;
const refreshing = new Map<string, { again: boolean }>();

export async function fetchAgain(queryKey: QueryKey, agent: Agent): Promise<void> {
  // An answer that is already on its way may be older than the notice.
  await cacheOf(agent).refetchQueries({ queryKey, fetchStatus: "fetching" }, { cancelRefetch: false });
  await cacheOf(agent).invalidateQueries({ queryKey });
}

/** Fetches again, one request at a time however many notices ask for it. */
export async function refresh(queryKey: QueryKey, pause = PAUSE_MILLIS, agent = selected()): Promise<void> {
  const id = scoped(hashKey(queryKey), agent);
  const underway = refreshing.get(id);
  if (underway) {
    underway.again = true;
    return;
  }
  const turn = { again: true };
  refreshing.set(id, turn);
  while (turn.again) {
    turn.again = false;
    await fetchAgain(queryKey, agent);
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
  refreshing.delete(id);
}

export function refreshEverything(): Promise<void> {
  return refresh([]);
}

export function newerOf(item: ItemView): ItemView {
  const held = cache.getQueryData<ItemView>(keys.item(item.id));
  return held && held.version > item.version ? held : item;
}

export function keepItem(item: ItemView): void {
  cache.setQueryData(keys.item(item.id), newerOf(item));
}

export function keepSettings(settings: Settings, agent: Agent): void {
  cacheOf(agent).setQueryData(keys.settings, settings);
}
