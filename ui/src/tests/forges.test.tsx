import { screen, waitFor, within } from "@testing-library/react";
import { expect, test } from "vitest";
import { settings } from "./samples";
import { openWindow, refusal } from "./window";

const button = (name: string) => screen.findByRole("button", { name });
const work = { name: "work", kind: "gitea", baseUrl: "https://git.example.com", token: { type: "keychain" } } as const;
const withWork = () =>
  settings({ forges: [work], values: { forges: { work: { kind: "gitea", base_url: work.baseUrl } } } });
const saved = () => ({ type: "settings", value: withWork() }) as const;

async function openForges(options) {
  const opened = await openWindow(options);
  await opened.user.click(await screen.findByLabelText("Settings"));
  await opened.user.click(screen.getByRole("tab", { name: "Forges" }));
  return opened;
}

async function fillForge(user, name: string) {
  await user.click(await button("Add forge"));
  await user.type(screen.getByLabelText("Name"), name);
  await user.click(screen.getByText("Gitea or Forgejo"));
  await user.type(screen.getByLabelText("Address"), work.baseUrl);
  await user.type(screen.getByLabelText("Token"), " t0ken ");
  await user.click(await button("Save"));
}

test("a new forge's token goes to the keychain alone, also at a second try", async () => {
  let tries = 0;
  const setKey = () => {
    if (++tries === 1) throw refusal("keychain", "The keychain is locked.");
    return saved();
  };
  const { user, sent } = await openForges({ answers: { configure: saved, setKey } });
  await fillForge(user, "work");
  await screen.findByText("The keychain is locked.");
  expect(JSON.stringify({ ...localStorage })).not.toContain("t0ken");
  await user.click(await button("Save"));
  await button("Edit work");
  expect(sent("configure")[0].settings).toEqual([
    { path: ["forges", "work", "kind"], value: "gitea" },
    { path: ["forges", "work", "base_url"], value: work.baseUrl },
  ]);
  expect(sent("setKey")[1]).toEqual({ type: "setKey", name: "work", key: "t0ken" });
});

test("a provider's name is refused, since the token would replace its key", async () => {
  const { user, sent } = await openForges({});
  await fillForge(user, "local");
  await screen.findByText(/is named local already/);
  expect([...sent("configure"), ...sent("setKey")]).toEqual([]);
});

test("a public forge takes a token under its host's name", async () => {
  const { user, sent } = await openForges({ answers: { setKey: saved } });
  await user.click(await button("Token of github.com"));
  await user.click(screen.getByRole("menuitem", { name: "Store token" }));
  await user.type(await screen.findByLabelText("Token"), "t0ken{Enter}");
  await screen.findByText("The token is stored");
  expect(sent("setKey")).toEqual([{ type: "setKey", name: "github.com", key: "t0ken" }]);
});

test("removing a forge removes its token", async () => {
  const gone = () => ({ type: "settings", value: settings() });
  const { user, sent } = await openForges({ settings: withWork(), answers: { configure: gone, removeKey: gone } });
  await user.click(await button("Remove work"));
  await user.click(within(await screen.findByRole("alertdialog")).getByRole("button", { name: /^Remove/ }));
  await waitFor(() => expect(sent("removeKey")).toEqual([{ type: "removeKey", name: "work" }]));
  expect(sent("configure")[0].settings).toEqual([{ path: ["forges", "work"], value: null }]);
});
