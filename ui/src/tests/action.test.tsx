import { screen, within } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import { action, item, reply, step } from "./samples";
import { openItem } from "./window";

// jsdom has no IndexedDB, which the Workbench opens.
vi.mock("idb-keyval", () => ({ createStore() {}, values: async () => [], set: async () => {}, del: async () => {} }));

const pane = async () => within(await screen.findByRole("region", { name: "Actions" }));
const waysOf = (number: number, ...types: string[]) => types.map((type) => ({ type, action: number }));
const never = () => new Promise(() => {});

const run = (changes = {}) => ({
  number: 1,
  status: "completed",
  assignment: { vp: "Builder", model: "local/small", fallback: null, effort: null },
  access: "workspace",
  warnings: [],
  startedAt: "2026-03-02T09:00:00Z",
  endedAt: "2026-03-02T09:01:00Z",
  parked: false,
  requests: 2,
  usage: { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 },
  refusals: 0,
  summary: null,
  response: null,
  files: [],
  findings: [],
  ...changes,
});

function isolated(fate: string, removed: boolean, changes = {}) {
  const none = { named: [], count: 0 };
  const usual = { folder: "/trees/1", base: "a", tip: "b", paths: none, contains: [], conflicts: none, kept: false };
  const worktree = { ...usual, fate: { type: fate, by: 2 }, removed };
  const ended = { status: "completed", eligible: false, ways: [] };
  return item({ actions: [action({ ...ended, workspace: "isolated-write", worktree, runs: [run(changes)] })] });
}

test("a second command that was cut off is named above the tabs, and beside its Retry", async () => {
  const ways = (number: number) => waysOf(number, "reply", "retry", "close");
  const needs = ["make deploy", "make mail"].map((command, place) => ({
    cause: { type: "uncertain", action: place + 1, command },
    text: command,
    ways: ways(place + 1),
  }));
  const actions = [1, 2].map((number) => action({ number, status: "waiting", ways: ways(number) }));
  const { user } = await openItem(item({ status: "waiting", lane: "needs_attention", need: needs[0], needs, actions }));
  const others = (await screen.findByText("Also waiting for you")).parentElement;
  expect(others.textContent).toMatch(/effect is unknown · make mailAction 2$/);
  await user.click(within(others).getByRole("button", { name: "Action 2" }));
  const detail = await pane();
  await detail.findByText("make mail");
  detail.getByText(/The command is not run again by itself/);
  detail.getByRole("button", { name: "Retry" });
});

test("an Action with no attempt left offers the budget, and nothing that would be refused", async () => {
  const ways = [{ type: "extend" }, ...waysOf(1, "close")];
  const { user } = await openItem(item({ actions: [action({ status: "failed", ways })] }), {}, "?actions=1");
  const detail = await pane();
  await detail.findByText(/It has used all its attempts/);
  expect(detail.queryByRole("button", { name: /^(Retry|Reply)/ })).toBeNull();
  await user.click(detail.getByRole("button", { name: "Extend budget" }));
  await screen.findByLabelText("Attempts per Action");
});

test("the executor of an Action that has yet to run can be chosen while the item works", async () => {
  const { user, sent } = await openItem(item({ actions: [action({ status: "ready" })] }), {}, "?actions=1");
  await user.click(await screen.findByRole("button", { name: "Run with…" }));
  await user.click(await screen.findByRole("button", { name: /Effort/ }));
  await user.click(await screen.findByRole("option", { name: "High" }));
  await user.click(await screen.findByRole("button", { name: "Run" }));
  expect(sent("change")).toMatchObject([{ change: { type: "retry", action: 1, policy: { effort: "high" } } }]);
});

test("a Run's plan and its latest checklist stand out from its calls", async () => {
  const calling = (name: string, given: object) => ({
    ...reply(""),
    calls: [{ id: "call_1", name, subject: "", arguments: JSON.stringify(given) }],
  });
  const todos = (status: string) => calling("TodoWrite", { todos: [{ content: "Split the lexer", status }] });
  const bodies = [
    calling("StartPlan", { goal: "Lean", approach: "Lexer first" }),
    todos("pending"),
    todos("completed"),
  ];
  const steps = bodies.map((body, place) => step(place + 1, body));
  await openItem(item({ actions: [action()] }), { steps }, "?actions=1");
  within(await screen.findByRole("group", { name: "Plan" })).getByText("Lexer first");
  expect(screen.getByRole("group", { name: "Checklist" }).textContent).toBe("Checklist1 of 1 doneSplit the lexer");
  expect(screen.getAllByRole("button", { name: /^TodoWrite/ })).toHaveLength(1);
});

