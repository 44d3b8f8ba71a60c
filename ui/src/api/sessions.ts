import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { cache, keys, refresh } from "./cache";
import { ask } from "./client";
import type { NewSession, SessionChange, SessionListing, SessionView } from "./generated";
import { once } from "./once";

/** A search reads transcripts, so it is not repeated at every notice. */
const SEARCH_PAUSE_MILLIS = 1000;

export interface SessionFilter {
  search?: string;
  archived?: boolean;
  project?: string;
  limit?: number;
}

function newerOf(session: SessionView): SessionView {
  const held = cache.getQueryData<SessionView>(keys.session(session.id));
  return held && held.version > session.version ? held : session;
}

/** With no id, nothing is asked for. Once the Session is deleted, the error's code is `not_found`. */
export function useSession(id: string): UseQueryResult<SessionView> {
  return useQuery({
    queryKey: keys.session(id),
    queryFn: async () => newerOf(await ask("session", { type: "session", session: id, op: { type: "show" } })),
    enabled: id !== "",
  });
}

/** While the answer to another filter is awaited, the last one stands. */
export function useSessions({ search, ...rest }: SessionFilter = {}): UseQueryResult<SessionListing> {
  const filter = { ...rest, search: search?.trim() || undefined };
  return useQuery({
    queryKey: [...keys.sessions, filter],
    queryFn: () => ask("sessions", { type: "sessions", ...filter }),
    placeholderData: (previous) => previous,
    gcTime: filter.search ? 0 : undefined,
  });
}

function keepSession(session: SessionView): SessionView {
  cache.setQueryData(keys.session(session.id), newerOf(session));
  placeInLists(session);
  return session;
}

export async function createSession(session: NewSession): Promise<SessionView> {
  return keepSession(
    await once("session", session, (requestId) => ask("session", { type: "createSession", requestId, session })),
  );
}

/** Throws a `Failure` if it is refused. */
export async function changeSession(session: string, change: SessionChange): Promise<SessionView> {
  return keepSession(
    await once(`${session}/${change.type}`, change, (requestId) =>
      ask("session", { type: "changeSession", requestId, session, change }),
    ),
  );
}

const PLACING = ["activeAt", "pinned", "archived", "project", "title"] as const;

/** A row that stays where it is, is changed in place. Only the Agent knows where one that moves belongs. */
function placeInLists(session: SessionView): void {
  for (const [key, listing] of cache.getQueriesData<SessionListing>({ queryKey: keys.sessions })) {
    const held = listing?.sessions.find(({ id }) => id === session.id);
    const state = cache.getQueryState(key);
    const isSettled = state?.fetchStatus === "idle" && !state.isInvalidated;
    const { search } = key[1] as SessionFilter;
    if (held && held.version >= session.version) continue;
    if (listing && held && isSettled)
      cache.setQueryData(key, { ...listing, sessions: listing.sessions.map((one) => (one === held ? session : one)) });
    if (!held || !isSettled || PLACING.some((field) => held[field] !== session[field]))
      void refresh(key, search ? SEARCH_PAUSE_MILLIS : undefined);
  }
}

/** A notice leaves the recap out, so the one that is held stays until a new one has been written. */
export function takeSession(session: SessionView): void {
  placeInLists(session);
  const key = keys.session(session.id);
  const held = cache.getQueryData<SessionView>(key);
  if (held && held.version < session.version) cache.setQueryData(key, { ...session, recap: held.recap });
  if (held ? held.recapping && !session.recapping : cache.getQueryState(key)) void refresh(key);
}
