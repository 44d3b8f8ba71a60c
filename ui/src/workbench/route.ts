import type { Place } from "../api/generated";
import { currentRoute, goToItem, useRoute, type BenchRoute, type BenchTab } from "../shell/route";

export interface OpenFile {
  /** From the place's folder. */
  path: string;
  /** From 1. */
  line?: number;
}

/** The same for the same place, to key what is kept of it. */
export function keyOfPlace({ item, action }: Place): string {
  return `${item}/${action ?? ""}`;
}

/** What the route holds of this place, if its Workbench is open. */
function routeOf({ item, action }: Place): BenchRoute | undefined {
  const now = currentRoute();
  return now.page === "item" && now.id === item && now.bench?.action === action ? now.bench : undefined;
}

/** With no `tab`, the one that is showing stays. */
export function openWorkbench(place: Place, tab?: BenchTab): void {
  const now = currentRoute();
  const shown = now.page === "item" ? now.bench?.tab : undefined;
  goToItem(place.item, { bench: { ...routeOf(place), tab: tab ?? shown ?? "files", action: place.action } });
}

export function closeWorkbench({ item }: Place): void {
  goToItem(item, { bench: undefined });
}

/** With no `path`, Files shows no file. */
export function openFile(place: Place, path: string | undefined, line?: number): void {
  goToItem(place.item, { bench: { tab: "files", action: place.action, file: path, line } });
}

export function useOpenFile(): OpenFile | null {
  const route = useRoute();
  const bench = route.page === "item" ? route.bench : undefined;
  return bench?.file === undefined ? null : { path: bench.file, line: bench.line };
}
