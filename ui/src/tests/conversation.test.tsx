import { act, fireEvent, screen, waitFor } from "@testing-library/react";
import { expect, test } from "vitest";
import { splitQuestion } from "../item/options";
import { beginReply } from "../item/drafts";
import { action, item, message } from "./samples";
import { openItem, refusal } from "./window";

const asking = (question = "Which port?") =>
  item({
    status: "waiting",
    lane: "needs_attention",
    actions: [action({ status: "waiting", question })],
    need: { cause: { type: "question", action: 1 }, text: question, ways: [{ type: "reply", action: 1 }] },
  });

test("the Enter that confirms IME input does not send, and the next one does", async () => {
  const { user, sent } = await openItem(item());
  const box = await screen.findByLabelText("Message");
  await user.type(box, "你好");
  fireEvent.keyDown(box, { key: "Enter", isComposing: true });
  fireEvent.compositionEnd(box);
  fireEvent.keyDown(box, { key: "Enter", keyCode: 229 });
  await user.keyboard("!{Enter}");
  await waitFor(() => expect(box.value).toBe(""));
  expect(sent("change").map(({ change }) => change)).toEqual([{ type: "reply", text: "你好!", attachments: [] }]);
});

test("Reply to this Action only selects and focuses, and the message carries the fences", async () => {
  const { user, sent } = await openItem(asking());
  await user.click(await screen.findByRole("button", { name: "Reply to this Action" }));
  expect(document.activeElement).toBe(screen.getByPlaceholderText("Write to Action 1…"));
  expect(sent("change")).toEqual([]);
  await user.keyboard("8080{Enter}");
  expect(sent("change")).toMatchObject([{ revision: 4, change: { text: "8080", action: 1, generation: 7 } }]);
});

test("a message of unknown fate goes again under its id, and the next message under a new one", async () => {
  const one = item();
  let isDown = true;
  const change = () => {
    if (isDown) throw refusal("disconnected");
    return { type: "item", value: one };
  };
  const { user, sent } = await openItem(one, { answers: { change } });
  const box = await screen.findByLabelText("Message");
  await user.type(box, "Go{Enter}");
  await screen.findByText(/will not be applied twice/);
  isDown = false;
  await user.keyboard("{Enter}");
  await waitFor(() => expect(box.value).toBe(""));
  await user.keyboard("Go{Enter}");
  const [first, second, third] = sent("change").map(({ requestId }) => requestId);
  expect(second).toBe(first);
  expect(third).toEqual(expect.not.stringContaining(first));
  expect(sent("change")).toHaveLength(3);
});

test("a stale target keeps the text, and an Action that has ended is not replaced in silence", async () => {
  const one = asking();
  const now = { ...one, version: 11, need: null, actions: [action({ status: "closed", eligible: false })] };
  const { user, sent } = await openItem(one, {
    answers: {
      change: () => {
        throw refusal("stale", "Stale.", now);
      },
    },
  });
  await user.click(await screen.findByRole("button", { name: "Reply to this Action" }));
  await user.keyboard("8080{Enter}");
  await screen.findByText("Action 1 has ended. Choose another recipient.");
  await user.keyboard("{Enter}");
  expect(screen.getByLabelText("Message").value).toBe("8080");
  expect(sent("change")).toHaveLength(1);
});

test.each([
  [{ type: "stopped" }, "Sending resumes this item."],
  [{ type: "fault", kind: "network" }, "Sending resumes this item."],
  [{ type: "budget", reason: "requests", lifted: false }, "This is read once the item goes on."],
])("what a message does to an item that is halted by %o is said while one is written", async (cause, words) => {
  const need = { cause, text: "Halted.", ways: [{ type: "resume" }] };
  const { user } = await openItem(item({ status: "needs_attention", lane: "needs_attention", need }));
  const box = await screen.findByLabelText("Message");
  expect(screen.queryByText(words)).toBeNull();
  await user.type(box, "Why?");
  screen.getByText(words);
});

test("a draft outlasts leaving the item", async () => {
  const { user } = await openItem(item());
  await user.type(await screen.findByLabelText("Message"), "Half a thought");
  await user.click(screen.getAllByRole("link", { name: "Work items" })[0]);
  await screen.findByRole("searchbox");
  await user.click(screen.getByRole("link", { name: "Mend the parser" }));
  expect((await screen.findByLabelText("Message")).value).toBe("Half a thought");
});

test("HTML stays text, images are not loaded, and links go to the system's browser", async () => {
  const text =
    "<script>alert(1)</script>\n\n![plan](https://example.com/a.png) [docs](https://example.com/) [bad](javascript:alert(1))";
  const { user, commands } = await openItem(item(), { messages: [message({ text })] });
  await user.click(await screen.findByRole("link", { name: "docs" }));
  const log = screen.getByRole("log", { name: "Conversation" });
  expect(log.textContent).toContain("<script>alert(1)</script>");
  expect(log.querySelectorAll("script, img")).toHaveLength(0);
  expect(screen.queryByRole("link", { name: "bad" })).toBeNull();
  expect(commands).toMatchObject([["plugin:opener|open_url", { url: "https://example.com/" }]]);
});

