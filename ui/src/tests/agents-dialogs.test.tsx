import { screen, waitFor, within } from "@testing-library/react";
import { expect, test } from "vitest";
import { item, message, settings } from "./samples";
import { openItem, openWindow, refusal } from "./window";

const button = (name: string | RegExp) => screen.findByRole("button", { name });
const option = (name: string | RegExp) => screen.findByRole("option", { name });
const saved = (values = {}) => ({ configure: () => ({ type: "settings", value: settings({ values }) }) });

async function openSettings(user, tab: string) {
  await user.click((await screen.findAllByRole("button", { name: "Settings" }))[0]);
  await user.click(screen.getByRole("tab", { name: tab }));
}

test("another Agent in the dialog gets the words, and none of the folder, timing or attachments", async () => {
  const made = item();
  const build = {
    settings: settings({ recentFolders: ["/srv/app"], recentDeliveries: [] }),
    answers: { create: () => ({ type: "item", value: made }) },
  };
  const down = { row: { state: "offline", problem: "Down." } };
  const { user, on, sent } = await openWindow({ items: [item()], remotes: { build, down } });
  await user.click(await button("New work item"));
  await user.type(screen.getByLabelText("Goal"), "Fix it");
  await user.click(await button("Browse…"));
  await user.type(screen.getByLabelText("Check 1"), "npm test");
  await user.click(await button(/Delivery/));
  await user.click(await option("Custom"));
  await user.type(screen.getByLabelText("Custom delivery"), "A note");
  await user.upload(document.querySelector("input[type=file]"), new File(["hi"], "picked.txt"));
  await screen.findByText("picked.txt");
  await user.click(screen.getByText("Save draft"));

  await user.click(await button(/This computer/));
  expect((await option(/^down/)).getAttribute("aria-disabled")).toBe("true");
  await user.click(await option(/^build/));
  await waitFor(() => expect(screen.getByRole("combobox", { name: "Folder" }).value).toBe("/srv/app"));
  await user.click(await button("Create and start"));
  await waitFor(() => expect(location.hash).toBe(`#/@build/item/${made.id}`));
  expect(on("build").sent("create")[0].item).toMatchObject({
    goal: "Fix it",
    customDelivery: "A note",
    criteria: [{ check: "npm test" }],
    workspace: "/srv/app",
    attachments: [],
    draft: false,
  });
  expect([sent("create"), localStorage.getItem("items")]).toEqual([[], expect.not.stringContaining("Fix it")]);
  expect(JSON.stringify(on("build").requests)).not.toContain("/picked/folder");
});

test("a remote folder is picked with the keys, past one that cannot be read", async () => {
  const tree = { "/home/me": ["locked", "src"], "/home/me/src": ["app"], "/home/me/src/app": [] };
  const folders = ({ path = "/home/me" }) => {
    if (!tree[path]) throw refusal("invalid", `${path} cannot be read.`);
    const inside = tree[path].map((name) => ({ name, path: `${path}/${name}`, isRepository: name === "app" }));
    return { type: "folders", value: { path, parent: path.replace(/\/\w+$/, ""), folders: inside, truncated: false } };
  };
  const build = { settings: settings({ recentFolders: [] }), answers: { folders } };
  const { user, on, commands } = await openWindow({ hash: "#/@build/new", remotes: { build } });
  const focusComesTo = (name: RegExp) => waitFor(async () => expect(document.activeElement).toBe(await option(name)));
  await user.type(await screen.findByLabelText("Goal"), "Fix it");
  await user.click(await button("Browse…"));
  await focusComesTo(/locked/);
  await user.keyboard("{Enter}");
  await screen.findByText("/home/me/locked cannot be read.");
  expect((await button("Choose this folder")).disabled).toBe(true);
  await user.keyboard("{ArrowDown}{Enter}");
  await focusComesTo(/app/);
  await user.keyboard("{Enter}");
  await screen.findByText("There is no folder in this one.");
  await user.keyboard("{Backspace}");
  await focusComesTo(/app/);
  await user.keyboard("{Control>}{Enter}{/Control}");
  expect((await screen.findByRole("combobox", { name: "Folder" })).value).toBe("/home/me/src");
  expect([on("build").sent("create"), commands]).toEqual([[], []]);
});

