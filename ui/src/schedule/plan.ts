import { parseDate } from "@internationalized/date";
import type { Every, NewPlan, Plan, Start, Zones } from "../api/generated";
import { readWhole } from "../components/limits";
import type { Text } from "../i18n";
import { dayOf, readingOf, shortTime, timeOf, todayIn } from "./times";
import { zoneOf } from "./zones";

export type Repeat = "once" | Every;

/** When to run, as it is being typed. */
export interface PlanDraft {
  repeat: Repeat;
  /** The one day, or the first. `null` until the user touches it, and so with `zone`: the default shows. */
  day: string | null;
  time: string;
  zone: string | null;
  weekdays: Plan["weekdays"];
  monthDay: string;
  end: "never" | "date" | "count";
  until: string | null;
  count: string;
}

export const BLANK_PLAN: PlanDraft = {
  repeat: "once",
  day: null,
  time: "09:00",
  zone: null,
  weekdays: ["Mon"],
  monthDay: "1",
  end: "never",
  until: null,
  count: "10",
};

/** One time for an item, or the plan of a schedule. */
export type When = { at: string; zone: string } | { plan: NewPlan };

/** By default one time is tomorrow, and a plan begins today. */
export function firstDay({ day, repeat }: PlanDraft, zone: string): string {
  const ahead = { days: repeat === "once" ? 1 : 0 };
  return day ?? parseDate(todayIn(zone)).add(ahead).toString();
}

/** What the Agent is asked, or what keeps the draft from being that. Whether it makes sense is the Agent's to say. */
export function whenOf(t: Text, draft: PlanDraft, zones: Zones | undefined): When | string {
  const { repeat, end } = draft;
  const zone = zoneOf(draft.zone, zones);
  const time = draft.time.normalize("NFKC").trim();
  if (!/^\d\d?:\d\d(:\d\d)?$/.test(time)) return t.schedule.badTime;
  if (repeat === "once") return { at: `${firstDay(draft, zone)} ${time}`, zone };
  const [monthDay, count] = [readWhole(draft.monthDay), readWhole(draft.count)];
  if (repeat === "week" && draft.weekdays.length === 0) return t.schedule.noWeekday;
  if (repeat === "month" && monthDay === null) return t.schedule.badMonthDay;
  if (end === "date" && draft.until === null) return t.schedule.noLastDay;
  if (end === "count" && count === null) return t.schedule.badCount;
  return {
    plan: {
      every: repeat,
      on: repeat === "week" ? draft.weekdays : repeat === "month" ? [String(monthDay)] : undefined,
      at: time,
      zone,
      from: draft.day ?? undefined,
      until: (end === "date" && draft.until) || undefined,
      count: (end === "count" && count) || undefined,
    },
  };
}

export function draftOfPlan({ every, weekdays, monthDay, at, zone, from, until, count }: Plan): PlanDraft {
  return {
    repeat: every,
    day: from,
    time: shortTime(at),
    zone,
    weekdays: weekdays.length > 0 ? weekdays : BLANK_PLAN.weekdays,
    monthDay: String(monthDay ?? BLANK_PLAN.monthDay),
    end: until !== null ? "date" : count !== null ? "count" : "never",
    until,
    count: String(count ?? BLANK_PLAN.count),
  };
}

/** A day that has passed is not offered again. */
export function draftOfStart({ at, zone }: Start): PlanDraft {
  const reading = readingOf(at, zone);
  const day = Date.parse(at) > Date.now() ? dayOf(reading.local) : null;
  return { ...BLANK_PLAN, day, time: timeOf(reading.local), zone: reading.zone };
}
