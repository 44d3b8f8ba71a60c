import type { InfiniteData, QueryKey } from "@tanstack/react-query";
import { useAgents, useConnection } from "./agents";
import { cache, cacheOf, fetchAgain, keys, refresh, type Filter } from "./cache";
import { listen, type AgentRow, type Signal } from "./client";
import { forgetAllCounters, forgetEndedCounters, keepCounters } from "./counters";
import { forgetAllDoings, forgetEndedDoings, keepDoing } from "./doings";
import type { Digest, ItemSummary, ItemView, Listing, Message, News } from "./generated";
import { takeHappening, takePosts } from "./posts";
import { prefetchSettings, takeStep, type Stretch } from "./queries";
import { onSwitch, selected, type Agent } from "./selection";
import { takeSession } from "./sessions";
import { endAllStreams, endIdleStreams, endStream, extendStream, restartStream } from "./streams";

/** The diff of work under way takes a checkpoint, so it is not fetched at every notice. */
const DIFF_PAUSE_MILLIS = 1500;
/** Nor is what sums up many items. */
const SUMMARY_PAUSE_MILLIS = 500;

/** What the sidebar and Settings show of an Agent that is not selected. */
const SEEN_FROM_AFAR = [keys.lists, keys.overview, keys.settings];

export type DropSignal = Extract<Signal, { type: "dragging" | "dropped" }>;

/** Keeps each cache in step with its Agent for as long as the page lives. */
export function followAgents(onDrop: (signal: DropSignal) => void): Promise<void> {
  const seqs = new Map<Agent, number>();
  return listen((signal) => {
    switch (signal.type) {
      case "agents":
        return takeAgents(signal.agents);
      case "connected":
        seqs.delete(signal.agent);
        return regain(signal.agent);
      case "lost":
        return lose(signal.agent, signal.error.message);
      case "notice": {
        const { agent, notice } = signal;
        if (notice.seq !== (seqs.get(agent) ?? notice.seq - 1) + 1) void catchUp(agent);
        seqs.set(agent, notice.seq);
        return agent === selected() ? take(notice.news) : takeFromAfar(agent, notice.news);
      }
      default:
        onDrop(signal);
    }
  });
}

function takeAgents(rows: AgentRow[]): void {
  const before = useAgents.getState().rows;
  useAgents.setState({ rows });
  // The name may stand for another machine from now on.
  for (const { name, ssh } of before)
    if (!rows.some((row) => row.name === name && row.ssh === ssh)) void cacheOf(name).resetQueries();
  for (const { name, state, problem } of rows)
    if (state === "offline") lose(name, problem);
    else if (state === "online" && isLost(name)) regain(name);
}

const isLost = (agent: Agent): boolean => useConnection.of(agent).getState().state === "lost";

function regain(agent: Agent): void {
  if (isLost(agent)) useConnection.of(agent).setState({ state: "refreshing", problem: null });
  void catchUp(agent);
  if (agent !== selected()) void prefetchSettings(agent);
}

function lose(agent: Agent, problem: string | null): void {
  useConnection.of(agent).setState({ state: "lost", problem });
  if (agent === selected()) forgetWhatWasLive();
}

/** Notices were missed, and none of this can be asked for. */
function forgetWhatWasLive(): void {
  endAllStreams();
  forgetAllCounters();
  forgetAllDoings();
}

let latestCatchUp = 0;

async function catchUp(agent: Agent): Promise<void> {
  if (agent !== selected()) return SEEN_FROM_AFAR.forEach((key) => void refresh(key, SUMMARY_PAUSE_MILLIS, agent));
  forgetWhatWasLive();
  await fetchEverything(agent);
}

async function fetchEverything(agent: Agent): Promise<void> {
  const turn = ++latestCatchUp;
  await fetchAgain([], agent);
  if (turn === latestCatchUp && agent === selected() && useConnection.getState().state === "refreshing")
    useConnection.setState({ state: "live" });
}

// What was kept of the Agent shows at once, and is fetched again once its page says what it needs.
onSwitch((agent) => {
  forgetWhatWasLive();
  setTimeout(() => {
    if (agent === selected() && !isLost(agent)) void fetchEverything(agent);
  });
});

function takeFromAfar(agent: Agent, { type }: News): void {
  if (type === "settings") void refresh(keys.settings, undefined, agent);
  if (["item", "deleted", "schedule", "scheduleDeleted", "overview"].includes(type))
    for (const key of [keys.lists, keys.overview]) void refresh(key, SUMMARY_PAUSE_MILLIS, agent);
}

