import { act, screen, waitFor, within } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import { once } from "../api/once";
import { selected } from "../api/selection";
import { createDrafts } from "../components/drafts";
import { attendDesktop } from "../shell/desktop";
import { keep, unsavedOf } from "../workbench/files/unsaved";
import { Line } from "../workbench/terminal/line";
import { item, overview, session, settings } from "./samples";
import { openWindow, refusal } from "./window";

vi.mock("idb-keyval", () => ({ createStore() {}, values: async () => [], set: async () => {}, del: async () => {} }));

const button = (name: string | RegExp) => screen.findByRole("button", { name });
const group = (name: string) => within(screen.getByRole("group", { name }));
const main = () => within(screen.getByRole("main"));
const fresh = () => settings({ providers: [], models: { primary: null, fast: null, fallback: null } });

async function goTo(hash: string, agent: string | null) {
  location.hash = hash;
  await waitFor(() => expect(selected()).toBe(agent));
  await act(async () => {});
}

async function pick(user, name: RegExp) {
  await user.click(await button(/^Agent: /));
  await user.click(screen.getByRole("menuitemradio", { name }));
}

/** An answer that comes when the test says so. */
function late() {
  let give;
  const answer = new Promise((resolve) => (give = resolve));
  const settle = () => new Promise((resolve) => setTimeout(resolve, 30));
  return { answer: () => answer, give: (value) => act(async () => (give(value), settle())) };
}

test("with only the local Agent there is nothing to choose", async () => {
  const { user } = await openWindow({ items: [item()] });
  await user.click(await button("New work item"));
  await screen.findByLabelText("Goal");
  expect(document.querySelector(".agent-picker, .agent-field, .agent-group")).toBeNull();
});

test("the picker switches the board and the route, and each Agent keeps its own filter", async () => {
  const build = { items: [item({ title: "Work there" })] };
  const { user, on } = await openWindow({ items: [item({ title: "Work here" })], remotes: { build } });
  await user.type(await screen.findByRole("searchbox"), "here");
  await pick(user, /^build/);
  await waitFor(() => main().getByRole("link", { name: "Work there" }));
  expect([location.hash, main().queryByText("Work here")]).toEqual(["#/@build/", null]);
  expect(document.activeElement).toBe(await button("Agent: build, Online"));
  expect(on("build").requests.some(({ search }) => search)).toBe(false);

  await user.keyboard("{Control>}k{/Control}");
  await user.click(await screen.findByRole("option", { name: "Switch to Agent: This computer" }));
  await waitFor(() => expect(screen.getByRole("searchbox").value).toBe("here"));
  expect(location.hash).toBe("#/");
});

test("the sidebar follows every Agent, waits for none, and keeps the rows of one that is offline", async () => {
  const there = item({ title: "Work there" });
  const remotes = {
    slow: { answers: { list: late().answer, overview: late().answer } },
    build: { items: [there], overview: overview({ waitingCount: 2 }) },
  };
  const { user, on, sent } = await openWindow({ items: [item()], remotes });
  await waitFor(() => group("build").getByRole("img", { name: "2 need attention" }));
  on("build").state.items = [{ ...there, title: "Renamed there", version: 11 }];
  await on("build").tell({ type: "item", item: on("build").state.items[0], messages: 0 });
  await group("build").findByText("Renamed there");

  await on("build").cut("The host is down.");
  group("build").getByText("May be out of date");
  expect([group("This computer").queryByText("May be out of date"), screen.queryByText(/host is down/)]).toEqual([
    null,
    null,
  ]);
  await on("build").mend();
  await user.click(group("build").getByRole("link", { name: /Renamed there/ }));
  await screen.findByRole("heading", { name: "Renamed there" });
  expect([location.hash, sent("show")]).toEqual([`#/@build/item/${there.id}`, []]);
});

