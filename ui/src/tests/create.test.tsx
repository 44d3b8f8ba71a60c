import { screen, waitFor, within } from "@testing-library/react";
import { expect, test } from "vitest";
import { item } from "./samples";
import { openItem, openWindow, refusal } from "./window";

const button = (name: string) => screen.findByRole("button", { name });

async function openDialog(create) {
  const opened = await openWindow({ items: [item()], answers: { create } });
  await opened.user.click(await button("New work item"));
  await opened.user.type(screen.getByLabelText("Goal"), "Fix it");
  return opened;
}

test("the dialog sends what was chosen, and opens the new item", async () => {
  const made = item();
  const { user, sent, signal, commands } = await openDialog(() => ({ type: "item", value: made }));
  await user.click(await button("Browse…"));
  await user.type(screen.getByLabelText("Check 1"), "npm test");
  await user.click(await button("Add criterion"));
  await user.keyboard("Documented");
  await user.upload(document.querySelector("input[type=file]"), new File(["hi"], "picked.txt"));
  await screen.findByText("picked.txt");
  await signal({
    type: "dropped",
    files: [{ name: "dropped.txt", base64: "eW8=" }],
    unread: [{ name: "huge.png", cause: null }],
  });
  screen.getByText(/huge.png is larger than 10 MiB/);
  await user.click(screen.getByText("Save draft"));
  await user.click(screen.getByText("Title, limits and memory"));
  await user.type(screen.getByLabelText("Tokens"), "５00,000");
  await user.click(screen.getByLabelText("Overnight"));
  await user.click(screen.getByLabelText("Use memory"));
  await user.click(await button("Create draft"));

  await waitFor(() => expect(location.hash).toBe(`#/item/${made.id}`));
  expect(commands.at(-1)).toMatchObject(["plugin:dialog|open", { options: { directory: true, defaultPath: "/home" } }]);
  expect(sent("create")[0].item).toEqual({
    goal: "Fix it",
    workspace: "/picked/folder",
    criteria: [{ check: "npm test" }, { text: "Documented" }],
    target: "workspace_files",
    attachments: [
      { name: "picked.txt", base64: "aGk=" },
      { name: "dropped.txt", base64: "eW8=" },
    ],
    limits: { tokens: 500_000 },
    overnight: true,
    memory: false,
    draft: true,
  });
});

test("a refusal, and closing the dialog, lose nothing", async () => {
  const { user } = await openDialog(() => {
    throw refusal("workspace", "There is no folder /gone.");
  });
  await user.type(screen.getByRole("combobox", { name: "Folder" }), "/gone");
  await user.click(await button("Create and start"));
  await screen.findByText("There is no folder /gone.");
  await user.click(await button("Close"));
  await user.click(await button("New work item"));
  expect(screen.getByLabelText("Goal").value).toBe("Fix it");
  expect(screen.getByRole("combobox", { name: "Folder" }).value).toBe("/gone");
  expect(localStorage.getItem("items")).toContain("Fix it");
});

test("a limit that is no whole number is named, and nothing is sent", async () => {
  const { user, sent } = await openDialog(undefined);
  await user.click(await button("Browse…"));
  await user.click(screen.getByText("Title, limits and memory"));
  await user.type(screen.getByLabelText("Requests"), "1,5");
  await user.click(await button("Create and start"));
  screen.getByText("Requests must be a whole number above 0.");
  expect(sent("create")).toEqual([]);
});

test("writing to a closed item begins a follow-up in its folder", async () => {
  const done = item({ status: "done", lane: "closed", busy: false });
  const { user, sent } = await openItem(done, { answers: { create: () => ({ type: "item", value: item() }) } });
  await user.type(await screen.findByLabelText("Message"), "Now the docs{Enter}");
  await user.click(await button("Close"));
  expect(screen.getByLabelText<HTMLTextAreaElement>("Message").value).toBe("Now the docs");
  await user.click(await button("Follow up"));
  await user.click(await button("Create and start"));
  expect(sent("create")[0].item).toMatchObject({ goal: "Now the docs", follows: done.id, workspace: done.workspace });
  expect(sent("change")).toEqual([]);
});

test("a draft is discarded only once that is confirmed", async () => {
  const { user } = await openWindow({ items: [item()] });
  await user.click(await button("New work item"));
  await user.type(await screen.findByLabelText("Goal"), "Keep me");
  await user.click(await button("Discard"));
  await user.click(await button("Keep it"));
  expect(screen.getByLabelText<HTMLTextAreaElement>("Goal").value).toBe("Keep me");
  await user.click(await button("Discard"));
  await user.click(within(await screen.findByRole("alertdialog")).getByRole("button", { name: "Discard" }));
  await user.click(await button("New work item"));
  expect((await screen.findByLabelText<HTMLTextAreaElement>("Goal")).value).toBe("");
});
