import { fromDate, toCalendarDateTime } from "@internationalized/date";
import type { Plan } from "../api/generated";
import type { Text } from "../i18n";

export const WEEKDAYS: Plan["weekdays"] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/** What a clock shows, as YYYY-MM-DDTHH:MM:SS. */
export interface Reading {
  local: string;
  zone: string;
}

const LOCAL_LENGTH = "YYYY-MM-DDTHH:MM:SS".length;

export const dayOf = (local: string): string => local.slice(0, "YYYY-MM-DD".length);

/** Without its seconds, unless it has any. */
export const shortTime = (time: string): string => time.replace(/^(\d\d:\d\d):00$/, "$1");

export const timeOf = (local: string): string => shortTime(local.slice("YYYY-MM-DDT".length, LOCAL_LENGTH));

export const toMinute = (local: string): string => `${local.slice(0, -2)}00`;

/** The Agent's own offset is trusted where it gives one. A zone that the webview has never heard of is read as UTC. */
export function readingOf(at: string, zone: string): Reading {
  if (!at.endsWith("Z")) return { local: at.slice(0, LOCAL_LENGTH), zone };
  try {
    const local = toCalendarDateTime(fromDate(new Date(at), zone)).toString();
    return { local: local.slice(0, LOCAL_LENGTH), zone };
  } catch {
    return { local: at.slice(0, LOCAL_LENGTH), zone: "UTC" };
  }
}

export function todayIn(zone: string): string {
  return dayOf(readingOf(new Date().toISOString(), zone).local);
}

/** What the user's own clock shows then. */
export function ownLocal(at: string): string {
  const date = new Date(at);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, LOCAL_LENGTH);
}

export function localWords(t: Text, local: string): string {
  return t.schedule.dayAndTime(t.format.day(dayOf(local)), timeOf(local));
}

/** Nothing, where the user's clock shows the same. */
export function ownWords(t: Text, at: string, zone: string): string | null {
  const [there, own] = [readingOf(at, zone).local, ownLocal(at)];
  if (there === own) return null;
  return t.schedule.yourTime(dayOf(there) === dayOf(own) ? timeOf(own) : localWords(t, own));
}

export function weekdayName(t: Text, day: Plan["weekdays"][number], width: "short" | "long"): string {
  return t.format.weekday(WEEKDAYS.indexOf(day), width);
}

export function planWords(t: Text, { every, weekdays, monthDay, at }: Plan): string {
  const [words, time] = [t.schedule.plan, shortTime(at)];
  if (every === "month") return words.month(monthDay ?? 1, time);
  if (every !== "week") return words[every](time);
  const width = weekdays.length > 2 ? "short" : "long";
  return words.week(t.format.list(weekdays.map((day) => weekdayName(t, day, width))), time);
}
