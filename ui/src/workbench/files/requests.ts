import {
  queryOptions,
  useQuery,
  type QueryKey,
  type UseQueryOptions,
  type UseQueryResult,
} from "@tanstack/react-query";
import { ask, type Failure } from "../../api/client";
import type { FileBody, FileContent, FileListing, Place } from "../../api/generated";
import { selected } from "../../api/selection";
import { complain } from "../../components/toast";

/** A place, with the folder that it now stands for. What is kept of files is kept by folder. */
export interface Site {
  place: Place;
  folder: string;
}

export type TextBody = Extract<FileBody, { type: "text" }>;

/** What is known of a folder's entries or a file's content or, with no `path`, of all of them. */
export function keyOfPath({ folder }: Site, path?: string): QueryKey {
  return path === undefined ? ["files", folder] : ["files", folder, { path }];
}

// Files change unseen while nothing shows them, so nothing is kept once it is out of sight.
export function listingOf(site: Site, path: string): UseQueryOptions<FileListing, Failure> {
  return queryOptions({
    queryKey: [...keyOfPath(site, path), "list"] as QueryKey,
    queryFn: () => ask("fileListing", { type: "files", place: site.place, op: { type: "list", path } }),
    gcTime: 0,
  });
}

export const keyOfContent = (site: Site, path: string): QueryKey => [...keyOfPath(site, path), "read"];

export function useContent(site: Site, path: string): UseQueryResult<FileContent> {
  return useQuery({
    queryKey: keyOfContent(site, path),
    queryFn: () => ask("fileContent", { type: "files", place: site.place, op: { type: "read", path } }),
    gcTime: 0,
  });
}

/** A remote Agent would open it on its own machine. */
export const hasOwnEditor = (): boolean => selected() === null;

export function openInEditor(place: Place, path: string, line?: number): void {
  ask("done", { type: "files", place, op: { type: "openInEditor", path, line } }).catch(complain);
}
