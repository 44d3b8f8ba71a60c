import { fireEvent, screen, waitFor } from "@testing-library/react";
import { expect, test } from "vitest";
import { answer, post, session, settings, written } from "./samples";
import { openChat, openWindow, refusal } from "./window";

const vps = ["Builder", "Reviewer", "Tester"].map((name) => ({
  name,
  capabilities: [],
  model: null,
  effort: null,
  persona: "",
}));

async function compose(one = session(), options = {}) {
  const window = await openChat(one, { settings: settings({ vps }), ...options });
  const box = await screen.findByLabelText("Message");
  await window.user.click(box);
  return { ...window, box, changes: () => window.sent("changeSession").map(({ change }) => change) };
}

test("a mention is completed from the roster, and that Enter does not send", async () => {
  const { user, box, changes } = await compose();
  await user.keyboard("Ask @");
  expect(screen.getAllByRole("option")).toHaveLength(3);
  await user.keyboard("{ArrowDown}{Enter}now");
  expect([box.value, changes()]).toEqual(["Ask @Reviewer now", []]);
  await screen.findByRole("button", { name: "Send to: Reviewer" });
  await user.keyboard("{Enter}");
  await waitFor(() => expect(box.value).toBe(""));
  expect(changes()).toEqual([{ type: "send", text: "Ask @Reviewer now", attachments: [] }]);
});

test("the Enter that confirms IME input neither sends nor picks a mention, and the next one does", async () => {
  const { user, box, changes } = await compose();
  const confirmInput = () => {
    fireEvent.keyDown(box, { key: "Enter", isComposing: true });
    fireEvent.compositionEnd(box);
    fireEvent.keyDown(box, { key: "Enter", keyCode: 229 });
  };
  await user.keyboard("你好");
  confirmInput();
  await user.keyboard(" @");
  confirmInput();
  expect([box.value, screen.getAllByRole("option").length]).toEqual(["你好 @", 3]);
  await user.keyboard("{ArrowDown}{Enter}now{Enter}");
  await waitFor(() => expect(box.value).toBe(""));
  expect(changes()).toEqual([{ type: "send", text: "你好 @Reviewer now", attachments: [] }]);
});

test("an unknown mention keeps the message back, and offers the library's VP or plain text", async () => {
  const { user, changes } = await compose();
  await user.keyboard("@Tester and @Reviewer look{Enter}");
  await screen.findByText("@Tester is not in this Session. Nothing was sent.");
  expect(changes()).toEqual([]);
  await user.click(screen.getByRole("button", { name: "Add Tester" }));
  await user.click(await screen.findByRole("button", { name: "Send as plain text" }));
  await waitFor(() =>
    expect(changes()).toMatchObject([
      { type: "roster", roster: ["Builder", "Reviewer", "Tester"] },
      { type: "send", text: "@Tester and @Reviewer look", to: ["Reviewer"] },
    ]),
  );
});

test("a question is answered by an option or by the next message, to the VP that asked", async () => {
  const state = { type: "asking", question: "Which port?", options: ["80", "8080"] };
  const posts = [post(1, written("Serve it", ["Reviewer"])), post(2, answer("Reviewer", { state }))];
  const { user, box, changes } = await compose(session({ asking: true, turn: 1, messages: 2 }), { posts });
  await user.click(await screen.findByRole("button", { name: "8080" }));
  await user.keyboard("9000, and `@` is no name{Enter}");
  await waitFor(() => expect(box.value).toBe(""));
  await user.keyboard("@Builder you say{Enter}");
  await waitFor(() =>
    expect(changes()).toMatchObject([
      { text: "8080", to: ["Reviewer"] },
      { text: "9000, and `@` is no name", to: ["Reviewer"] },
      { text: "@Builder you say", to: ["Builder"] },
    ]),
  );
});

test("a quote goes with the message, and Edit as new brings back text and attachments", async () => {
  const upload = { name: "a.txt", base64: "aGk=" };
  const attachments = [{ id: "f1", name: "a.txt", mediaType: "text/plain", bytes: 2 }];
  const posts = [
    post(1, { ...written("Read this"), attachments }),
    post(2, answer("Builder", { text: "It says hi." })),
  ];
  const ops = { attachment: () => ({ type: "upload", value: upload }) };
  const { user, changes } = await compose(session({ messages: 2 }), { posts, ops });
  await user.click((await screen.findAllByRole("button", { name: "Quote" }))[1]);
  await user.click(screen.getByRole("button", { name: "Edit as new" }));
  await screen.findByRole("button", { name: "Remove a.txt" });
  await user.keyboard(" again{Enter}");
  await waitFor(() => expect(screen.queryByRole("group", { name: "Quote" })).toBeNull());
  expect(changes()).toEqual([
    { type: "send", text: "Read this again", quote: { message: 2, text: "It says hi." }, attachments: [upload] },
  ]);
});

test("a refused message stays in its Session's draft, which is stored", async () => {
  const one = session();
  const changeSession = () => {
    throw refusal("refused", "Not now.");
  };
  const { user, box } = await compose(one, { answers: { changeSession } });
  await user.keyboard("Half a thought{Enter}");
  await screen.findByText("Not now.");
  expect(box.value).toBe("Half a thought");
  expect(JSON.parse(localStorage.getItem("chats")).state[one.id].text).toBe("Half a thought");
});

test("the default VP and the effort are changed from the composer", async () => {
  const { user, changes } = await compose(session({ model: "fast" }));
  await user.click(screen.getByRole("button", { name: "Send to: Builder" }));
  await user.click(await screen.findByRole("button", { name: "Default VP: Tester" }));
  await user.keyboard("{Escape}");
  await user.click(await screen.findByRole("button", { name: "Model and effort: fast" }));
  await user.click(screen.getByRole("button", { name: /Effort/ }));
  await user.click(screen.getByRole("option", { name: "High" }));
  expect(changes()).toEqual([
    { type: "roster", roster: ["Tester", "Builder", "Reviewer"] },
    { type: "model", model: "fast", effort: "high" },
  ]);
});

test("a Session is created with its first message, and not for one with an unknown mention", async () => {
  const one = session();
  const createSession = () => ((state.sessions = [one]), { type: "session", value: one });
  const { user, sent, state } = await openWindow({
    hash: "#/session",
    settings: settings({ vps, recentFolders: ["/projects/parser"] }),
    answers: { createSession },
  });
  await screen.findByRole("button", { name: "Send to: Builder" });
  await user.type(screen.getByLabelText("Message"), "@Nobody hello{Enter}");
  await screen.findByText(/Nothing was sent/);
  expect(sent("createSession")).toEqual([]);
  await user.clear(screen.getByLabelText("Message"));
  await user.keyboard("Hello{Enter}");
  await waitFor(() => expect(location.hash).toContain(one.id));
  expect(sent("createSession")).toMatchObject([{ session: { workspace: "/projects/parser", roster: one.roster } }]);
  expect(sent("changeSession")).toMatchObject([{ session: one.id, change: { type: "send", text: "Hello" } }]);
});