test("an Action's words can be copied and exported, once they are there whole", async () => {
  const answers = { step: () => ({ type: "steps", value: [step(1, reply("The start and the end"))] }) };
  const steps = [step(1, reply("The start"), true)];
  const { user } = await openItem(item({ actions: [action()] }), { steps, answers }, "?actions=1");
  const detail = await pane();
  await detail.findByText("The start");
  expect(detail.queryByRole("button", { name: "Copy" })).toBeNull();
  await user.click(detail.getByRole("button", { name: "Show more" }));
  await user.click(await detail.findByRole("button", { name: "Copy" }));
  expect(await navigator.clipboard.readText()).toBe("The start and the end");
  detail.getByRole("button", { name: "Export" });
});

test.each([
  ["apart", false, "1"],
  ["merged", true, null],
])("a link of an Action whose worktree is %s opens the file where it is now", async (fate, removed, worktree) => {
  const one = isolated(fate, removed, { summary: "See [the notes](/trees/1/notes.md)." });
  const { user } = await openItem(one, { answers: { workbench: never } }, "?actions=1");
  await user.click(await screen.findByRole("link", { name: "the notes" }));
  const route = new URLSearchParams(location.hash.split("?")[1]);
  expect([route.get("file"), route.get("worktree")]).toEqual(["notes.md", worktree]);
});

test("a link into a worktree that was dropped stays text", async () => {
  await openItem(isolated("dropped", true, { summary: "See [the notes](notes.md)." }), {}, "?actions=1");
  expect((await screen.findByText("the notes")).tagName).toBe("SPAN");
});

test("what was seen in a worktree names its criterion and its verdict, and opens the files that it cites", async () => {
  const files = [{ path: "lexer.rs", digest: "d" }];
  const ground = { type: "judgement", met: false, note: "Too long.", files, changed: [], checkpoint: null };
  const one = isolated("apart", false, { findings: [{ criterion: 2, ground }] });
  const { user } = await openItem(one, { answers: { workbench: never } }, "?actions=1");
  await user.click(await screen.findByRole("button", { name: "Brief and Runs" }));
  const finding = screen.getByRole("group", { name: "Criterion 2" });
  expect(finding.textContent).toMatch(/^Criterion 2Not metToo long\./);
  await user.click(within(finding).getByRole("button", { name: "lexer.rs" }));
  expect(location.hash).toMatch(/file=lexer\.rs/);
});

test("an Action's Undo names the others whose work goes with it", async () => {
  const resolver = action({ number: 4, undoneWith: [1, 2], footprint: { canUndo: true, canRedo: false } });
  const { user } = await openItem(item({ actions: [resolver] }), { answers: { diff: never } }, "?actions=4");
  const detail = await pane();
  await user.click(await detail.findByRole("tab", { name: "Changes" }));
  await detail.findByText(/include the work of Action 1 and Action 2\. It is undone and redone/);
});

test("Outputs and an Action's Changes name the others whose work it includes, also with nothing to undo", async () => {
  const actions = [action({ number: 3, undoneWith: [4] }), action({ number: 4, undoneWith: [1, 2] })];
  const one = item({ actions, outputs: [{ path: "a.md", action: 4 }] });
  const { user } = await openItem(one, { answers: { diff: never } }, "?tab=outputs&actions=4");
  const said = await screen.findByText(/files include the work of/);
  expect(said.textContent).toBe("Action 4's files include the work of Action 1 and Action 2.");
  const detail = await pane();
  await user.click(await detail.findByRole("tab", { name: "Changes" }));
  await detail.findByText("These changes include the work of Action 1 and Action 2.");
});

test("an Action's title sets code apart, and its merged worktree reads Integrated", async () => {
  const one = isolated("merged", true);
  one.actions[0].objective = "Add the `colon` format";
  const { user } = await openItem(one);
  const detail = await pane();
  await user.click(await detail.findByText("colon", { selector: "code" }));
  await screen.findByText("Integrated");
  screen.getByText("colon", { selector: ".objective code" });
});
