import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { keys } from "./cache";
import { ask } from "./client";
import type { Digest, Overview } from "./generated";

export function useOverview(): UseQueryResult<Overview> {
  return useQuery({ queryKey: keys.overview, queryFn: () => ask("overview", { type: "overview" }) });
}

/** A span such as `24h` ends when it is asked for, so nothing is kept once it is out of sight. */
export function useDigest(since: string | undefined): UseQueryResult<Digest> {
  return useQuery({
    queryKey: [...keys.digests, since],
    queryFn: () => ask("digest", { type: "digest", since }),
    placeholderData: (previous) => previous,
    gcTime: 0,
  });
}