test("an Agent is tested and saved on the local one, whichever is selected", async () => {
  const test_agent = ({ remote }) => {
    if (!remote.program) throw refusal("disconnected", "workcenter was not found there.");
    return { version: "1.2.0", home: "/data" };
  };
  const { user, on, sent, commands } = await openWindow({
    hash: "#/@build/",
    answers: saved(),
    remotes: { build: {} },
    desktop: { test_agent },
  });
  await openSettings(user, "Agents");
  await user.click(await button("Add an Agent"));
  await user.type(screen.getByLabelText("Name"), "lab");
  await user.type(screen.getByLabelText("SSH host"), " me@lab ");
  await user.type(screen.getByLabelText("SSH arguments"), "-p{Enter}2222");
  await user.click(await button("Test connection"));
  await screen.findByText("workcenter was not found there.");
  await user.type(screen.getByLabelText("Program"), "/opt/wc");
  expect(screen.queryByText("workcenter was not found there.")).toBeNull();
  await user.click(await button("Test connection"));
  await screen.findByText(/It runs release 1\.2\.0/);
  await user.click(await button("Save"));
  await button("Add an Agent");
  expect([commands[0], commands.at(-1)]).toEqual([
    ["reconnect", { agent: null }],
    ["test_agent", { remote: { ssh: "me@lab", ssh_args: ["-p", "2222"], program: "/opt/wc" } }],
  ]);
  expect(sent("configure")[0].settings).toEqual([
    { path: ["agents", "lab", "ssh"], value: "me@lab" },
    { path: ["agents", "lab", "ssh_args"], value: ["-p", "2222"] },
    { path: ["agents", "lab", "program"], value: "/opt/wc" },
  ]);

  await user.click(await button("Remove build"));
  await user.click(await button("Remove"));
  await waitFor(() => expect(location.hash).toBe("#/"));
  await button("Add an Agent");
  expect(sent("configure")[1].settings).toEqual([{ path: ["agents", "build"], value: null }]);
  expect(on("build").sent("configure")).toEqual([]);
});

test("the desktop's settings go to the local Agent, and one left by a switch to its own", async () => {
  const { user, on, sent } = await openWindow({
    hash: "#/@build/",
    answers: saved(),
    remotes: { build: { answers: saved() } },
    desktop: { desktop: () => ({ hasTray: true }) },
  });
  const paths = (requests) => requests.map(({ settings: [{ path }] }) => path.join("."));
  await openSettings(user, "Tray and alerts");
  await on("build").cut("Down.");
  expect(screen.getByLabelText("Alert command").matches(":disabled")).toBe(true);
  await user.click(await screen.findByRole("switch", { name: "Desktop notifications" }));
  await on("build").mend();
  await waitFor(() => expect(screen.getByLabelText("Alert command").matches(":disabled")).toBe(false));
  await user.type(screen.getByLabelText("Alert command"), "ring");
  await user.click(await button(/Settings of/));
  await user.click(await option(/^This computer/));
  await screen.findByText(/^They stay on this computer/);
  expect((await screen.findByLabelText("Alert command")).value).toBe("");
  expect([paths(sent("configure")), paths(on("build").sent("configure"))]).toEqual([
    ["notifications.desktop"],
    ["notifications.command"],
  ]);
});

test("where the keychain refuses, a command takes the key's place", async () => {
  const saveProvider = ({ connection }) => {
    if (connection.key) throw refusal("keychain", "This machine has no keychain service.");
    return { type: "settings", value: settings() };
  };
  const fresh = settings({ providers: [], models: { primary: null, fast: null, fallback: null } });
  const { user, sent } = await openWindow({ settings: fresh, answers: { saveProvider } });
  await user.type(await screen.findByLabelText("API key"), "sk-1");
  await user.type(screen.getByRole("combobox", { name: "Model" }), "large");
  expect(screen.queryByLabelText(/a command that prints/)).toBeNull();
  await user.click(await button("Save and use"));
  await user.type(await screen.findByLabelText(/a command that prints/), "cat key");
  await user.click(await button("Save and use"));
  await screen.findByRole("heading", { name: "Work items" });
  expect(sent("saveProvider")[1].connection.keyCommand).toBe("cat key");
});

test("folders are allowed to callers, and taken from them", async () => {
  const both = { callers: { folders: ["~/a", "~/b"] } };
  const { user, sent } = await openWindow({
    settings: settings({ values: { callers: { folders: ["~/a"] } } }),
    answers: saved(both),
  });
  await openSettings(user, "MCP and web");
  await user.click(await button("Add a folder"));
  await user.type(screen.getByRole("combobox", { name: "Folder" }), "~/b");
  await user.click(await button("Allow this folder"));
  await button("Remove ~/b");
  await user.click(await button("Remove ~/a"));
  await waitFor(() =>
    expect(sent("configure").map(({ settings: [{ value }] }) => value)).toEqual([["~/a", "~/b"], ["~/b"]]),
  );
});

test("a caller is named as text, its messages are not the user's, and its command can be adopted unrun", async () => {
  const unrun = { state: "unverified", basis: null, flags: [], check: null, baseline: null, evidence: null };
  const one = item({ caller: "<b>You</b>", criteria: [{ ...unrun, text: "Tests pass", proposed: "npm test" }] });
  const { user, sent } = await openItem(one, { messages: [message({ from: "caller", text: "Go on" })] });
  await screen.findByText("<b>You</b>");
  within((await screen.findByText("Go on")).closest("article")).getByText("Another program's model");
  await user.click(screen.getByRole("tab", { name: /Goals/ }));
  await screen.findByText("npm test");
  await user.click(await button("Adopt"));
  expect(sent("change")[0].change).toEqual({ type: "adopt", criterion: 1, command: "npm test" });
});

test("a caller's draft says who wrote it", async () => {
  const proposal = { criteria: [], target: "workspace_files" };
  await openItem(item({ status: "draft", caller: "editor", proposal }));
  const form = await screen.findByRole("region", { name: "A model in another program drafted this item" });
  within(form).getByText("editor");
});
