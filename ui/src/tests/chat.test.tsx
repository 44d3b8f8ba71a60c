import { screen, waitFor, within } from "@testing-library/react";
import { expect, test } from "vitest";
import { answer, item, post, reply, session, step, written } from "./samples";
import { openChat, refusal } from "./window";

const working = { state: { type: "working" } } as const;
const counters = { requests: 3, executed: 2, reused: 0, repeated: 1, failed: 0 };
const call = (name: string, args: object, id = name) => ({ id, name, subject: id, arguments: JSON.stringify(args) });
const calling = (...calls) => ({ ...reply(""), calls });
const result = (callId: string, isError = false) => ({ type: "result", callId, text: "", isError, millis: 5 });

async function openFanOut() {
  const one = session({ working: ["Builder", "Reviewer"], messages: 3, turn: 1 });
  const posts = [
    post(1, written("@all Look", one.roster)),
    post(2, answer("Builder", working)),
    post(3, answer("Reviewer", working)),
  ];
  const window = await openChat(one, { posts });
  const [builder, reviewer] = await Promise.all(one.roster.map((name) => screen.findByRole("article", { name })));
  const happen = (message: number, happening) =>
    window.tell({ type: "reply", session: one.id, message, vp: one.roster[message - 2], happening });
  const write = (message: number, text: string, reasoning = false) =>
    happen(message, { type: "delta", text, reasoning });
  return { ...window, one, builder, reviewer, happen, write };
}

test("replies that stream at once keep their own words, with the reasoning folded away", async () => {
  const { builder, reviewer, write, user } = await openFanOut();
  await write(2, "Secretly weighing", true);
  await write(2, "I would ");
  await write(3, "I **object**");
  await write(2, "split it.");
  await within(builder).findByText("I would split it.");
  expect((await within(reviewer).findByText("object")).tagName).toBe("STRONG");
  expect(screen.queryByText("Secretly weighing")).toBeNull();
  await user.click(within(builder).getByRole("button", { name: "Reasoning" }));
  within(builder).getByText("Secretly weighing");
});

test("warnings stand only above the reply with which they began or changed", async () => {
  const all = [["No sandbox"], ["No sandbox"], [], ["No sandbox"], ["A server is down"]];
  const posts = all.map((warnings, place) => post(place + 1, answer("Builder", { text: "Done.", warnings })));
  await openChat(session({ messages: 5, turn: 1 }), { posts });
  const rows = await screen.findAllByRole("article");
  expect(rows.map((row) => row.textContent.includes("1 warning"))).toEqual([true, false, false, false, true]);
});

test("counters are hidden after a reconnect, and late events do not revive a reply", async () => {
  const { one, builder, happen, write, signal, tell, state, sent } = await openFanOut();
  await happen(2, { type: "counted", counters });
  expect(screen.getByRole("list", { name: "At work" }).textContent).toBe(
    "Builder3 requests2 tool calls1 repeatedRevieweris working",
  );
  await signal({ type: "lost", agent: null, error: refusal("disconnected") });
  await signal({ type: "connected", agent: null });
  expect(screen.getByRole("list", { name: "At work" }).textContent).toBe("Builderis workingRevieweris working");
  await waitFor(() => expect(sent("session").filter(({ op }) => op.type === "posts")).toHaveLength(2));

  const running = state.posts[1];
  state.posts[1] = post(2, answer("Builder", { text: "All said." }), { version: 12 });
  state.sessions = [{ ...one, working: ["Reviewer"], version: 12 }];
  await tell({ type: "session", session: state.sessions[0], posts: [state.posts[1]] });
  await within(builder).findByText("All said.");
  await tell({ type: "session", session: { ...one, version: 11 }, posts: [{ ...running, version: 11 }] });
  await happen(2, { type: "counted", counters });
  await write(2, "Too late");
  await write(3, "In time");
  await screen.findByText("In time");
  expect(screen.queryByText("Too late")).toBeNull();
  within(builder).getByText("All said.");
  expect(screen.getByRole("list", { name: "At work" }).textContent).toBe("Revieweris working");
});

test("one VP can be stopped, or all", async () => {
  const { user, sent } = await openFanOut();
  await user.click(screen.getByRole("button", { name: "Stop Reviewer" }));
  await user.click(screen.getByRole("button", { name: "Stop all" }));
  expect(sent("changeSession").map(({ change }) => change)).toEqual([
    { type: "stop", vp: "Reviewer" },
    { type: "stop" },
  ]);
});

test("only a reply that worked has its steps fetched, with a plan, its latest checklist and long stretches folded", async () => {
  const todos = (status: string) => ({ todos: [{ content: "Split the lexer", status }] });
  const reads = [1, 2, 3, 4, 5, 6, 7].map((n) => call("FileRead", {}, `file${n}`));
  const steps = [
    step(1, { type: "message", from: "user", text: "Told again" }),
    step(
      2,
      calling(
        call("StartPlan", { goal: "A lean parser", approach: "Lexer first" }),
        call("TodoWrite", todos("pending")),
      ),
    ),
    step(3, calling(...reads)),
    step(4, result("file1", true)),
    step(5, calling(call("TodoWrite", todos("completed")))),
    step(6, reply("It is split.")),
  ];
  const posts = [post(1, answer("Reviewer", { text: "Only words." })), post(2, answer("Builder", { worked: true }))];
  const { sent, user } = await openChat(session({ messages: 2 }), { posts, steps });
  await screen.findByText("It is split.");
  screen.getByText("Only words.");
  expect(sent("session").flatMap(({ op }) => (op.type === "steps" ? op.message : []))).toEqual([2]);
  within(screen.getByRole("group", { name: "Plan" })).getByText("Lexer first");
  expect(screen.getByRole("group", { name: "Checklist" }).textContent).toBe("Checklist1 of 1 doneSplit the lexer");
  expect([screen.queryByText("Told again"), screen.queryByText("file4")]).toEqual([null, null]);
  await user.click(screen.getByRole("button", { name: "4 tool calls FileRead 1 failed" }));
  screen.getByText("file4");
});

