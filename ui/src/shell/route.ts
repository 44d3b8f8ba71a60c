import { useMemo, useSyncExternalStore } from "react";

export const INFO_TABS = ["requirement", "progress", "outputs", "goals", "changes", "usage"] as const;
export type InfoTab = (typeof INFO_TABS)[number];

export interface ItemRoute {
  page: "item";
  id: string;
  tab?: InfoTab;
  /** An Action's number, the list of Actions, or closed. Left out, the list shows where there is room. */
  pane?: number | "open" | "closed";
}

/** `new` opens the dialog for a new item, and gives way to the board. */
const NAMED = ["welcome", "away", "new"] as const;

export type Route = { page: "board" } | { page: (typeof NAMED)[number] } | { page: "schedule"; id: string } | ItemRoute;

function parse(hash: string): Route {
  const [path = "", query] = hash.split("?");
  const id = /^#\/item\/([\w-]+)$/.exec(path)?.[1];
  const schedule = /^#\/schedule\/([\w-]+)$/.exec(path)?.[1];
  if (schedule) return { page: "schedule", id: schedule };
  if (!id) return { page: NAMED.find((page) => path === `#/${page}`) ?? "board" };
  const params = new URLSearchParams(query);
  const pane = params.get("actions") ?? "";
  return {
    page: "item",
    id,
    tab: INFO_TABS.find((tab) => tab === params.get("tab")),
    pane: pane === "open" || pane === "closed" ? pane : /^\d+$/.test(pane) ? Number(pane) : undefined,
  };
}

export function href(route: Route): string {
  if (route.page === "schedule") return `#/schedule/${route.id}`;
  if (route.page !== "item") return route.page === "board" ? "#/" : `#/${route.page}`;
  const params = new URLSearchParams();
  if (route.tab) params.set("tab", route.tab);
  if (route.pane !== undefined) params.set("actions", String(route.pane));
  const query = params.toString();
  return `#/item/${route.id}${query && `?${query}`}`;
}

export function showsBoard({ page }: Route): boolean {
  return page === "board" || page === "welcome" || page === "new";
}

export function showsPane({ pane }: ItemRoute, isNarrow: boolean): boolean {
  return pane === undefined ? !isNarrow : pane !== "closed";
}

export function go(route: Route): void {
  location.hash = href(route);
}

/** Opens an item. If it is open already, what `view` leaves out stays as it is. */
export function goToItem(id: string, view: Pick<ItemRoute, "tab" | "pane"> = {}): void {
  const now = parse(location.hash);
  go({ ...(now.page === "item" && now.id === id ? now : { page: "item", id }), ...view });
}

function watch(notify: () => void): () => void {
  addEventListener("hashchange", notify);
  return () => removeEventListener("hashchange", notify);
}

export function useRoute(): Route {
  const hash = useSyncExternalStore(watch, () => location.hash);
  return useMemo(() => parse(hash), [hash]);
}
