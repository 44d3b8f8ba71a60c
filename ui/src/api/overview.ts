import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { cacheOf, keys, type Fetching } from "./cache";
import { ask, askOf } from "./client";
import type { Digest, Overview } from "./generated";
import { selected, type Agent } from "./selection";

export const overviewOf = (agent: Agent): Fetching<Overview> => ({
  queryKey: keys.overview,
  queryFn: () => askOf(agent, "overview", { type: "overview" }),
});

export function useOverview(agent = selected()): UseQueryResult<Overview> {
  return useQuery(overviewOf(agent), cacheOf(agent));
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
