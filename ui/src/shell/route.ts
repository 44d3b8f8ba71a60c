import { useMemo, useSyncExternalStore } from "react";
import { scoped, selected, useSelection, type Agent } from "../api/selection";
import { layoutNow } from "./layout";

export const INFO_TABS = ["requirement", "progress", "outputs", "goals", "changes", "usage"] as const;
export type InfoTab = (typeof INFO_TABS)[number];

export const BENCH_TABS = ["files", "git", "terminal"] as const;
export type BenchTab = (typeof BENCH_TABS)[number];

export interface BenchRoute {
  tab: BenchTab;
  /** The Action whose worktree is open. Left out, the item's folder is. */
  action?: number;
  /** The Session's worktree is open, and not its folder. */
  inWorktree?: boolean;
  file?: string;
  line?: number;
}

export interface ItemRoute {
  page: "item";
  id: string;
  tab?: InfoTab;
  /** An Action's number, the list of Actions, or closed. Left out, the list shows where there is room. */
  pane?: number | "open" | "closed";
  /** The Workbench, which while it is open takes the pane's place. */
  bench?: BenchRoute;
}

export interface SessionRoute {
  page: "session";
  id: string;
  /** The number of a message to go to. */
  at?: number;
  bench?: BenchRoute;
}

export interface NewSessionRoute {
  page: "newSession";
  project?: string;
}

/** `new` opens the dialog for a new item, and gives way to the board. */
const NAMED = ["welcome", "away", "new"] as const;

export type Route =
  | { page: "board" }
  | { page: (typeof NAMED)[number] }
  | { page: "schedule"; id: string }
  | ItemRoute
  | SessionRoute
  | NewSessionRoute;

const OF_SESSION = "session";

function numberOf(text: string | null): number | undefined {
  return text && /^\d{1,9}$/.test(text) ? Number(text) : undefined;
}

function parseBench(params: URLSearchParams): BenchRoute | undefined {
  const tab = BENCH_TABS.find((tab) => tab === params.get("bench"));
  const file = params.get("file") ?? undefined;
  const worktree = params.get("worktree");
  const inWorktree = worktree === OF_SESSION || undefined;
  return tab && { tab, action: numberOf(worktree), inWorktree, file, line: numberOf(params.get("line")) };
}

/** A remote Agent's pages begin with its name, as in `#/@build/away`. */
const AGENT = /^#\/@([^/?]+)\/?/;

const agentOf = (hash: string): Agent => AGENT.exec(hash)?.[1] ?? null;

function parse(hash: string): Route {
  const [path = "", query] = hash.replace(AGENT, "#/").split("?");
  const id = /^#\/item\/([\w-]+)$/.exec(path)?.[1];
  const schedule = /^#\/schedule\/([\w-]+)$/.exec(path)?.[1];
  if (schedule) return { page: "schedule", id: schedule };
  const params = new URLSearchParams(query);
  const session = /^#\/session\/([\w-]+)$/.exec(path)?.[1];
  if (session) return { page: "session", id: session, at: numberOf(params.get("at")), bench: parseBench(params) };
  if (path === "#/session") return { page: "newSession", project: params.get("project") ?? undefined };
  if (!id) return { page: NAMED.find((page) => path === `#/${page}`) ?? "board" };
  const pane = params.get("actions") ?? "";
  return {
    page: "item",
    id,
    tab: INFO_TABS.find((tab) => tab === params.get("tab")),
    pane: pane === "open" || pane === "closed" ? pane : numberOf(pane),
    bench: parseBench(params),
  };
}

function queryOf(view: Record<string, string | number | undefined>, bench?: BenchRoute): string {
  const params = new URLSearchParams();
  const worktree = bench?.inWorktree ? OF_SESSION : bench?.action;
  const parts = { ...view, bench: bench?.tab, worktree, file: bench?.file, line: bench?.line };
  for (const [name, value] of Object.entries(parts)) if (value !== undefined) params.set(name, String(value));
  const query = params.toString();
  return query && `?${query}`;
}

export function href(route: Route, agent = selected()): string {
  return `#/${scoped(pathOf(route), agent)}`;
}

function pathOf(route: Route): string {
  switch (route.page) {
    case "board":
      return "";
    case "schedule":
      return `schedule/${route.id}`;
    case "item":
      return `item/${route.id}${queryOf({ tab: route.tab, actions: route.pane }, route.bench)}`;
    case "session":
      return `session/${route.id}${queryOf({ at: route.at }, route.bench)}`;
    case "newSession":
      return `session${queryOf({ project: route.project })}`;
    default:
      return route.page;
  }
}

export function showsBoard({ page }: Route): boolean {
  return page === "board" || page === "welcome" || page === "new";
}

/** The window has two worlds, each with a sidebar of its own: Sessions, and Work Center. */
export function showsSessions(route: Route): route is SessionRoute | NewSessionRoute {
  return route.page === "session" || route.page === "newSession";
}

export function benchOf(route: Route): BenchRoute | undefined {
  return "bench" in route ? route.bench : undefined;
}

export function showsPane({ pane, bench }: ItemRoute, isNarrow: boolean): boolean {
  return !bench && (pane === undefined ? !isNarrow : pane !== "closed");
}

const LAST_AGENT = "agent";
let shownHash = "";

/** The address changes before its event comes. Until then, another Agent's page must not be taken for this one's. */
function hashNow(): string {
  if (agentOf(location.hash) === selected()) shownHash = location.hash;
  return shownHash;
}

function followSelection(): void {
  const agent = agentOf(location.hash);
  useSelection.setState({ agent });
  localStorage.setItem(LAST_AGENT, JSON.stringify(agent));
}

/** The tray means it for whichever Agent is selected or, if it opens the window, was selected last. */
export const NEW_ITEM = "#/new";

if (location.hash === NEW_ITEM)
  location.replace(href({ page: "new" }, JSON.parse(localStorage.getItem(LAST_AGENT) ?? "null") as Agent));
followSelection();
addEventListener("hashchange", followSelection);

export function currentRoute(): Route {
  return parse(hashNow());
}

type View = Pick<ItemRoute, "tab" | "pane" | "bench">;

/** Closes whatever would cover an item's tabs and conversation. */
export function uncovered(): View {
  const { isNarrow, doesBenchFill } = layoutNow();
  return isNarrow ? { pane: undefined } : doesBenchFill ? { bench: undefined } : {};
}

export function go(route: Route): void {
  location.hash = href(route);
}

/** Opens an item. If it is open already, what `view` leaves out stays as it is, but a pane closes the Workbench. */
export function goToItem(id: string, view: View = {}): void {
  const now = currentRoute();
  const kept: ItemRoute = now.page === "item" && now.id === id ? now : { page: "item", id };
  go({ ...kept, ...("pane" in view && { bench: undefined }), ...view });
}

function watch(notify: () => void): () => void {
  addEventListener("hashchange", notify);
  return () => removeEventListener("hashchange", notify);
}

export function useRoute(): Route {
  const hash = useSyncExternalStore(watch, hashNow);
  return useMemo(() => parse(hash), [hash]);
}
