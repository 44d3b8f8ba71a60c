import type { ScheduleView } from "../../ui/src/api/generated";
import type { App } from "./app";

/** So many seconds from now, in RFC 3339 and in UTC, which is the test desktop's zone. */
export const inSeconds = (seconds: number): string =>
  new Date(Date.now() + seconds * 1000).toISOString().replace(/\.\d+/, "");

/** The time of day of such a moment, with its seconds. */
export const clockOf = (moment: string): string => moment.slice(11, 19);

/** Options for a daily plan whose time does not come while a test runs. */
export const notSoon = (): string[] => ["--every", "day", "--at", clockOf(inSeconds(6 * 3600))];

/** Creates a schedule from the command line, in the project unless the options name a folder, and gives its id. */
export async function addSchedule(app: App, goal: string, ...options: string[]): Promise<string> {
  const folder = options.includes("--dir") ? [] : ["--dir", app.project];
  return (await app.command<ScheduleView>("schedule", "add", ...folder, ...options, "--", goal)).id;
}

export const showSchedule = (app: App, id: string): Promise<ScheduleView> =>
  app.command<ScheduleView>("schedule", "show", id);

/** Runs it by hand, and gives the id of its latest item. */
export async function runNow(app: App, id: string): Promise<string> {
  return (await app.command<ScheduleView>("schedule", "run-now", id)).latest ?? "";
}
