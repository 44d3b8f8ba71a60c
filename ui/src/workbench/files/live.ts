// Keeps what Files shows in step with the disk and with Git.
import { useQuery, type QueryKey } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { keys, refresh } from "../../api/cache";
import { ask, askOf, Failure } from "../../api/client";
import type { FileNews, GitMark, GitStatus, Place } from "../../api/generated";
import { selected } from "../../api/selection";
import { useOnReturn } from "../../components/focus";
import { keyOfPlace, ownerOf } from "../route";
import { foldersTo } from "./paths";
import { keyOfPath, type Site } from "./requests";

/** A file that is written without end is read no more often than this. */
const FILE_PAUSE_MILLIS = 400;
const MARKS_PAUSE_MILLIS = 1500;
const RETRY_MILLIS = 3000;

/** Among its owner's diffs, so that they are also fetched again when its work goes on in a folder that is not watched. */
const keyOfMarks = (place: Place): QueryKey => [...keys.diffs(ownerOf(place)), "marks", keyOfPlace(place)];

export function refreshAll(site: Site): void {
  void refresh(keyOfPath(site));
  void refresh(keyOfMarks(site.place));
}

export type Marks = ReadonlyMap<string, GitMark | "inside">;
const NO_MARKS: Marks = new Map();

function marksOf({ unstaged, staged, conflicts }: GitStatus): Marks {
  const marks = new Map<string, GitMark | "inside">();
  for (const change of [...unstaged.files, ...staged.files, ...conflicts.files]) {
    const path = change.path.replace(/\/$/, "");
    for (const folder of foldersTo(path)) marks.set(folder, "inside");
    marks.set(path, change.mark);
  }
  return marks;
}

/** If Git refuses, there are none, and its own tab says why. */
export function useMarks(place: Place, isWanted: boolean): Marks {
  const { data, isError } = useQuery({
    queryKey: keyOfMarks(place),
    queryFn: () => ask("gitStatus", { type: "git", place, op: { type: "status" } }),
    select: marksOf,
    enabled: isWanted,
    gcTime: 0,
  });
  useOnReturn(() => void refresh(keyOfMarks(place), MARKS_PAUSE_MILLIS));
  return (!isError && data) || NO_MARKS;
}

/** Fetches these folders and files again when they change. The answer is why that cannot be seen as it happens. */
export function useWatch(site: Site, paths: string[]): string | null {
  const [watch] = useState(() => crypto.randomUUID());
  const [unwatched, setUnwatched] = useState<string | null>(null);
  const cursor = useRef(0);
  const wanted = JSON.stringify(paths);
  useEffect(() => {
    let isCurrent = true;
    const take = (news: FileNews): void => {
      setUnwatched(news.unwatched);
      for (const path of news.changed) void refresh(keyOfPath(site, path), FILE_PAUSE_MILLIS);
      if (news.cursor !== cursor.current) void refresh(keyOfMarks(site.place), MARKS_PAUSE_MILLIS);
      cursor.current = news.cursor;
    };
    const follow = async (paths: string[]): Promise<void> => {
      while (isCurrent && paths.length > 0) {
        try {
          const op = { type: "watch", watch, paths, cursor: cursor.current } as const;
          const news = await ask("fileNews", { type: "files", place: site.place, op });
          if (isCurrent) take(news);
        } catch (thrown) {
          const { code, message } = Failure.of(thrown);
          cursor.current = 0;
          if (isCurrent && code !== "disconnected") {
            setUnwatched(message);
            refreshAll(site);
          }
          await new Promise((resolve) => setTimeout(resolve, RETRY_MILLIS));
        }
      }
    };
    void follow(JSON.parse(wanted) as string[]);
    return () => void (isCurrent = false);
  }, [site, watch, wanted]);
  useEffect(() => {
    // If this is lost, the watch ends by itself within a minute.
    const op = { type: "watch" as const, watch, paths: [] };
    const agent = selected();
    return () => void askOf(agent, "fileNews", { type: "files", place: site.place, op }).catch(() => undefined);
  }, [site, watch]);
  return unwatched;
}
