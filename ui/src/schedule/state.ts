import { Failure } from "../api/client";
import type { Lane, ScheduleState, ScheduleSummary, Status } from "../api/generated";
import type { Sieve } from "../board/view";
import { explain } from "../components/feedback";
import { complain } from "../components/toast";
import { currentText, type Text } from "../i18n";

/** Where a schedule stands on the board, and the status by which it is filtered. */
const PLACES: Record<ScheduleState, [Lane, Status]> = {
  active: ["in_progress", "scheduled"],
  paused: ["in_progress", "scheduled"],
  needs_attention: ["needs_attention", "needs_attention"],
  finished: ["closed", "done"],
  cancelled: ["closed", "cancelled"],
};

export const laneOf = ({ status }: ScheduleSummary): Lane => PLACES[status][0];

export const isClosed = (schedule: ScheduleSummary): boolean => laneOf(schedule) === "closed";

const folded = (text: string): string => text.normalize("NFKC").toLowerCase();

export function passes(schedule: ScheduleSummary, { search = "", statuses, workspace }: Sieve): boolean {
  const title = folded(schedule.title);
  return (
    (statuses?.includes(PLACES[schedule.status][1]) ?? true) &&
    (workspace === undefined || workspace === schedule.workspace) &&
    folded(search)
      .split(/\s+/)
      .every((word) => title.includes(word))
  );
}

/** Why a schedule was not changed. */
export function explainOfSchedule(t: Text, thrown: unknown): string {
  return Failure.of(thrown).code === "stale" ? t.schedule.stale : explain(t, thrown);
}

export function complainOfSchedule(thrown: unknown): void {
  complain(explainOfSchedule(currentText(), thrown));
}
