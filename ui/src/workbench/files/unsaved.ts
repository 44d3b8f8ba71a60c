// Edits that are not saved. Each keystroke goes on to IndexedDB, which unlike localStorage has room for large files.
import { createStore, del, set, values, type UseStore } from "idb-keyval";
import { create } from "zustand";
import { cache, keys } from "../../api/cache";
import type { Place, SessionView, Workbench } from "../../api/generated";
import { scoped, selected } from "../../api/selection";
import { warn } from "../../components/toast";
import { currentText } from "../../i18n";
import { ownerOf } from "../route";
import { isWithin } from "./paths";
import type { Site } from "./requests";

/** A pause of a millisecond for this many characters keeps typing in a large file smooth. */
const CHARACTERS_PER_MILLI = 8000;

export interface Unsaved extends Site {
  /** Left out for the local one. */
  agent?: string;
  path: string;
  /** The digest of the version that was edited, or `null` if the file was gone. */
  base: string | null;
  /** A string, or the editor's own form of it. */
  text: { length: number; toString: () => string };
}

export const idOf = (folder: string, path: string, agent = selected()): string =>
  scoped(JSON.stringify([folder, path]), agent);

export const useUnsaved = create<{ isLoaded: boolean; all: Record<string, Unsaved | undefined> }>(() => ({
  isLoaded: false,
  all: {},
}));

export const unsavedOf = ({ folder }: Site, path: string): Unsaved | undefined =>
  useUnsaved.getState().all[idOf(folder, path)];

/** The selected Agent's. */
export const everyUnsaved = ({ all } = useUnsaved.getState()): Unsaved[] =>
  Object.values(all).flatMap((one) => (one && (one.agent ?? null) === selected() ? one : []));

let opened: UseStore | undefined;
const store = (): UseStore => (opened ??= createStore("workbench", "unsaved"));

async function load(): Promise<void> {
  const stored = await values<Unsaved>(store());
  useUnsaved.setState({
    all: Object.fromEntries(stored.map((one) => [idOf(one.folder, one.path, one.agent ?? null), one])),
  });
}

const warnOfStorage = (cause: unknown): void => warn(currentText().browse.notKept(String(cause)));

let loading: Promise<void> | undefined;

/** Once. No file is shown before, or typing could replace edits that are still to come. */
export function loadUnsaved(): void {
  loading ??= load()
    .catch(warnOfStorage)
    .then(() => useUnsaved.setState({ isLoaded: true }));
}

const writing = new Map<string, { again: boolean }>();

/** At once, and while one write is under way the latest text waits for it. */
async function persist(id: string): Promise<void> {
  const underway = writing.get(id);
  if (underway) return void (underway.again = true);
  const turn = { again: true };
  writing.set(id, turn);
  while (turn.again) {
    turn.again = false;
    const one = useUnsaved.getState().all[id];
    await (one ? set(id, { ...one, text: one.text.toString() }, store()) : del(id, store())).catch(warnOfStorage);
    await new Promise((resolve) => setTimeout(resolve, (one?.text.length ?? 0) / CHARACTERS_PER_MILLI));
  }
  writing.delete(id);
}

function put(id: string, one: Unsaved | undefined): void {
  useUnsaved.setState(({ all }) => ({ all: { ...all, [id]: one } }));
  void persist(id);
}

export const keep = (one: Unsaved): void => put(idOf(one.folder, one.path), { ...one, agent: selected() ?? undefined });

export function discard(site: Site, path: string): void {
  if (unsavedOf(site, path)) put(idOf(site.folder, path), undefined);
}

function move(one: Unsaved, site: Site, path: string): void {
  if (unsavedOf(site, path)) return;
  keep({ ...one, ...site, path });
  discard(one, one.path);
}

/** Edits follow their file, and the files of their folder. */
export function followRename(site: Site, from: string, to: string): void {
  for (const one of everyUnsaved())
    if (one.folder === site.folder && isWithin(one.path, from)) move(one, site, to + one.path.slice(from.length));
}

/** Edits in a worktree that has been merged or removed pass to its owner's folder, where they can still be reached. */
export function inherit(place: Place, { folder, worktrees }: Workbench): void {
  if (place.type === "item" ? place.action !== undefined : place.worktree) return;
  const isOrphan = ({ place: from, folder: tree }: Unsaved): boolean =>
    from.type === "item"
      ? from.action === undefined || !worktrees.includes(from.action)
      : cache.getQueryData<SessionView>(keys.session(from.session))?.worktree?.folder !== tree;
  for (const one of everyUnsaved())
    if (one.folder !== folder && ownerOf(one.place) === ownerOf(place) && isOrphan(one))
      move(one, { place, folder }, one.path);
}
