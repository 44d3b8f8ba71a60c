import {
  useInfiniteQuery,
  useIsMutating,
  useMutation,
  useQuery,
  type UseInfiniteQueryResult,
  type UseQueryResult,
} from "@tanstack/react-query";
import { useSettled } from "../components/settled";
import { cache, keys, refresh, type Fetching } from "./cache";
import { useCanChange } from "./change";
import { ask, type Failure } from "./client";
import type {
  OccurrenceView,
  Preview,
  Request,
  ScheduleChange,
  ScheduleSummary,
  ScheduleView,
  Zones,
} from "./generated";
import { once } from "./once";

const OCCURRENCES_PER_PAGE = 20;
/** The first time of a preview passes with no notice. */
const PREVIEW_MILLIS = 30_000;

export const SCHEDULES: Fetching<ScheduleSummary[]> = {
  queryKey: keys.schedules,
  queryFn: () => ask("schedules", { type: "schedules" }),
};

export function useSchedules(): UseQueryResult<ScheduleSummary[]> {
  return useQuery(SCHEDULES);
}

function newerOf(schedule: ScheduleView): ScheduleView {
  const held = cache.getQueryData<ScheduleView>(keys.schedule(schedule.id));
  return held && held.version > schedule.version ? held : schedule;
}

export function keepSchedule(schedule: ScheduleView): void {
  cache.setQueryData(keys.schedule(schedule.id), newerOf(schedule));
}

/** With no id, nothing is asked for. */
export function useSchedule(id: string): UseQueryResult<ScheduleView> {
  return useQuery({
    queryKey: keys.schedule(id),
    queryFn: async () => newerOf(await ask("schedule", { type: "schedule", schedule: id })),
    enabled: id !== "",
  });
}

export function useOccurrences(schedule: string): UseInfiniteQueryResult<OccurrenceView[]> {
  return useInfiniteQuery({
    queryKey: keys.occurrences(schedule),
    queryFn: ({ pageParam }) =>
      ask("occurrences", { type: "occurrences", schedule, before: pageParam, limit: OCCURRENCES_PER_PAGE }),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: (last) => {
      const oldest = last.at(-1)?.number ?? 0;
      return oldest > 1 ? oldest : undefined;
    },
    select: ({ pages }) => pages.flat(),
  });
}

export function useZones(isWanted = true): UseQueryResult<Zones> {
  return useQuery({ queryKey: ["zones"], queryFn: () => ask("zones", { type: "zones" }), enabled: isWanted });
}

export type PreviewRequest = Extract<Request, { type: "preview" | "previewOnce" }>;

/** Asked for once the user has paused in typing. Until then the last answer stands. */
export function usePreview(request: PreviewRequest | null): UseQueryResult<Preview> {
  const settled = useSettled(JSON.stringify(request));
  return useQuery({
    queryKey: ["preview", settled],
    queryFn: () => ask("preview", JSON.parse(settled) as PreviewRequest),
    enabled: settled !== "null",
    placeholderData: (previous) => previous,
    refetchInterval: PREVIEW_MILLIS,
    gcTime: 0,
  });
}

/** The schedule as the user saw it. */
type Seen = Pick<ScheduleSummary, "id" | "revision">;

export async function changeSchedule({ id, revision }: Seen, change: ScheduleChange): Promise<ScheduleView> {
  try {
    const schedule = await once(`${id}/${change.type}`, { change, revision }, (requestId) =>
      ask("schedule", { type: "changeSchedule", requestId, schedule: id, revision, change }),
    );
    keepSchedule(schedule);
    return schedule;
  } catch (thrown) {
    void refresh(keys.schedule(id));
    void refresh(keys.schedules);
    throw thrown;
  }
}

interface Handlers {
  onDone?: (schedule: ScheduleView) => void;
  onError: (failure: Failure) => void;
}

export interface ScheduleChanger {
  run: () => void;
  /** Also when it was begun before the page was last left. */
  isPending: boolean;
  isDisabled: boolean;
}

export function useScheduleChange(
  seen: Seen,
  type: Exclude<ScheduleChange["type"], "edit">,
  { onDone, onError }: Handlers,
): ScheduleChanger {
  const mutationKey = [type, seen.id];
  const { mutate } = useMutation({
    mutationKey,
    mutationFn: (of: Seen) => changeSchedule(of, { type }),
    onSuccess: onDone,
    onError,
  });
  return { run: () => mutate(seen), isPending: useIsMutating({ mutationKey }) > 0, isDisabled: !useCanChange() };
}
