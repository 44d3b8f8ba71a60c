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

export type Route = { page: "board" } | { page: "welcome" } | ItemRoute;

function parse(hash: string): Route {
  const [path = "", query] = hash.split("?");
  const id = /^#\/item\/([\w-]+)$/.exec(path)?.[1];
  if (!id) return { page: path === "#/welcome" ? "welcome" : "board" };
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
  if (route.page !== "item") return route.page === "welcome" ? "#/welcome" : "#/";
  const params = new URLSearchParams();
  if (route.tab) params.set("tab", route.tab);
  if (route.pane !== undefined) params.set("actions", String(route.pane));
  const query = params.toString();
  return `#/item/${route.id}${query && `?${query}`}`;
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
