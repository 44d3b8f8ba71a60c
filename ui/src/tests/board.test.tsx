import { screen, waitFor, within } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import { item } from "./samples";
import { openWindow, refusal } from "./window";

const lane = async (name: string) => within(await screen.findByRole("region", { name }));
const stopped = () =>
  item({
    status: "needs_attention",
    lane: "needs_attention",
    need: { cause: { type: "stopped" }, text: "", ways: [{ type: "resume" }] },
  });

test("a notice changes a card in place, and moves it when its lane changes", async () => {
  const one = item();
  const { tell, state } = await openWindow({ items: [one] });
  await (await lane("In progress")).findByText("Mend the parser");

  state.items = [{ ...one, title: "Renamed", version: 11 }];
  await tell({ type: "item", item: state.items[0], messages: 0 });
  await (await lane("In progress")).findByText("Renamed");

  state.items = [{ ...one, status: "done", lane: "closed", version: 12 }];
  await tell({ type: "item", item: state.items[0], messages: 0 });
  await (await lane("Closed")).findByText("Mend the parser");
  await (await lane("In progress")).findByText("Hand over a goal, and follow it here.");
});

test("a gap in the notices fetches everything again", async () => {
  const { tell, state } = await openWindow({ items: [item()] });
  await (await lane("In progress")).findByText("Mend the parser");
  await tell({ type: "settings" });
  state.items = [item({ title: "Never announced" })];
  await tell({ type: "settings" }, 3);
  await (await lane("In progress")).findByText("Never announced");
});

test("the board pages and searches, and the sidebar is left alone", async () => {
  const closed = Array.from({ length: 31 }, (_, n) => item({ title: `Old ${n}`, status: "done", lane: "closed" }));
  const { user } = await openWindow({ items: [item(), ...closed] });
  await user.click(await screen.findByText("Show more"));
  await screen.findByText("Old 30");
  expect(screen.queryByText("Show more")).toBeNull();

  await user.type(screen.getByRole("searchbox"), "Old 7");
  await (await lane("In progress")).findByText("Nothing here matches.");
  await waitFor(() => expect(screen.getAllByText(/^Old/)).toHaveLength(1));
  within(screen.getByRole("navigation", { name: "Navigation" })).getByText("Mend the parser");
});

test("a card's way out takes one click, and a stale one is not repeated", async () => {
  const one = stopped();
  const { user, sent } = await openWindow({
    items: [one],
    answers: {
      change: () => {
        throw refusal("stale");
      },
    },
  });
  await user.click(await screen.findByRole("button", { name: "Resume" }));
  expect((await screen.findByRole("alert")).textContent).toContain("The item changed in the meantime");
  expect(sent("change")).toMatchObject([{ item: one.id, revision: 4, change: { type: "resume" } }]);
});

test("without a connection nothing can be changed, and the sidebar says that it may be out of date", async () => {
  const { signal } = await openWindow({ items: [stopped()] });
  const resume = await screen.findByRole("button", { name: "Resume" });
  await signal({ type: "lost", agent: null, error: refusal("disconnected", "The Agent went away.") });
  screen.getByText("May be out of date");
  expect(resume.disabled).toBe(true);
  await signal({ type: "connected", agent: null });
  await waitFor(() => expect(resume.disabled).toBe(false));
});

test("a narrow window has stage tabs and a drawer", async () => {
  const { user } = await openWindow({ items: [stopped()], width: 420 });
  await user.click(await screen.findByRole("tab", { name: /Needs attention/ }));
  await screen.findByText("You stopped this item");
  await user.click(screen.getByRole("button", { name: "Open navigation" }));
  await within(screen.getByRole("dialog")).findByText("Mend the parser");
});

test.each([
  ["C", "Work items"],
  ["zh_CN.UTF-8", "工作项"],
  ["de-DE", "Work items"],
])("the system language %s gives %s", async (language, heading) => {
  vi.spyOn(navigator, "language", "get").mockReturnValue(language);
  await openWindow({ items: [item()] });
  expect((await screen.findByRole("heading", { level: 1 })).textContent).toBe(heading);
});

test("a card leaves a filtered board when it no longer matches, and drafts never hide started items", async () => {
  const one = item();
  const drafts = Array.from({ length: 120 }, (_, n) => item({ title: `Draft ${n}`, status: "draft" }));
  const { user, tell, state } = await openWindow({ items: [...drafts, one] });
  await within(await screen.findByRole("navigation", { name: "Navigation" })).findByText("Mend the parser");
  await user.click(screen.getByLabelText("Filter"));
  await user.click(screen.getByLabelText("Status"));
  await user.click(screen.getByRole("option", { name: "Running" }));
  // Escape reaches the filters only once their list has given the focus back.
  await waitFor(async () => {
    await user.keyboard("{Escape}");
    expect(screen.queryByLabelText("Status")).toBeNull();
  });
  await (await lane("In progress")).findByText("Mend the parser");

  state.items = [{ ...one, status: "ready", version: 11 }];
  await tell({ type: "item", item: state.items[0], messages: 0 });
  await (await lane("In progress")).findByText("Nothing here matches.");
});

test("a card counts the running Actions that it does not name", async () => {
  const { createdAt } = item();
  const underway = ["running", "running", "ready"].map((status, place) => ({
    number: place + 1,
    objective: "Build",
    status,
    vp: null,
    createdAt,
  }));
  await openWindow({ items: [item({ underway })] });
  await screen.findByText("and 1 more");
});

test("a schedule's item that found all in order has no flag on its card, and says so when opened", async () => {
  const done = { status: "done", lane: "closed", flagged: 1 };
  const items = [item({ ...done, title: "Calm", nothingToDo: true }), item({ ...done, title: "Doubtful" })];
  const { user } = await openWindow({ items });
  await screen.findByText("Doubtful");
  expect(screen.getAllByRole("img", { name: "1 proof has a flag." })).toHaveLength(1);
  await user.click(screen.getByText("Calm"));
  await screen.findByText("There was nothing to do.");
});

test("a card shows a question without its options", async () => {
  const need = { cause: { type: "question", action: null }, text: "Which port?\n\n1. Eighty\n2. Ninety", ways: [] };
  await openWindow({ items: [item({ status: "waiting", lane: "needs_attention", need })] });
  expect((await screen.findByText(/Which port/)).closest(".card").textContent).not.toContain("Eighty");
});
