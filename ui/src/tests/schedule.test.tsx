import { screen, waitFor, within } from "@testing-library/react";
import { expect, test } from "vitest";
import { zoneOf } from "../schedule/zones";
import { item, schedule } from "./samples";
import { openItem, openWindow, refusal } from "./window";

const button = (name: string | RegExp) => screen.findByRole("button", { name });
const lane = (name: string) => within(screen.getByLabelText(name, { selector: "section" }));
const openSchedule = (one, answers = {}) => openWindow({ schedules: [one], hash: `#/schedule/${one.id}`, answers });

async function openDialog(answers) {
  const opened = await openWindow({ hash: "#/new", answers });
  const fill = async (label: string, text: string) => {
    await opened.user.clear(await screen.findByLabelText(label, { selector: "input, textarea" }));
    await opened.user.paste(text);
  };
  await fill("Goal", "Tidy up");
  await fill("Folder", "/projects/parser");
  await opened.user.click(screen.getByText("Schedule"));
  return { ...opened, fill };
}

test.each([
  ["berlin", "Europe/Berlin"],
  [" NEW york ", "America/New_York"],
  ["são paulo", "America/Sao_Paulo"],
  ["utc", "UTC"],
  ["", "Asia/Tokyo"],
  ["europe", "europe"],
])("the zone %j is read as %s", (typed, zone) => {
  const all = ["America/New_York", "America/Sao_Paulo", "Etc/UTC", "Europe/Berlin", "Europe/Paris", "UTC"];
  expect(zoneOf(typed, { own: "Asia/Tokyo", all })).toBe(zone);
});

test("a monthly plan is sent as typed, and the Agent's times are shown with their gaps in order", async () => {
  const made = schedule();
  const due = ["2090-02-28T02:30:00+01:00", "2090-04-30T02:30:00+02:00"];
  const { user, sent, fill } = await openDialog({
    createSchedule: () => ({ type: "schedule", value: made }),
    preview: () => ({ type: "preview", value: { zone: "Europe/Berlin", due, gaps: ["2090-03-31T02:30:00"] } }),
  });
  expect(location.hash).toBe("#/");
  await user.click(screen.getByText("Every month"));
  await fill("Day of the month", "31");
  screen.getByText("A shorter month has it on its last day.");
  await fill("Time (24-hour)", "half past two");
  screen.getByText(/Write the time on the 24-hour clock/);
  await fill("Time (24-hour)", "２：３０");
  await fill("Only if", "test -s inbox");
  await fill("Time zone", "berlin");
  await user.tab();
  expect((await screen.findByLabelText("Next runs, in Europe/Berlin")).textContent).toMatch(
    /Feb 28, 2090, 02:30.*Mar 31, 2090 is skipped: the clocks jump over 02:30.*Apr 30, 2090, 02:30/,
  );
  await user.click(screen.getByText("Create schedule"));
  await waitFor(() => expect(location.hash).toBe(`#/schedule/${made.id}`));
  const [{ plan, onlyIf, item: work }] = sent("createSchedule");
  expect(plan).toEqual({ every: "month", on: ["31"], at: "2:30", zone: "Europe/Berlin" });
  expect([onlyIf, work.unattended, work.at]).toEqual(["test -s inbox", true, undefined]);
});

test("one time makes an item, on the day that was picked, and Unattended can be turned off", async () => {
  const { user, sent } = await openDialog({ create: () => ({ type: "item", value: item() }) });
  await user.click(document.querySelector(".calendar [slot=next]"));
  await user.click(screen.getByText("15"));
  await user.click(screen.getByLabelText("Unattended"));
  await user.click(screen.getByText("Create and schedule"));
  await waitFor(() => expect(sent("create")).toHaveLength(1));
  expect(sent("create")[0].item).toMatchObject({
    at: expect.stringMatching(/-15 09:00$/),
    zone: "UTC",
    unattended: false,
  });
});

