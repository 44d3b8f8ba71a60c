import { screen, waitFor, within } from "@testing-library/react";
import { expect, test } from "vitest";
import { item, session } from "./samples";
import { openChat, openItem, openWindow, refusal } from "./window";

const button = (name: string | RegExp) => screen.findByRole("button", { name });

const originOf = (id: string) => ({ session: id, title: "Its title then", vp: "Builder", context: "You: mend it" });

const drafted = () =>
  item({
    status: "draft",
    busy: false,
    need: { cause: { type: "proposal" }, text: "Confirm it.", ways: [{ type: "confirm" }] },
    origin: originOf("gone"),
    proposal: {
      criteria: [{ text: "Tests pass", check: "npm test\nrm -r cache" }, { text: "Unwanted" }],
      target: "workspace_files",
    },
  });

test("an item from the composer has its text, folder and Session, and the user stays", async () => {
  const one = session();
  const { user, sent } = await openChat(one, { answers: { create: () => ({ type: "item", value: item() }) } });
  await user.type(await screen.findByRole("textbox", { name: "Message" }), "Mend the lexer");
  await user.click(await button(/^Create.*item/i));
  await user.click(await screen.findByRole("switch", { name: "Include the conversation" }));
  await user.click(await button("Create and start"));
  await waitFor(() => expect(screen.queryByRole("dialog")).toBeNull());
  expect(sent("create").map(({ item }) => item)).toMatchObject([
    { goal: "Mend the lexer", workspace: one.workspace, session: one.id, sessionContext: false },
  ]);
  expect(location.hash).toBe(`#/session/${one.id}`);
});

test("an item links to its Session by its present title, and shows the context on request", async () => {
  const one = session({ title: "Its title now" });
  const { user } = await openItem(item({ origin: originOf(one.id) }), { sessions: [one] });
  const link = await screen.findByRole("link", { name: "Its title now" });
  expect(screen.queryByText("You: mend it")).toBeNull();
  await user.click(await button(/given of the conversation/));
  screen.getByText("You: mend it");
  await user.click(link);
  await waitFor(() => expect(location.hash).toBe(`#/session/${one.id}`));
});

test("a deleted Session is named, and is no link", async () => {
  await openItem(item({ origin: originOf("gone") }));
  await screen.findByText("(deleted)");
  expect(screen.getByText("Its title then").closest("a")).toBeNull();
});

test("a model's draft shows each check whole, and is confirmed as the user edited it", async () => {
  const { user, sent } = await openWindow({ items: [drafted()] });
  await user.click(await button("Review and confirm"));
  expect((await screen.findByLabelText("Check 1")).value).toBe("npm test\nrm -r cache");
  await user.clear(screen.getByLabelText("Check 1"));
  await user.type(screen.getByLabelText("Check 1"), "make test");
  await user.click(await button("Remove Criterion 2"));
  await user.click(await button("Add criterion"));
  await user.keyboard("Documented");
  await user.click(screen.getByRole("radio", { name: "Full access" }));
  await user.click(screen.getByRole("switch", { name: "Work in a worktree" }));
  await user.click(await button("Confirm and start"));
  expect(sent("change").map(({ change }) => change)).toEqual([
    {
      type: "confirm",
      criteria: [{ text: "Tests pass", check: "make test" }, { text: "Documented" }],
      access: "full",
      target: "workspace_files",
      isolation: {},
      draft: false,
    },
  ]);
});

test("a refused confirmation keeps the edits, and no other change is offered", async () => {
  const change = () => {
    throw refusal("workspace", "The folder is gone.");
  };
  const { user, sent } = await openItem(drafted(), { answers: { change } });
  await user.type(await screen.findByLabelText("Check 2"), "true");
  await user.click(await button("Confirm as a draft"));
  await screen.findByText("The folder is gone.");
  expect(sent("change")[0].change).toMatchObject({ draft: true, access: "workspace" });
  expect(screen.getByLabelText("Check 2").value).toBe("true");
  expect(screen.queryByLabelText("Message")).toBeNull();
  expect(screen.queryByRole("tab")).toBeNull();
  await user.keyboard("{Control>}k{/Control}");
  const palette = within(await screen.findByRole("dialog"));
  palette.getByRole("option", { name: "Open the Workbench" });
  expect(palette.queryByRole("option", { name: /^(Start|Schedule|Extend budget|Write a message)$/ })).toBeNull();
});
