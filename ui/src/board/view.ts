import { useEffect } from "react";
import { create } from "zustand";
import type { ItemSummary, Lane, Status } from "../api/generated";
import { useListing } from "../api/queries";

const PAGE = 30;
/** The Agent searches, but does not filter: with a filter, its largest pages are sifted here. */
const SIFTED_PAGE = 500;
const SIFTED_UNASKED = 2_000;

export interface Filters {
  status: Status | null;
  folder: string | null;
}

export const NO_FILTERS: Filters = { status: null, folder: null };

/** Kept while an item is open, so that the way back leads to the same board. */
export const useBoard = create(() => ({ ...NO_FILTERS, typed: "", stage: "in_progress" as Lane, wantsSearch: false }));

export interface Sieve extends Filters {
  search: string | undefined;
}

export interface LaneView {
  query: ReturnType<typeof useListing>;
  items: ItemSummary[];
  /** `undefined` until it is known. */
  count: number | undefined;
  /** Older items have not been looked at, and may match too. */
  isPartial: boolean;
  isNarrowed: boolean;
}

export function useLane(lane: Lane, { search, status, folder }: Sieve): LaneView {
  const isFiltered = status !== null || folder !== null;
  const query = useListing({ lane, search, limit: isFiltered ? SIFTED_PAGE : PAGE });
  const { data, hasNextPage, isFetching, isError, isPlaceholderData, fetchNextPage } = query;
  const held = data?.items ?? [];
  const items = held.filter((it) => it.status === (status ?? it.status) && it.workspace === (folder ?? it.workspace));
  const isPartial = isFiltered && held.length < (data?.total ?? 0);
  const wantsMore = isPartial && hasNextPage && items.length < PAGE && held.length < SIFTED_UNASKED;
  useEffect(() => {
    if (wantsMore && !isFetching && !isError && !isPlaceholderData) void fetchNextPage({ cancelRefetch: false });
  }, [wantsMore, held.length, isFetching, isError, isPlaceholderData, fetchNextPage]);
  const count = data && (isFiltered ? items.length : data.total);
  return { query, items, count, isPartial, isNarrowed: isFiltered || search !== undefined };
}
