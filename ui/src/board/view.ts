import { create } from "zustand";
import type { Filter } from "../api/cache";
import type { Lane, Status } from "../api/generated";
import { useListing } from "../api/queries";

const PAGE = 30;

export const NO_FILTERS = { typed: "", status: null as Status | null, folder: null as string | null };

/** Kept while an item is open, so that the way back leads to the same board. */
export const useBoard = create(() => ({ ...NO_FILTERS, stage: "in_progress" as Lane, wantsSearch: false }));

export type Sieve = Pick<Filter, "search" | "statuses" | "workspace">;

export function useLane(lane: Lane, sieve: Sieve = {}): ReturnType<typeof useListing> {
  return useListing({ lane, ...sieve, limit: PAGE });
}
