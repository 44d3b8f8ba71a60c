import { act, screen, waitFor, within } from "@testing-library/react";
import { expect, test } from "vitest";
import { complain } from "../components/toast";
import { action, item, reply, step } from "./samples";
import { openItem, refusal } from "./window";

const button = (name: string | RegExp) => screen.findByRole("button", { name });
const spent = () =>
  item({
    status: "needs_attention",
    lane: "needs_attention",
    need: {
      cause: { type: "budget", reason: "requests", lifted: false },
      text: "All used.",
      ways: [{ type: "extend" }],
    },
  });

test("extending takes a confirmation and does not resume", async () => {
  const { user, sent } = await openItem(spent());
  await user.click(await button("Extend budget"));
  await user.type(screen.getByLabelText("Requests"), "50{Enter}");
  expect(screen.getByRole("dialog").textContent).toContain("200 + 50 = 250");
  expect(sent("change")).toEqual([]);
  await user.click(await button("Confirm addition"));
  await screen.findByText("The budget is extended.");
  expect(sent("change")).toMatchObject([{ revision: 4, change: { type: "extend", additions: { requests: 50 } } }]);
});

test("an addition is confirmed against what was reviewed, and a refused one must be reviewed again", async () => {
  const one = spent();
  const { user, sent, state, tell } = await openItem(one, {
    answers: {
      change: () => {
        throw refusal("stale");
      },
    },
  });
  await user.click(await button("Extend budget"));
  await user.type(screen.getByLabelText("Requests"), "50{Enter}");
  state.items = [{ ...one, title: "Moved on", revision: 5, version: 11 }];
  await tell({ type: "item", item: state.items[0], messages: 0 });
  await screen.findByText("Moved on", { selector: "h1" });
  await user.click(await button("Confirm addition"));
  await button("Review");
  expect(screen.getByLabelText("Requests").value).toBe("50");
  expect(sent("change")).toMatchObject([{ revision: 4 }]);
});

test("Goals shows the basis, the command and its output, and leads to the Action", async () => {
  const ground = {
    type: "check",
    command: "npm test",
    ending: { type: "exited", code: 0 },
    output: "12 passing",
    millis: 40,
    scene: { checkpoint: null },
  };
  const evidence = { ground, source: { action: 1, run: 1 }, at: "2026-03-02T09:00:00Z", epoch: 1 };
  const criteria = [
    {
      text: "Tests pass",
      state: "verified",
      basis: "proven",
      flags: ["passed_before"],
      check: "npm test",
      baseline: null,
      evidence,
    },
  ];
  const { user } = await openItem(
    item({ criteria: criteria.map((one) => ({ proposed: null, ...one })), actions: [action()] }),
  );
  await user.click(await screen.findByRole("tab", { name: "Goals" }));
  await user.click(await button(/npm test.*exit 0/));
  expect(screen.getByRole("tabpanel").textContent).toMatch(/Proven.*Passed before any work.*12 passing/s);
  await user.click(await within(screen.getByRole("tabpanel")).findByRole("button", { name: /^Action 1/ }));
  expect(location.hash).toMatch(/tab=goals&actions=1$/);
});

