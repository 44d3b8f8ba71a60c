// Which files and folders are open, for each folder that Files has shown.
import { create } from "zustand";
import { createDrafts } from "../../components/drafts";
import { openFile } from "../route";
import { foldersTo, isWithin } from "./paths";
import type { Site } from "./requests";
import { discard, followRename, unsavedOf } from "./unsaved";

/** Past these, the oldest is closed, unless it has unsaved edits. */
const MOST_TABS = 20;
const MOST_EXPANDED = 500;

interface Desk {
  tabs: string[];
  /** The tab that was shown last. */
  active: string | null;
  expanded: string[];
}

export const desks = createDrafts<Desk>({ tabs: [], active: null, expanded: [] }, "files");

/** The file whose editor takes the focus as soon as it shows. */
export const useFocusWish = create<{ path: string | null }>(() => ({ path: null }));

export function edit({ place }: Site, path: string, line?: number): void {
  useFocusWish.setState({ path });
  openFile(place, path, line);
}

export function expand({ folder }: Site, paths: string[]): void {
  const expanded = [...new Set([...desks.read(folder).expanded, ...paths])];
  desks.edit(folder, { expanded: expanded.slice(-MOST_EXPANDED) });
}

export function collapse({ folder }: Site, path: string): void {
  desks.edit(folder, { expanded: desks.read(folder).expanded.filter((one) => !isWithin(one, path)) });
}

/** Gives the file a tab, and shows it in the tree. */
export function bringUp(site: Site, path: string): void {
  const tabs = [...new Set([...desks.read(site.folder).tabs, path])];
  const stays = (one: string, place: number): boolean =>
    place >= tabs.length - MOST_TABS || one === path || unsavedOf(site, one) !== undefined;
  desks.edit(site.folder, { tabs: tabs.filter(stays), active: path });
  expand(site, foldersTo(path));
}

/** With their unsaved edits. If the tab that shows is among them, its neighbour takes its place. */
export function closeTabs(site: Site, paths: string[]): void {
  const { tabs, active } = desks.read(site.folder);
  const left = tabs.filter((one) => !paths.includes(one));
  for (const path of paths) discard(site, path);
  if (active === null || !paths.includes(active)) return desks.edit(site.folder, { tabs: left });
  const next = left[Math.min(tabs.indexOf(active), left.length - 1)];
  desks.edit(site.folder, { tabs: left, active: next ?? null });
  openFile(site.place, next);
}

export function noteRename(site: Site, from: string, to: string): void {
  const { tabs, active, expanded } = desks.read(site.folder);
  const moved = (path: string): string => (isWithin(path, from) ? to + path.slice(from.length) : path);
  followRename(site, from, to);
  desks.edit(site.folder, {
    tabs: [...new Set(tabs.map(moved))],
    active: active && moved(active),
    expanded: expanded.map(moved),
  });
  expand(site, foldersTo(to));
  if (active !== null && moved(active) !== active) openFile(site.place, moved(active));
}
