// The tree as the flat list that is drawn. Only folders that are open are read.
import { useQueries, type UseQueryResult } from "@tanstack/react-query";
import { useCallback, useMemo } from "react";
import type { FileEntry, FileListing } from "../../api/generated";
import { desks } from "./desk";
import { foldersTo, join } from "./paths";
import { listingOf, type Site } from "./requests";

export interface EntryRow extends FileEntry {
  path: string;
  depth: number;
  isOpen: boolean;
  position: number;
  siblings: number;
}

/** What a folder does not show: so many entries, or all of them for this reason. */
export interface NoteRow {
  kind: "note";
  /** The folder's, with a slash. */
  path: string;
  depth: number;
  missing: number | string;
}

export type Row = EntryRow | NoteRow;

type Listed = FileListing | string | undefined;

function flatten(listings: Map<string, Listed>, folder = "", depth = 0, rows: Row[] = []): Row[] {
  const listing = listings.get(folder);
  const note = (missing: number | string): void => void rows.push({ kind: "note", path: `${folder}/`, depth, missing });
  if (typeof listing === "string") note(listing);
  else if (listing) {
    listing.entries.forEach((entry, place) => {
      const path = join(folder, entry.name);
      const isOpen = entry.kind === "folder" && listings.has(path);
      rows.push({ ...entry, path, depth, isOpen, position: place + 1, siblings: listing.total });
      if (isOpen) flatten(listings, path, depth + 1, rows);
    });
    if (listing.total > listing.entries.length) note(listing.total - listing.entries.length);
  }
  return rows;
}

export function useRows(site: Site): { folders: string[]; rows: Row[] | undefined } {
  const { expanded } = desks.use(site.folder);
  const folders = useMemo(() => {
    const open = new Set(expanded);
    return ["", ...[...open].filter((path) => foldersTo(path).every((outer) => open.has(outer)))];
  }, [expanded]);
  const combine = useCallback((answers: UseQueryResult<FileListing>[]): Listed[] => {
    return answers.map(({ data, error }) => (error && !(data && error.code === "disconnected") ? error.message : data));
  }, []);
  const listed = useQueries({ queries: folders.map((path) => listingOf(site, path)), combine });
  const rows = useMemo(
    () => (listed[0] === undefined ? undefined : flatten(new Map(folders.map((path, place) => [path, listed[place]])))),
    [folders, listed],
  );
  return { folders, rows };
}