test("schedules stand in their lanes, move by notice, and obey search and filters", async () => {
  const [open, ended] = [schedule(), schedule({ title: "Old report", status: "finished", next: null })];
  const { user, state, tell } = await openWindow({ items: [item()], schedules: [open, ended] });
  await screen.findByText("Every weekday at 07:00", { selector: "[aria-label='In progress'] *" });
  lane("In progress").getByText("Mon, Mar 6, 2090, 07:00");
  lane("Closed").getByText("Old report");

  state.schedules[0] = { ...open, status: "needs_attention", next: null };
  await tell({ type: "schedule", schedule: state.schedules[0] });
  await lane("Needs attention").findByText(/^Paused itself/);
  screen.getByLabelText("1 needs attention");

  await user.type(screen.getByPlaceholderText("Search work items"), "REPORT old");
  await lane("Needs attention").findByText("Nothing here matches.");
  lane("Closed").getByText("Old report");
  await user.keyboard("{Escape}");
  await lane("In progress").findByText("Mend the parser");

  await user.click(screen.getByLabelText("Filter"));
  await user.click(await button(/Status/));
  await user.click(await screen.findByRole("option", { name: "Schedules" }));
  await lane("In progress").findByText("Nothing here matches.");
  lane("Needs attention").getByText(open.title);
});

test("the history gives each skip its reason, and is fetched a page at a time", async () => {
  const skips = [
    { type: "missed" },
    { type: "overlap", item: "earlier" },
    { type: "gap", local: "2026-03-29T02:30:00" },
    { type: "paused" },
  ];
  const line = (number: number) => ({
    number,
    due: "2026-03-29T01:30:00Z",
    rehearsal: false,
    item: null,
    result: skips[number - 1] ? { type: "skipped", skip: skips[number - 1] } : { type: "started", item: "gone" },
  });
  const { user } = await openSchedule(schedule(), {
    occurrences: ({ before }) => ({ type: "occurrences", value: (before === 3 ? [2, 1] : [5, 4, 3]).map(line) }),
  });
  await screen.findByText("There was no 02:30 that day: the clocks jumped over it.");
  screen.getByText("The schedule was paused.");
  screen.getByText("A deleted item");
  await user.click(screen.getByText("Show earlier"));
  await screen.findByText(/The machine was off or asleep/);
  expect(screen.getByText("See that item").getAttribute("href")).toBe("#/item/earlier");
  expect(screen.queryByText("Show earlier")).toBeNull();
});

test("an edit keeps what no field shows, and is not laid over a change that the user has not heard of", async () => {
  const attachments = ["a", "b"].map((id) => ({ id, name: `${id}.txt`, mediaType: "text/plain", bytes: 4 }));
  const one = schedule({ attachments, onlyIf: "true" });
  Object.assign(one.item, {
    target: "response",
    customDelivery: "A table",
    criteria: [{ text: "It builds", check: "make" }],
    limits: { ...one.item.limits, requests: 7 },
  });
  const { user, sent, state, tell } = await openSchedule(one, {
    changeSchedule: ({ revision }) => {
      if (revision !== 3) throw refusal("stale");
      return { type: "schedule", value: state.schedules[0] };
    },
  });
  await user.click(await screen.findByText("Edit"));
  await user.click(screen.getByLabelText("Remove a.txt"));
  await user.clear(screen.getByLabelText("Only if"));
  state.schedules[0] = { ...one, revision: 3, version: 6 };
  await tell({ type: "schedule", schedule: state.schedules[0] });
  await user.click(screen.getByText("Save"));
  await screen.findByText(/The schedule changed in the meantime/);
  await user.click(screen.getByText("Save"));
  await screen.findByText("The schedule is saved.");
  const { change } = sent("changeSchedule").at(-1);
  expect(change).toMatchObject({ onlyIf: "", keepAttachments: ["b"], plan: { at: "07:00", from: "2026-03-02" } });
  expect(change.item).toEqual({ ...one.item, limits: { requests: 7 }, memory: undefined });
});

test("an item that is held for another has no time, and a zone that the webview lacks is shown as UTC", async () => {
  const waiting = { status: "scheduled", busy: false } as const;
  const timed = item({ ...waiting, start: { at: "2090-03-06T06:00:00Z", zone: "Mars/Olympus", paused: false } });
  const held = item(waiting);
  await openItem(timed, { items: [timed, held] });
  expect((await screen.findByText("Starts by itself")).parentElement.textContent).toMatch(/2090, 06:00 UTC/);
  location.hash = `#/item/${held.id}`;
  await screen.findByText("Starts when an earlier item is done", { selector: ".notices *" });
  expect(screen.queryByText("New time…")).toBeNull();
});
