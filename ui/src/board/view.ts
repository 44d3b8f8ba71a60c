import type { Filter } from "../api/cache";
import type { ItemSummary, Lane, ScheduleSummary, Status } from "../api/generated";
import { useListing } from "../api/queries";
import { useSchedules } from "../api/schedules";
import { statePerAgent } from "../api/selection";
import { laneOf, passes } from "../schedule/state";

export const LANES: Lane[] = ["in_progress", "needs_attention", "closed"];
export const CARDS_PER_PAGE = 30;

/** What the board is narrowed to: one status, or schedules of any. */
export type Kind = Status | "schedules";

export const NO_FILTERS = { typed: "", status: null as Kind | null, folder: null as string | null };

/** Kept while an item is open, so that the way back leads to the same board. */
export const useBoard = statePerAgent({ ...NO_FILTERS, stage: "in_progress" as Lane, wantsSearch: false });

export type Sieve = Pick<Filter, "search" | "statuses" | "workspace"> & { onlySchedules?: boolean };

export type Entry = ItemSummary | ScheduleSummary;

interface LaneContent {
  query: ReturnType<typeof useListing>;
  entries: Entry[];
  /** Unknown until the Agent has answered. */
  total: number | undefined;
  hasMore: boolean;
}

/** Open schedules are always in sight: below the work under way, and above what is blocked. Closed ones go by age. */
function arrange(lane: Lane, items: ItemSummary[], schedules: ScheduleSummary[], hasMore: boolean): Entry[] {
  if (lane !== "closed") return lane === "in_progress" ? [...items, ...schedules] : [...schedules, ...items];
  const entries: Entry[] = [...items];
  for (const schedule of schedules) {
    const place = entries.findIndex(({ createdAt }) => Date.parse(createdAt) < Date.parse(schedule.createdAt));
    if (place >= 0) entries.splice(place, 0, schedule);
    else if (!hasMore) entries.push(schedule);
  }
  return entries;
}

export function useLane(lane: Lane, { onlySchedules, ...sieve }: Sieve = {}): LaneContent {
  const query = useListing({ lane, ...sieve, limit: CARDS_PER_PAGE });
  const schedules = (useSchedules().data ?? []).filter((one) => laneOf(one) === lane && passes(one, sieve));
  const listing = onlySchedules ? { items: [], total: 0 } : query.data;
  const hasMore = !onlySchedules && query.hasNextPage;
  return {
    query,
    entries: listing ? arrange(lane, listing.items, schedules, hasMore) : [],
    total: listing && listing.total + schedules.length,
    hasMore,
  };
}
