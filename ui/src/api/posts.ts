// A Session's transcript, and what belongs to its replies.
import {
  useInfiniteQuery,
  useQuery,
  type InfiniteData,
  type UseInfiniteQueryResult,
  type UseQueryResult,
} from "@tanstack/react-query";
import { cache, keys, refresh } from "./cache";
import { ask } from "./client";
import { forgetCounters, keepCounters } from "./counters";
import type { Address, Happening, Post, Sent, Step, SubAgent, TaskView } from "./generated";
import { stretch, takeStep, type Stretch } from "./queries";
import { endStream, extendStream, restartStream, streamNow } from "./streams";

const POSTS_PER_PAGE = 50;
/** Output comes with no notice. */
const LOG_MILLIS = 1000;

type Pages = InfiniteData<Stretch<Post>>;

/** A page that was asked for past the end overlaps the one before it. */
function joinPages({ pages }: Pages): Post[] {
  const posts: Post[] = [];
  for (const post of pages.toReversed().flatMap(({ rows }) => rows))
    if (post.number > (posts.at(-1)?.number ?? 0)) posts.push(post);
  return posts;
}

/** The latest messages, or those `around` one. The next page is earlier, and the previous one later. */
export function usePosts(session: string, around?: number): UseInfiniteQueryResult<Post[]> {
  const limit = POSTS_PER_PAGE;
  return useInfiniteQuery({
    queryKey: [...keys.posts(session), around ?? 0],
    queryFn: async ({ pageParam }) =>
      stretch(await ask("posts", { type: "session", session, op: { type: "posts", before: pageParam, limit } }), limit),
    initialPageParam: around && around + limit / 2,
    getNextPageParam: (last) => last.before,
    getPreviousPageParam: ({ rows }) => (rows.at(-1)?.number ?? 0) + limit + 1,
    select: joinPages,
  });
}

/** Whether `usePosts` has this message among the latest, with no further page. */
export function isAmongLatest(session: string, messages: number, number: number): boolean {
  const held = cache.getQueryData<Pages>([...keys.posts(session), 0]);
  return number >= (held?.pages.at(-1)?.rows[0]?.number ?? messages - POSTS_PER_PAGE + 1);
}

export function isUnderWay({ body }: Post): boolean {
  return body.type === "reply" && body.state.type === "working";
}

/** Nothing, if messages are missing between those held and this one. */
function withPost(data: Pages, post: Post): Pages | undefined {
  const next = (data.pages[0]?.rows.at(-1)?.number ?? 0) + 1;
  if (post.number > next) return undefined;
  const newer = (held: Post): Post => (held.number === post.number && held.version < post.version ? post : held);
  const pages = data.pages.map((page, place) => ({
    ...page,
    rows: place === 0 && post.number === next ? [...page.rows, post] : page.rows.map(newer),
  }));
  return { ...data, pages };
}

export function takePosts(session: string, posts: Post[]): void {
  for (const post of posts.toSorted((one, other) => one.number - other.number)) {
    if (post.body.type === "reply" && !isUnderWay(post)) {
      endStream(session, post.number);
      forgetCounters(session, (number) => number === post.number);
    }
    for (const [key, data] of cache.getQueriesData<Pages>({ queryKey: keys.posts(session) })) {
      const state = cache.getQueryState(key);
      const changed = data && withPost(data, post);
      // Setting the data would clear the mark that has it fetched when it is next shown.
      if (changed && !state?.isInvalidated) cache.setQueryData(key, changed);
      if (state?.fetchStatus !== "idle" || state.isInvalidated || (!changed && key.at(-1) === 0)) void refresh(key);
    }
  }
}

function hasEnded(session: string, message: number): boolean {
  const latest = cache.getQueryData<Pages>([...keys.posts(session), 0]);
  const post = latest?.pages.flatMap(({ rows }) => rows.findLast(({ number }) => number === message) ?? [])[0];
  return post !== undefined && !isUnderWay(post);
}

/** A long text that was watched as it came does not shrink while the whole step is fetched. */
function asStreamed(step: Step, streamed: string): Step {
  const { body } = step;
  const isKnown = step.shortened && body.type === "reply" && streamed.startsWith(body.text.slice(0, 200));
  return isKnown && streamed.length > body.text.length ? { ...step, body: { ...body, text: streamed } } : step;
}

export function takeHappening(session: string, message: number, happening: Happening): void {
  if (happening.type === "step") {
    takeStep({ session, message }, asStreamed(happening.step, streamNow(session, message).text));
    if (happening.step.body.type === "reply") endStream(session, message);
  } else if (happening.type === "subAgent") {
    void refresh(keys.sessionSubAgents(session));
    void refresh(keys.sessionSteps(session, happening.subAgent.number));
  } else if (hasEnded(session, message)) {
    return;
  } else if (happening.type === "delta") {
    extendStream(session, message, happening.reasoning ? "reasoning" : "text", happening.text);
  } else if (happening.type === "counted") {
    keepCounters(session, message, happening.counters);
  } else {
    restartStream(session, message, happening.type === "retrying" ? happening.reason : null);
  }
}

/** Whom a text would go to in a new Session, which has the usual roster unless one is given. */
export function addressInNew(text: string, roster?: string[]): Promise<Address> {
  return ask("address", { type: "address", text, roster });
}

/** Whom a text would go to. One that mentions nobody goes to the `asker`, if there is one. */
export async function addressIn(session: string, text: string, asker?: string): Promise<Address> {
  const of = (words: string): Promise<Address> =>
    ask("address", { type: "session", session, op: { type: "address", text: words } });
  // The answer does not say whether the default VP was mentioned, so it is asked with a mention in front.
  const answering = asker === undefined ? undefined : await of(`@${asker}\n${text}`);
  return answering?.to.length === 1 ? answering : of(text);
}

export function useReplySubAgents(session: string, message: number): UseQueryResult<SubAgent[]> {
  return useQuery({
    queryKey: [...keys.sessionSubAgents(session), message],
    queryFn: () => ask("subAgents", { type: "session", session, op: { type: "subAgents", message } }),
  });
}

export function useSent(session: string, message: number, step: number | undefined): UseQueryResult<Sent> {
  return useQuery({
    queryKey: ["sent", session, message, step],
    queryFn: () => ask("sent", { type: "session", session, op: { type: "sent", message, step } }),
    placeholderData: (previous) => previous,
    gcTime: 0,
  });
}

export function useTasks(session: string): UseQueryResult<TaskView[]> {
  return useQuery({
    queryKey: keys.tasks(session),
    queryFn: () => ask("tasks", { type: "session", session, op: { type: "tasks" } }),
  });
}

export function useTaskLog(session: string, { vp, number: task, state }: TaskView): UseQueryResult<string> {
  return useQuery({
    queryKey: ["taskLog", session, vp, task, state],
    queryFn: () => ask("text", { type: "session", session, op: { type: "taskLog", vp, task } }),
    placeholderData: (previous) => previous,
    refetchInterval: state === "running" && LOG_MILLIS,
    gcTime: 0,
  });
}

export async function cancelTask(session: string, { vp, number: task }: TaskView): Promise<void> {
  await ask("tasks", { type: "session", session, op: { type: "cancelTask", vp, task } });
  await refresh(keys.tasks(session));
}