function take(news: News): void {
  switch (news.type) {
    case "item":
      return takeItem(news.item, news.messages);
    case "deleted":
      void refresh(keys.lists);
      void refresh(keys.item(news.item));
      return refreshSummaries(keys.histories, keys.overview, keys.digests);
    case "schedule":
      return takeSchedule(news.schedule.id);
    case "scheduleDeleted":
      return takeSchedule(news.schedule);
    case "overview":
      return refreshSummaries(keys.lists, keys.overview, keys.digests);
    case "alert":
      return;
    case "step":
      if (news.step.body.type === "reply") endStream(news.item, news.action);
      keepDoing(news.item, news.action, news.step);
      return takeStep({ item: news.item, action: news.action }, news.step);
    case "asking":
      return restartStream(news.item, news.action, null);
    case "retrying":
      return restartStream(news.item, news.action, news.reason);
    case "delta":
      return extendStream(news.item, news.action, news.reasoning ? "reasoning" : "text", news.text);
    case "counted":
      return keepCounters(news.item, news.action, news.counters);
    case "subAgent":
      void refresh(keys.subAgents(news.item, news.action));
      void refresh(keys.steps({ ...news, subAgent: news.subAgent.number }));
      return;
    case "session":
      takePosts(news.session.id, news.posts);
      return takeSession(news.session);
    case "reply":
      return takeHappening(news.session, news.message, news.happening);
    case "tasks":
      return void refresh(keys.tasks(news.session));
    case "sessionDeleted":
      void refresh(keys.session(news.session));
      return void refresh(keys.sessions);
    case "projects":
      return void refresh(keys.sessions);
    case "settings":
      void refresh(keys.settings);
  }
}

function refreshSummaries(...summaries: QueryKey[]): void {
  for (const key of summaries) void refresh(key, SUMMARY_PAUSE_MILLIS);
}

function takeSchedule(id: string): void {
  for (const key of [keys.schedules, keys.schedule(id), keys.occurrences(id)]) void refresh(key);
  refreshSummaries(keys.overview, keys.digests);
}

/** Work under way is in no digest, unless it has just ceased to be blocked. */
function concernsDigest({ id, lane }: ItemSummary): boolean {
  const digests = cache.getQueriesData<Digest>({ queryKey: keys.digests });
  return digests.some(([, held]) => lane !== "in_progress" || !held || held.blocked.some((one) => one.id === id));
}

function takeItem(item: ItemSummary, messages: number): void {
  endIdleStreams(item);
  forgetEndedCounters(item);
  forgetEndedDoings(item);
  placeInLists(item);
  refreshSummaries(keys.overview);
  if (concernsDigest(item)) refreshSummaries(keys.digests);
  if (item.occasion) refreshSummaries(keys.occurrences(item.occasion.schedule));
  if (cache.getQueryCache().find({ queryKey: keys.diffs(item.id), exact: false }))
    void refresh(keys.diffs(item.id), DIFF_PAUSE_MILLIS);
  if (cache.getQueryState(keys.totals(item.id))) void refresh(keys.totals(item.id));
  if ((cache.getQueryData<ItemView>(keys.item(item.id))?.version ?? -1) < item.version)
    void refresh(keys.item(item.id));
  const held = cache.getQueryData<InfiniteData<Stretch<Message>>>(keys.messages(item.id));
  if ((held?.pages[0]?.rows.at(-1)?.number ?? 0) < messages) void refresh(keys.messages(item.id));
}

/** A card that stays in its list is changed in place. Only the Agent knows where one that moves belongs. */
function placeInLists(item: ItemSummary): void {
  for (const [key, data] of cache.getQueriesData<InfiniteData<Listing>>({ queryKey: keys.lists })) {
    const { lane = item.lane, statuses = [item.status], workspace = item.workspace } = key[1] as Filter;
    const belongs = lane === item.lane && statuses.includes(item.status) && workspace === item.workspace;
    const held = data?.pages.flatMap((page) => page.items).find(({ id }) => id === item.id);
    const state = cache.getQueryState(key);
    const isSettled = state?.fetchStatus === "idle" && !state.isInvalidated;
    if (data && held && belongs && isSettled) {
      if (held.version >= item.version) continue;
      const pages = data.pages.map((page) => ({
        ...page,
        items: page.items.map((one) => (one === held ? item : one)),
      }));
      cache.setQueryData(key, { ...data, pages });
    } else if (held || belongs || !isSettled) {
      void refresh(key);
    }
  }
}
