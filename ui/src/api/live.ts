import type { InfiniteData, QueryKey } from "@tanstack/react-query";
import { create } from "zustand";
import { cache, keys, refresh, refreshEverything, type Filter } from "./cache";
import { listen, type Signal } from "./client";
import { forgetAllCounters, forgetEndedCounters, keepCounters } from "./counters";
import type { Digest, ItemSummary, ItemView, Listing, Message, News } from "./generated";
import { takeHappening, takePosts } from "./posts";
import { takeStep, type Stretch } from "./queries";
import { takeSession } from "./sessions";
import { endAllStreams, endIdleStreams, endStream, extendStream, restartStream } from "./streams";

/** The diff of work under way takes a checkpoint, so it is not fetched at every notice. */
const DIFF_PAUSE_MILLIS = 1500;
/** Nor is what sums up many items. */
const SUMMARY_PAUSE_MILLIS = 500;

interface Connection {
  /** `refreshing` lasts from a new connection until what is shown has been fetched again. */
  state: "live" | "lost" | "refreshing";
  problem: string | null;
}

export const useConnection = create<Connection>(() => ({ state: "live", problem: null }));

export type DropSignal = Extract<Signal, { type: "dragging" | "dropped" }>;

/** Keeps the cache in step with the Agent for as long as the page lives. */
export function followAgent(onDrop: (signal: DropSignal) => void): Promise<void> {
  let seq: number | null = null;
  return listen((signal) => {
    switch (signal.type) {
      case "connected":
        seq = null;
        if (useConnection.getState().state === "lost") useConnection.setState({ state: "refreshing", problem: null });
        void catchUp();
        return;
      case "lost":
        useConnection.setState({ state: "lost", problem: signal.error.message });
        forgetWhatWasLive();
        return;
      case "notice":
        if (seq !== null && signal.notice.seq !== seq + 1) void catchUp();
        seq = signal.notice.seq;
        take(signal.notice.news);
        return;
      default:
        onDrop(signal);
    }
  });
}

/** Notices were missed, and none of this can be asked for. */
function forgetWhatWasLive(): void {
  endAllStreams();
  forgetAllCounters();
}

async function catchUp(): Promise<void> {
  forgetWhatWasLive();
  await refreshEverything();
  if (useConnection.getState().state === "refreshing") useConnection.setState({ state: "live" });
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
