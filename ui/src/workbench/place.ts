import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { ask } from "../api/client";
import type { Place, Workbench } from "../api/generated";
import { keyOfPlace } from "./route";

export const PLACES = ["workbench"];

/** What a place is. Files, Git and Terminal are shown only once this is answered. */
export function usePlace(place: Place): UseQueryResult<Workbench> {
  return useQuery({
    queryKey: [...PLACES, keyOfPlace(place)],
    queryFn: () => ask("workbench", { type: "workbench", place }),
    gcTime: 0,
  });
}
