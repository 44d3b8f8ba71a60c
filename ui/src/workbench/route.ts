import type { Place, SessionView } from "../api/generated";
import { benchOf, currentRoute, go, goToItem, useRoute, type BenchRoute, type BenchTab } from "../shell/route";

export interface OpenFile {
  /** From the place's folder. */
  path: string;
  /** From 1. */
  line?: number;
}

/** The id of the item or the Session. */
export function ownerOf(place: Place): string {
  return place.type === "item" ? place.item : place.session;
}

/** The one that the open Workbench shows, or else the one where the Session's tools work. */
export function placeOf({ id, worktree }: SessionView, bench?: BenchRoute): Extract<Place, { type: "session" }> {
  const inWorktree = worktree !== null && (bench ? bench.inWorktree : worktree.entered);
  return { type: "session", session: id, worktree: inWorktree || undefined };
}

/** How the route names a place's worktree. */
function treeOf(place: Place): Pick<BenchRoute, "action" | "inWorktree"> {
  return place.type === "item" ? { action: place.action } : { inWorktree: place.worktree || undefined };
}

/** The same for the same place, to key what is kept of it. */
export function keyOfPlace(place: Place): string {
  const { action, inWorktree } = treeOf(place);
  return `${ownerOf(place)}/${inWorktree ? "worktree" : (action ?? "")}`;
}

/** What the route holds of this place, if its Workbench is open. */
function routeOf(place: Place): BenchRoute | undefined {
  const now = currentRoute();
  const [bench, { action, inWorktree }] = [benchOf(now), treeOf(place)];
  const isOwners = "id" in now && now.id === ownerOf(place);
  return isOwners && bench?.action === action && bench?.inWorktree === inWorktree ? bench : undefined;
}

function show(place: Place, bench: BenchRoute | undefined): void {
  if (place.type === "item") goToItem(place.item, { bench });
  else go({ page: "session", id: place.session, bench });
}

/** With no `tab`, the one that is showing stays. */
export function openWorkbench(place: Place, tab?: BenchTab): void {
  show(place, { ...routeOf(place), tab: tab ?? benchOf(currentRoute())?.tab ?? "files", ...treeOf(place) });
}

export function closeWorkbench(place: Place): void {
  show(place, undefined);
}

/** With no `path`, Files shows no file. */
export function openFile(place: Place, path: string | undefined, line?: number): void {
  show(place, { tab: "files", ...treeOf(place), file: path, line });
}

export function useOpenFile(): OpenFile | null {
  const bench = benchOf(useRoute());
  return bench?.file === undefined ? null : { path: bench.file, line: bench.line };
}