test("a reply that was stopped keeps the words that no step has", async () => {
  const stopped = answer("Builder", { state: { type: "stopped" }, worked: true, text: "First I look.\n\nIt seems th" });
  const steps = [step(1, reply("First I look.", "ls"))];
  await openChat(session({ messages: 1 }), { posts: [post(1, stopped)], steps });
  await screen.findByText("ls");
  expect([...document.querySelectorAll(".work .markdown")].map((one) => one.textContent)).toEqual([
    "First I look.",
    "It seems th",
  ]);
});

test("only a VP's latest reply can be resumed, and a fault of the settings leads there", async () => {
  const posts = [
    post(1, answer("Builder", { state: { type: "stopped" } })),
    post(2, answer("Builder", { state: { type: "failed", reason: "The key was refused.", settings: true } })),
  ];
  const { user, sent } = await openChat(session({ messages: 2 }), { posts });
  await user.click(await screen.findByRole("button", { name: "Resume" }));
  expect(sent("changeSession")).toMatchObject([{ change: { type: "resume", vp: "Builder" } }]);
  await user.click(screen.getByRole("button", { name: "Open settings" }));
  await screen.findByRole("dialog", { name: "Settings" });
});

test("an item's card follows the item, and says when it is deleted", async () => {
  const made = item({ status: "draft", proposal: { vp: "Builder" } });
  const posts = [post(1, { type: "item", item: made.id, title: "As it was", vp: "Builder" })];
  const { state, tell } = await openChat(session({ messages: 1 }), { posts, items: [made] });
  await screen.findByRole("button", { name: "Review and confirm" });
  const card = within(screen.getByRole("group", { name: "Work item" }));
  state.items = [{ ...made, status: "done", lane: "closed", verified: 1, proposal: null, version: 11 }];
  await tell({ type: "item", item: state.items[0], messages: 0 });
  await card.findByText("1 of 1 verified");
  expect(card.getByRole("link", { name: made.title }).hash).toBe(`#/item/${made.id}`);
  state.items = [];
  await tell({ type: "deleted", item: made.id });
  await card.findByText("This item was deleted.");
  expect(card.queryByRole("link")).toBeNull();
});

test("a message far back is reached with one page, and later ones follow with no gap", async () => {
  const posts = Array.from({ length: 10_000 }, (_, place) =>
    post(place + 1, { type: "note", text: `Note ${place + 1}` }),
  );
  const { user, sent } = await openChat(session({ messages: 10_000 }), { posts }, "?at=300");
  expect((await screen.findByText("Note 300")).closest("article").getAttribute("aria-current")).toBe("true");
  expect(sent("session").filter(({ op }) => op.type === "posts")).toHaveLength(2);
  await user.click(screen.getByText("Show later"));
  await screen.findByText("Note 374");
  expect(document.querySelectorAll("article")).toHaveLength(100);
  await user.click(screen.getByLabelText("Go to the latest"));
  await screen.findByText("Note 10000");
});

test("the request is shown as it was sent, and an earlier one can be chosen", async () => {
  const sent = ({ step = 4 }) => ({
    type: "sent",
    value: {
      model: "local/small",
      system: "Be brief.",
      tools: [],
      messages: [{ role: "user", text: `Before ${step}` }],
      estimatedTokens: 9,
      step,
      steps: [2, 4],
    },
  });
  const { user } = await openChat(session({ messages: 1 }), { posts: [post(1, answer("Builder"))], ops: { sent } });
  await user.click(await screen.findByRole("button", { name: "Show the request" }));
  await screen.findByText("Before 4", { selector: "pre" });
  await user.click(screen.getByRole("button", { name: /2 of 2/ }));
  await user.click(screen.getByRole("option", { name: "1 of 2" }));
  await screen.findByText("Before 2", { selector: "pre" });
});

test("a background task shows its log and can be cancelled, and an orphaned one says so", async () => {
  const task = (number: number, state: string) => ({
    vp: "Builder",
    number,
    command: `serve ${number}`,
    state,
    exitCode: null,
    seconds: null,
  });
  const all = [task(1, "orphaned"), task(2, "running")];
  const ops = {
    tasks: () => ({ type: "tasks", value: all }),
    taskLog: () => ({ type: "text", value: "Listening" }),
    cancelTask: ({ task }) => ((all[task - 1].state = "cancelled"), { type: "tasks", value: all }),
  };
  const { user } = await openChat(session(), { ops });
  await user.click(await screen.findByRole("button", { name: "1 task running" }));
  screen.getByRole("button", { name: "serve 1 Builder Orphaned" });
  await user.click(screen.getByRole("button", { name: /serve 2/ }));
  await screen.findByText("Listening");
  await user.click(screen.getByRole("button", { name: "Cancel task" }));
  await screen.findByRole("button", { name: "serve 2 Builder Cancelled" });
});

test("a worktree is discarded only after asking", async () => {
  const { user, sent } = await openChat(session({ worktree: { folder: "/trees/1", base: "abc", entered: true } }));
  await user.click(await screen.findByRole("button", { name: "Discard" }));
  expect(sent("changeSession")).toEqual([]);
  await user.click(within(screen.getByRole("alertdialog")).getByRole("button", { name: "Discard" }));
  expect(sent("changeSession")).toMatchObject([{ change: { type: "leaveWorktree", discard: true } }]);
});
