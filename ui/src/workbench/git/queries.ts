import {
  useInfiniteQuery,
  useQuery,
  type QueryKey,
  type UseInfiniteQueryResult,
  type UseQueryResult,
} from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { useIsLive } from "../../api/agents";
import { keys, refresh } from "../../api/cache";
import { ask, askOf } from "../../api/client";
import type {
  GitBranches,
  GitCommit,
  GitDiff,
  GitLogEntry,
  GitOp,
  GitSetup,
  GitStatus,
  Place,
} from "../../api/generated";
import { selected } from "../../api/selection";
import { useOnReturn } from "../../components/focus";
import { keyOfPlace, ownerOf } from "../route";

const COMMITS_PER_PAGE = 50;
const MOST_WATCHED = 200;
/** A build may write all the time, and a status costs a walk of the whole folder. */
const PAUSE_MILLIS = 400;
const RETRY_MILLIS = 5000;

/** Under its owner's diffs, so that each step of its work fetches these again too. */
const gitKey = (place: Place): QueryKey => [...keys.diffs(ownerOf(place)), "git", keyOfPlace(place)];

export function useStatus(place: Place): UseQueryResult<GitStatus> {
  return useQuery({
    queryKey: [...gitKey(place), "status"],
    queryFn: () => ask("gitStatus", { type: "git", place, op: { type: "status" } }),
    // Nothing tells of the end of a command that was begun elsewhere.
    refetchInterval: ({ state }) => state.data?.busy === true && 1000,
    gcTime: 0,
  });
}

export type Sides = Omit<Extract<GitOp, { type: "diff" }>, "type">;

export function useGitDiff(place: Place, sides: Sides): UseQueryResult<GitDiff> {
  return useQuery({
    queryKey: sides.commit ? ["commit", place, sides] : [...gitKey(place), "diff", sides],
    queryFn: () => ask("gitDiff", { type: "git", place, op: { type: "diff", ...sides } }),
    gcTime: 0,
  });
}

export function useBranches(place: Place): UseQueryResult<GitBranches> {
  return useQuery({
    queryKey: [...gitKey(place), "branches"],
    queryFn: () => ask("gitBranches", { type: "git", place, op: { type: "branches" } }),
    gcTime: 0,
  });
}

export function useLog(place: Place): UseInfiniteQueryResult<GitLogEntry[]> {
  return useInfiniteQuery({
    queryKey: [...gitKey(place), "log"],
    queryFn: ({ pageParam: skip }) =>
      ask("gitLog", { type: "git", place, op: { type: "log", skip, limit: COMMITS_PER_PAGE } }),
    initialPageParam: 0,
    getNextPageParam: (last, pages) => (last.more ? pages.length * COMMITS_PER_PAGE : undefined),
    select: ({ pages }) => pages.flatMap((page) => page.commits),
    gcTime: 0,
  });
}

export function useCommit(place: Place, commit: string): UseQueryResult<GitCommit> {
  return useQuery({
    queryKey: ["commit", place, commit],
    queryFn: () => ask("gitCommit", { type: "git", place, op: { type: "show", commit } }),
    gcTime: 0,
  });
}

export function useSetup(place: Place): UseQueryResult<GitSetup> {
  return useQuery({
    queryKey: [...gitKey(place), "setup"],
    queryFn: () => ask("gitSetup", { type: "git", place, op: { type: "setup" } }),
    gcTime: 0,
  });
}

const fetchAgain = (place: Place): void => void refresh(gitKey(place), PAUSE_MILLIS);

/**
 * Fetches again when the root, `.git` or a folder with a changed file is written, and when the user comes back from
 * another program. Watching every folder of a large repository would use up the system's watches.
 */
export function useLiveStatus(place: Place, status: GitStatus | undefined): void {
  const files = status ? [status.conflicts, status.staged, status.unstaged].flatMap((some) => some.files) : [];
  const folders = new Set(files.map(({ path }) => path.slice(0, Math.max(0, path.lastIndexOf("/")))));
  const joined = [...new Set(["", ".git", ...folders])].slice(0, MOST_WATCHED).join("\0");
  const isWanted = useIsLive() && status !== undefined;
  const held = useRef<{ watch: string; cursor?: number }>({ watch: crypto.randomUUID() });
  useOnReturn(() => fetchAgain(place));
  useEffect(() => {
    const poll = held.current;
    const watch = (paths: string[]) => ask("fileNews", { type: "files", place, op: { type: "watch", ...poll, paths } });
    let isOver = !isWanted;
    const listen = async (): Promise<void> => {
      while (!isOver) {
        const news = await watch(joined.split("\0")).catch(() => null);
        if (isOver) return;
        if (!news) await new Promise((resolve) => setTimeout(resolve, RETRY_MILLIS));
        else if (news.cursor !== poll.cursor) {
          poll.cursor = news.cursor;
          fetchAgain(place);
        }
      }
    };
    void listen();
    return () => {
      isOver = true;
    };
  }, [place, joined, isWanted]);
  useEffect(() => {
    const [{ watch }, agent] = [held.current, selected()];
    return () =>
      void askOf(agent, "fileNews", { type: "files", place, op: { type: "watch", watch, paths: [] } }).catch(() => {});
  }, [place]);
}