test("a refinement arrives by notice as before and after, and can be undone", async () => {
  const one = item({ canUndoRefinement: true });
  const { user, sent, tell, state } = await openItem(one);
  await screen.findByText(/plans and questions appear here/);
  state.messages = [
    message({
      topic: { type: "refinement", before: { goal: "Old", criteria: [] }, after: { goal: "New", criteria: [] } },
    }),
  ];
  await tell({ type: "item", item: one, messages: 1 });
  await user.click(await screen.findByRole("button", { name: "Undo refinement" }));
  expect([document.querySelector("del").textContent, document.querySelector("ins").textContent]).toEqual([
    "Old",
    "New",
  ]);
  expect(sent("change")).toMatchObject([{ change: { type: "undoRefinement" } }]);
});

test.each(["Which?\n", "Do this:\n\n1. Build\n2. Test\n\nMay I?", "Which?\n\n1. One\n3. Three"])(
  "%j has no options",
  (text) => {
    expect(splitQuestion(text)).toEqual({ question: text, options: [] });
  },
);

test("an option is written to its Action in the place of another, after the user's words, and is not sent", async () => {
  const { user, sent } = await openItem(asking("Which port?\n\n1. The usual\n2. A free one"));
  const box = await screen.findByPlaceholderText("Write to Action 1…");
  await user.type(box, "Well");
  for (const name of ["The usual", "A free one"]) await user.click(screen.getByRole("button", { name }));
  expect(box.value).toBe("Well\n\nA free one");
  expect(sent("change")).toEqual([]);
});

test("the chosen option is marked and said to be unsent, while it is in a message to whoever asked", async () => {
  const one = asking("Which port?\n\n1. The usual\n2. A free one");
  const { user } = await openItem(one, {}, "?actions=1");
  const marked = () =>
    screen.queryAllByRole("button", { name: /usual|free/, pressed: true }).map((it) => it.textContent);
  const hints = () => screen.queryAllByText(/^It is in the message box/);
  const [usual] = await screen.findAllByRole("button", { name: "The usual" });
  expect([marked(), hints()]).toEqual([[], []]);
  expect(document.querySelector(".notices .primary")).toBeNull();
  await user.click(usual);
  expect([marked(), hints().length]).toEqual([["The usual", "The usual"], 2]);
  expect(document.activeElement).toBe(screen.getByLabelText("Message"));
  await user.clear(document.activeElement);
  expect([marked(), hints()]).toEqual([[], []]);
  await user.click(usual);
  act(() => beginReply(one.id, null));
  expect([marked(), hints()]).toEqual([[], []]);
});

test("an option of the Coordinator's question is written to the Coordinator", async () => {
  const need = { cause: { type: "question", action: null }, text: "Which?\n\n1. Red\n2. Blue", ways: [] };
  const { user } = await openItem(item({ status: "waiting", lane: "needs_attention", need }));
  await user.click(await screen.findByRole("button", { name: "Blue" }));
  expect(screen.getByPlaceholderText(/^Ask, guide/).value).toBe("Blue");
  screen.getByRole("button", { name: "Blue", pressed: true });
});

test("a question takes the composer only once the draft is empty, and not from a chosen recipient", async () => {
  const one = item({ actions: [action()] });
  const { user, state, tell } = await openItem(one);
  const box = await screen.findByLabelText("Message");
  await user.type(box, "Hurry");
  state.items = [{ ...asking(), id: one.id, version: 11 }];
  await tell({ type: "item", item: state.items[0], messages: 0 });
  await screen.findByRole("button", { name: "Reply to this Action" });
  expect(box.placeholder).toMatch(/^Ask, guide/);
  await user.clear(box);
  expect(box.placeholder).toBe("Write to Action 1…");
  await user.click(screen.getByRole("button", { name: /Send to/ }));
  await user.click(screen.getByRole("option", { name: "Coordinator" }));
  expect(box.placeholder).toMatch(/^Ask, guide/);
});

test("a question bears the name of the VP that asked it, also after a retry with another", async () => {
  const runs = [
    ["Builder", "09:00"],
    ["Tester", "10:00"],
  ].map(([vp, time], place) => ({
    number: place + 1,
    assignment: { vp },
    startedAt: `2026-03-02T${time}:00Z`,
  }));
  const messages = [message({ from: "executor", action: 1, at: "2026-03-02T09:30:00Z", text: "Which port?" })];
  await openItem(item({ actions: [action({ runs })] }), { messages }, "?actions=closed");
  expect((await screen.findByText("Which port?")).closest("article").textContent).toMatch(/^BuilderAction 1/);
});