test("items with one id on two Agents share no page, draft or late answer", async () => {
  const [here, reply] = [item({ title: "Here" }), late()];
  const hash = `#/item/${here.id}`;
  const build = { items: [{ ...here, title: "There", version: 1 }] };
  const { user, on, sent } = await openWindow({
    items: [here],
    answers: { change: reply.answer },
    hash,
    remotes: { build },
  });
  const message = () => screen.findByRole("textbox", { name: "Message" });
  await user.type(await message(), "The same words{Enter}");
  await goTo(`#/@build/item/${here.id}`, "build");
  expect((await message()).value).toBe("");
  await user.type(await message(), "The same words");
  await reply.give({ type: "item", value: { ...here, version: 11 } });
  screen.getByRole("heading", { name: "There" });

  await goTo(hash, null);
  await waitFor(async () => expect((await message()).value).toBe(""));
  await goTo(`#/@build/item/${here.id}`, "build");
  expect((await message()).value).toBe("The same words");
  expect([sent("change").length, on("build").sent("change")]).toEqual([1, []]);
});

test("a key that follows a slow save reaches its own Agent with no return to it, and never the next", async () => {
  const saving = late();
  const answers = { configure: saving.answer, setKey: () => ({ type: "settings", value: settings() }) };
  const { user, on, sent } = await openWindow({ hash: "#/@build/", remotes: { build: { answers } } });
  await user.click((await screen.findAllByRole("button", { name: "Settings" }))[0]);
  await user.click(screen.getByRole("tab", { name: "Forges" }));
  await user.click(await button(/^Add/));
  await user.type(screen.getByLabelText("Name"), "own");
  await user.type(screen.getByLabelText(/address/i), "https://forge.test");
  screen.getByText(/^Sent to build/);
  await user.type(document.querySelector("input[type=password]"), "s3cret{Enter}");
  await waitFor(() => expect(on("build").sent("configure")).toHaveLength(1));

  await goTo("#/", null);
  expect(screen.queryByRole("dialog")).toBeNull();
  await saving.give({ type: "settings", value: settings() });
  await waitFor(() => expect(on("build").sent("setKey")).toMatchObject([{ key: "s3cret" }]));
  expect([selected(), sent("configure"), sent("setKey")]).toEqual([null, [], []]);
});

test("a provider that is refused after a switch is told of, and its key is still in the form", async () => {
  const saving = late();
  const saveProvider = async () => {
    throw await saving.answer();
  };
  const build = { settings: fresh(), answers: { saveProvider } };
  const { user, on, sent } = await openWindow({ hash: "#/@build/", remotes: { build } });
  await user.type(await screen.findByLabelText("API key"), "sk-1");
  await user.type(screen.getByRole("combobox", { name: "Model" }), "large");
  await user.click(await button("Save and use"));
  await waitFor(() => expect(on("build").sent("saveProvider")).toHaveLength(1));

  await goTo("#/", null);
  await saving.give(refusal("keychain", "The keychain is locked."));
  await screen.findByText("A setting of build was not saved. The keychain is locked.");
  await goTo("#/@build/", "build");
  const key = await screen.findByLabelText("API key");
  expect([key.value, sent("saveProvider")]).toEqual(["sk-1", []]);
  await user.clear(key);
});

test("what is stored is by Agent, and the local one's is where it always was", async () => {
  await openWindow({ remotes: { build: {} } });
  localStorage.setItem("older", JSON.stringify({ state: { one: { text: "From before" } }, version: 0 }));
  const drafts = createDrafts({ text: "" }, "older");
  const site = { place: { type: "item", item: "a" }, folder: "/w" };
  const ids = [];
  const lose = () => once("create", "same", (id) => (ids.push(id), Promise.reject(refusal("disconnected"))));
  keep({ ...site, path: "a.txt", base: null, text: "Edited here" });
  await lose().catch(() => {});

  await goTo("#/@build/", "build");
  expect([drafts.read("one").text, unsavedOf(site, "a.txt")]).toEqual(["", undefined]);
  drafts.edit("one", { text: "There" });
  await lose().catch(() => {});

  await goTo("#/", null);
  await lose().catch(() => {});
  expect([drafts.read("one").text, unsavedOf(site, "a.txt").text]).toEqual(["From before", "Edited here"]);
  expect([ids[0] === ids[1], ids[0] === ids[2]]).toEqual([false, true]);
});

