import {
  useInfiniteQuery,
  useQuery,
  type InfiniteData,
  type QueryKey,
  type UseInfiniteQueryOptions,
  type UseInfiniteQueryResult,
  type UseQueryResult,
} from "@tanstack/react-query";
import { cache, cacheOf, keys, newerOf, refresh, type Fetching, type Filter, type Journal } from "./cache";
import { ask, askOf, type Failure } from "./client";
import type {
  Diff,
  Folder,
  Folders,
  ItemSummary,
  ItemView,
  Listing,
  Message,
  Settings,
  Step,
  SubAgent,
} from "./generated";
import { selected, type Agent } from "./selection";

const MESSAGES_PER_PAGE = 50;
const STEPS_PER_PAGE = 150;

const settingsOf = (agent: Agent): Fetching<Settings> & { gcTime: number } => ({
  queryKey: keys.settings,
  queryFn: () => askOf(agent, "settings", { type: "settings" }),
  gcTime: Infinity,
});

export function useSettings(agent = selected()): UseQueryResult<Settings> {
  return useQuery(settingsOf(agent), cacheOf(agent));
}

/** No page of an Agent shows before its settings are known, so they are at hand before it is selected. */
export function prefetchSettings(agent: Agent): Promise<void> {
  return cacheOf(agent).prefetchQuery(settingsOf(agent));
}

/** With no id, nothing is asked for. */
export function useItem(id: string): UseQueryResult<ItemView> {
  return useQuery({
    queryKey: keys.item(id),
    queryFn: async () => newerOf(await ask("item", { type: "show", item: id })),
    enabled: id !== "",
  });
}

const joinListings = ({ pages }: InfiniteData<Listing>): Listing => ({
  items: pages.flatMap((page): ItemSummary[] => page.items),
  total: pages[0]?.total ?? 0,
});

type Before = string | undefined;

const listingOf = (
  filter: Filter,
  agent: Agent,
): UseInfiniteQueryOptions<Listing, Failure, Listing, QueryKey, Before> => ({
  queryKey: keys.list(filter),
  queryFn: ({ pageParam }) => askOf(agent, "listing", { type: "list", ...filter, before: pageParam }),
  initialPageParam: undefined,
  getNextPageParam: (last, pages) => {
    const held = pages.reduce((sum, page) => sum + page.items.length, 0);
    return held < (pages[0]?.total ?? 0) ? last.items.at(-1)?.id : undefined;
  },
  select: joinListings,
  placeholderData: (previous) => previous,
});

export function useListing(filter: Filter, agent = selected(), isWanted = true): UseInfiniteQueryResult<Listing> {
  return useInfiniteQuery({ ...listingOf(filter, agent), enabled: isWanted }, cacheOf(agent));
}

export function prefetchListing(filter: Filter): Promise<void> {
  return cache.prefetchInfiniteQuery(listingOf(filter, selected()));
}

/** A stretch of a conversation, oldest first. The newest stretch is the first page. */
export interface Stretch<Row> {
  rows: Row[];
  before: number | undefined;
}

export function stretch<Row extends { number: number }>(rows: Row[], limit: number): Stretch<Row> {
  const first = rows[0]?.number ?? 0;
  return { rows, before: rows.length >= limit && first > 1 ? first : undefined };
}

function joinStretches<Row>({ pages }: InfiniteData<Stretch<Row>>): Row[] {
  return pages.toReversed().flatMap((page) => page.rows);
}

export function useMessages(item: string): UseInfiniteQueryResult<Message[]> {
  const limit = MESSAGES_PER_PAGE;
  return useInfiniteQuery({
    queryKey: keys.messages(item),
    queryFn: async ({ pageParam }) =>
      stretch(await ask("messages", { type: "messages", item, before: pageParam, limit }), limit),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: (last) => last.before,
    select: joinStretches<Message>,
  });
}

type StepsWanted = { type: "steps"; before?: number; limit: number } | { type: "step"; number: number };

function askSteps(journal: Journal, wanted: StepsWanted): Promise<Step[]> {
  if ("item" in journal) return ask("steps", { ...journal, ...wanted });
  const { session, ...of } = journal;
  return ask("steps", { type: "session", session, op: { ...of, ...wanted } });
}

export function useSteps(journal: Journal, isWanted = true): UseInfiniteQueryResult<Step[]> {
  const limit = STEPS_PER_PAGE;
  return useInfiniteQuery({
    queryKey: keys.steps(journal),
    queryFn: async ({ pageParam }) =>
      stretch(await askSteps(journal, { type: "steps", before: pageParam, limit }), limit),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: (last) => last.before,
    select: joinStretches<Step>,
    enabled: isWanted,
  });
}

export function takeStep(journal: Journal, step: Step): void {
  const key = keys.steps(journal);
  const state = cache.getQueryState<InfiniteData<Stretch<Step>>>(key);
  if (!state) return;
  const [newest, ...older] = state.data?.pages ?? [];
  if (!newest || state.fetchStatus !== "idle" || state.isInvalidated) {
    void refresh(key);
  } else if ((newest.rows.at(-1)?.number ?? -1) < step.number) {
    cache.setQueryData(key, { ...state.data, pages: [{ ...newest, rows: [...newest.rows, step] }, ...older] });
  }
}

/** The step with nothing cut short. It is asked for only where the listed one was. */
export function useWholeStep(
  journal: Journal,
  step: Step | undefined,
): { step: Step | undefined; error: Error | null } {
  const number = step?.number ?? 0;
  const { data, error } = useQuery({
    queryKey: ["step", journal, number],
    queryFn: () => askSteps(journal, { type: "step", number }),
    enabled: step?.shortened === true,
    gcTime: 30_000,
  });
  return { step: data?.[0] ?? step, error };
}

export function useSubAgents(item: string, action: number): UseQueryResult<SubAgent[]> {
  return useQuery({
    queryKey: keys.subAgents(item, action),
    queryFn: () => ask("subAgents", { type: "subAgents", item, action }),
  });
}

/** With no `path`, the files are only listed. Files change without a notice, so nothing is kept once it is out of sight. */
export function useDiff(item: string, action?: number, path?: string): UseQueryResult<Diff> {
  return useQuery({
    queryKey: [...keys.diffs(item), action, path],
    queryFn: () => ask("diff", { type: "diff", item, action, path, patch: path !== undefined }),
    gcTime: 0,
  });
}

export function useFolder(path: string): UseQueryResult<Folder> {
  return useQuery({
    queryKey: keys.folder(path),
    queryFn: () => ask("folder", { type: "folder", path }),
    enabled: path !== "",
    gcTime: 0,
  });
}

/** The folders in one, or with no `path` in the Agent's home folder. */
export function useFolders(path: string | undefined, hidden: boolean): UseQueryResult<Folders> {
  return useQuery({
    queryKey: ["folders", path, hidden],
    queryFn: () => ask("folders", { type: "folders", path, hidden }),
    placeholderData: (previous) => previous,
    gcTime: 0,
  });
}
