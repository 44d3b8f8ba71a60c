// Where the user was among Sessions, kept across restarts.
import { useEffect } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { SessionView } from "../api/generated";
import { scoped, storePerAgent, type Agent } from "../api/selection";
import { createDrafts } from "../components/drafts";
import { go, href, type BenchRoute, type NewSessionRoute, type SessionRoute } from "../shell/route";

interface Memory {
  /** The page that Return to Session leads to. */
  last: Pick<SessionRoute, "page" | "id"> | NewSessionRoute | null;
  /** The ids of the Projects whose Sessions are out of sight. */
  folded: string[];
}

export const useMemory = storePerAgent((agent) =>
  create<Memory>()(persist((): Memory => ({ last: null, folded: [] }), { name: scoped("sessions", agent) })),
);

interface Panel {
  bench?: BenchRoute;
  /** The Session was in its worktree then. */
  wasEntered?: boolean;
}

/** By Session, for those that were left with the Workbench open. */
export const panels = createDrafts<Panel>({}, "session-panels");

/** The Session as it was left. */
export function routeTo(id: string): SessionRoute {
  return { page: "session", id, bench: panels.read(id).bench };
}

/** The Session that was open last, as it was left, or else the page for a new one. */
export function lastPage(agent: Agent): SessionRoute | NewSessionRoute {
  const { last } = useMemory.of(agent).getState();
  return last?.page === "session" ? { ...last, bench: panels.of(agent).read(last.id).bench } : { page: "newSession" };
}

/** A message is shown with no Workbench, which might cover it. */
export function goToSession(id: string, at?: number): void {
  go(at === undefined ? routeTo(id) : { page: "session", id, at });
}

export function forget(id: string): void {
  panels.discard(id);
  useMemory.setState(({ last }) => ({ last: last?.page === "session" && last.id === id ? null : last }));
}

/** Keeps the open Session's panel, and takes the Workbench along when the Session enters or leaves its worktree. */
export function useRemembering(route: SessionRoute, { worktree }: SessionView): void {
  const [isEntered, hasWorktree] = [worktree?.entered ?? false, worktree !== null];
  useEffect(() => {
    const { id, bench } = route;
    useMemory.setState({ last: { page: "session", id } });
    if (!bench) return panels.discard(id);
    const { wasEntered = isEntered } = panels.read(id);
    const inWorktree = (wasEntered === isEntered ? hasWorktree && bench.inWorktree : isEntered) || undefined;
    panels.edit(id, { bench: { ...bench, inWorktree }, wasEntered: isEntered });
    if (inWorktree !== bench.inWorktree) location.replace(href({ ...route, bench: { ...bench, inWorktree } }));
  }, [route, isEntered, hasWorktree]);
}