test("a terminal stays with its Agent, and goes on from its place after a switch", async () => {
  const first = late();
  const terminal = ({ op }) => (op.type === "write" ? { type: "done" } : op.cursor ? late().answer() : first.answer());
  const { on, sent } = await openWindow({ hash: "#/@build/", remotes: { build: { answers: { terminal } } } });
  const line = new Line("t1", { show: async () => {}, end() {}, complain() {} });
  void line.follow();
  await waitFor(() => expect(on("build").sent("terminal")).toHaveLength(1));
  await goTo("#/", null);
  line.type("x");
  await first.give({ type: "terminalOutput", value: { pieces: [], cursor: 9, exitCode: null } });
  await goTo("#/@build/", "build");
  const ops = () => on("build").requests.flatMap(({ op }) => op ?? []);
  await waitFor(() => expect(ops()).toMatchObject([{ type: "read" }, { type: "write" }, { cursor: 9 }]));
  expect(sent("terminal")).toEqual([]);
});

test("a lost link names the Agent and disables changes until all is fetched again", async () => {
  const [one, again] = [session(), late()];
  let isMended = false;
  const shown = { type: "session", value: one };
  const build = { sessions: [one], ops: { show: () => (isMended ? again.answer() : shown) } };
  const { user, on, commands } = await openWindow({ hash: `#/@build/session/${one.id}`, remotes: { build } });
  await user.type(await screen.findByRole("textbox", { name: "Message" }), "Hello");
  const changes = await Promise.all(["Send", /^Access/, /^Model/, one.title].map(button));
  await on("build").cut("The host key has changed.", true);
  const banner = screen.getByText("Not connected to build.").closest(".note");
  expect(banner.textContent).toMatch(/Waiting will not mend this.*The host key has changed/);
  await user.click(within(banner).getByRole("button", { name: "Try now" }));
  expect(commands).toEqual([["reconnect", { agent: "build" }]]);

  isMended = true;
  await on("build").mend();
  expect(changes.map(({ disabled }) => disabled)).toEqual([true, true, true, true]);
  await again.give(shown);
  await waitFor(() => expect(changes.map(({ disabled }) => disabled)).toEqual([false, false, false, false]));
});

test.each([
  ["is not configured", "#/@gone/item/a", {}, /There is no Agent named “gone”/],
  ["is offline", "#/@build/", { row: { state: "offline", problem: "No route to host." } }, /No route to host/],
  [
    "is connecting",
    "#/@build/",
    { row: { state: "connecting" }, answers: { settings: late().answer } },
    /Connecting to/,
  ],
])("an Agent that %s says so, and leads back", async (_, hash, build, words) => {
  const { user } = await openWindow({ items: [item()], hash, remotes: { build } });
  await screen.findByText(words);
  await user.click(await button("Back to this computer"));
  await screen.findByRole("heading", { name: "Work items" });
  expect(location.hash).toBe("#/");
});

test("the first run of a remote Agent names it, and skipping it skips no other's", async () => {
  const { user } = await openWindow({
    settings: fresh(),
    hash: "#/@build/",
    remotes: { build: { settings: fresh() } },
  });
  await screen.findByRole("heading", { name: "Connect a model to build" });
  await user.click(await button(/^Skip|^Not now|later/i));
  await screen.findByRole("heading", { name: "Work items" });
  await pick(user, /^This computer/);
  await screen.findByLabelText("API key");
});

test("the tray's new item opens on the selected Agent", async () => {
  const { commands } = await openWindow({ hash: "#/@build/away", remotes: { build: {} } });
  await attendDesktop();
  const [, { channel }] = commands.find(([name]) => name === "attend");
  channel.onmessage({ type: "go", route: "#/new" });
  await screen.findByLabelText("Goal");
  await waitFor(() => expect(location.hash).toBe("#/@build/"));
});

test("the window says that it is taking over from a command, until it has", async () => {
  const { row, mend } = await openWindow({ row: { status: { host: "temporary" } } });
  await screen.findByText("Taking over from the command line.");
  row.status = { host: "desktop" };
  await mend();
  expect(screen.queryByText(/^Taking over/)).toBeNull();
});