test("the delivery says what holds it up on Progress and Goals, and on Goals which Runs it is from", async () => {
  const delivery = { ...item().delivery, gaps: [{ type: "unmerged", action: 2 }], sources: [{ action: 1, run: 3 }] };
  const actions = [1, 2].map((number) => action({ number, status: "completed", eligible: false, ways: [] }));
  const { user } = await openItem(item({ delivery, actions }), {}, "?tab=progress");
  const panel = () => screen.getByRole("tabpanel");
  await screen.findByText("Held up by");
  expect(panel().textContent).toMatch(/only in an Action's worktree, and not mergedAction 2/);
  await user.click(screen.getByRole("tab", { name: "Goals" }));
  await user.click(await button("The work behind it"));
  expect(panel().textContent).toMatch(/and not mergedAction 2.*Action 1Find the faultRun 3/);
});

test("outputs that are not all named lead to Changes", async () => {
  const answers = { diff: () => new Promise(() => {}) };
  const one = item({ outputs: [{ path: "a.md", action: 1 }], moreOutputs: true });
  const { user } = await openItem(one, { answers }, "?tab=outputs");
  await user.click(await button(/^More files were changed/));
  expect(location.hash).toMatch(/tab=changes$/);
});

test("cancelling asks first", async () => {
  const { user, sent } = await openItem(item());
  await user.click(await button("More"));
  await user.click(screen.getByRole("menuitem", { name: "Cancel item" }));
  expect(sent("change")).toEqual([]);
  await user.click(await button("Cancel item"));
  expect(sent("change")).toMatchObject([{ change: { type: "cancel" } }]);
});

test("an Action streams, a retried request voids its text, and the finished reply takes its place", async () => {
  const one = item({ actions: [action()] });
  const { tell } = await openItem(one, {}, "?actions=1");
  const log = await screen.findByRole("log", { name: "Action 1" });
  const about = { item: one.id, action: 1 };
  await tell({ type: "delta", ...about, text: "Void", reasoning: false });
  await tell({ type: "asking", ...about });
  for (const text of ["Let me ", "look"]) await tell({ type: "delta", ...about, text, reasoning: false });
  await screen.findByText("Let me look");
  await tell({ type: "step", ...about, step: step(2, reply("Let me look.", "ls")) });
  await button(/Bash ls/);
  expect(log.textContent.match(/Let me look|Void/g)).toEqual(["Let me look"]);
});

test("a tool's whole record is fetched when its row is opened, and shown a portion at a time", async () => {
  const result = (text: string) => ({ type: "result", callId: "call_1", text, isError: false, millis: 5 });
  const steps = [
    step(1, reply("", "cat big")),
    step(2, result("short"), true),
    step(3, reply("", "pwd")),
    step(4, result("/other")),
  ];
  const answers = { step: () => ({ type: "steps", value: [step(2, result("x".repeat(10_000_000)))] }) };
  const { user, sent } = await openItem(item({ actions: [action()] }), { steps, answers }, "?actions=1");
  const row = await button(/cat big/);
  expect(sent("step")).toEqual([]);
  await user.click(row);
  await screen.findByText("Show more (9,980,000 characters left)");
  expect(sent("step")).toMatchObject([{ action: 1, number: 2 }]);
  expect(screen.queryByText("/other")).toBeNull();
});

test.each([
  ["its Agent's ways", ["reply", "retry", "close"].map((type) => ({ type, action: 1 }))],
  ["an older Agent, which lists none", []],
])("a failed Action is retried or closed under its generation, with %s", async (_, ways) => {
  const { user, sent } = await openItem(item({ actions: [action({ status: "failed", ways })] }), {}, "?actions=1");
  await user.click(await button("Retry"));
  await user.click(await button("Close Action"));
  await user.click(await button("Close for good"));
  expect(sent("change").map(({ change }) => change)).toEqual([
    { type: "retry", action: 1, generation: 7 },
    { type: "close", action: 1, generation: 7 },
  ]);
});

test("the divider follows the keys, and closing the pane shows in the route", async () => {
  const { user } = await openItem(item());
  const divider = await screen.findByRole("separator");
  const width = () => Number(divider.getAttribute("aria-valuenow"));
  const usual = width();
  divider.focus();
  await user.keyboard("{Shift>}{ArrowLeft}{/Shift}{ArrowRight}");
  expect(width()).toBe(usual + 48);
  await user.keyboard("{Home}");
  expect(width()).toBe(usual);
  await user.click(await button("Hide Actions"));
  await waitFor(() => expect(screen.queryByRole("separator")).toBeNull());
  expect(location.hash).toMatch(/actions=closed$/);
});

test("a done item counts what is attested, and shows no basis for what was undone", async () => {
  const bare = { flags: [], check: null, proposed: null, baseline: null, evidence: null };
  const criteria = [
    { ...bare, text: "It reads well", state: "verified", basis: "attested" },
    { ...bare, text: "Tests pass", state: "unverified", basis: "proven" },
  ];
  await openItem(item({ status: "done", lane: "closed", undone: true, criteria }), {}, "?tab=goals");
  for (const text of ["Done, then undone", /^1 is attested/, "Attested"]) await screen.findByText(text);
  expect(screen.queryByText("Proven")).toBeNull();
});

test("the response shows once while Outputs is open", async () => {
  await openItem(item({ response: "Forty-two" }), {}, "?tab=outputs");
  await screen.findByText(/plans and questions appear here/);
  expect(screen.getAllByText("Forty-two")).toHaveLength(1);
});

test("a running Action's row has its worktree and its latest call, and Changes leads to what is unmerged", async () => {
  const apart = {
    workspace: "isolated-write",
    worktree: { fate: { type: "apart" } },
    changed: { named: [], count: 4 },
  };
  const one = item({ actions: [action(apart)] });
  const { tell } = await openItem(one, { answers: { diff: () => new Promise(() => {}) } }, "?tab=changes");
  const pointer = await screen.findByText("4 files changed in a worktree, and not merged:");
  within(pointer.parentElement).getByRole("button", { name: "Action 1" });
  await tell({ type: "step", item: one.id, action: 1, step: step(1, reply("", "npm test")) });
  await button(/In a worktree.*Bash npm test/);
});

test("an error outlasts a change of tab, but not of page", async () => {
  const { user } = await openItem(item());
  const tab = await screen.findByRole("tab", { name: "Goals" });
  act(() => complain(new Error("It broke.")));
  await user.click(tab);
  await screen.findByRole("tab", { name: "Goals", selected: true });
  screen.getByText("It broke.");
  await user.click(screen.getAllByRole("link", { name: "Work items" })[0]);
  await waitFor(() => expect(screen.queryByText("It broke.")).toBeNull());
});

test("the flag for a check's own files holds for new ones too, and names them", async () => {
  const none = { named: [], count: 0 };
  const altered = { named: ["test_colon.py"], count: 1 };
  const scene = { checkpoint: null, wrote: none, tests: none, grown: false, named: [], altered };
  const ground = {
    type: "check",
    command: "pytest",
    ending: { type: "exited", code: 0 },
    output: "",
    millis: 5,
    scene,
  };
  const evidence = { ground, source: null, at: item().updatedAt, epoch: 1 };
  const proof = { state: "verified", basis: "proven", flags: ["check_changed"], evidence, baseline: null };
  await openItem(
    item({ criteria: [{ text: "It passes", check: "pytest", proposed: null, ...proof }] }),
    {},
    "?tab=goals",
  );
  const flag = await screen.findByText("A file that it relies on is new or changed");
  expect(flag.parentElement.textContent).toMatch(/See that it tests what you meant: test_colon\.py/);
});
