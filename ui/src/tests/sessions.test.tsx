import { screen, waitFor, within } from "@testing-library/react";
import { beforeEach, expect, test } from "vitest";
import { useMemory } from "../sessions/memory";
import { useWishes } from "../sessions/wishes";
import { item, session, settings } from "./samples";
import { openChat, openWindow, refusal } from "./window";

const button = (name: string) => screen.findByRole("button", { name });
const link = (name: string | RegExp) => screen.findByRole("link", { name });
const titlesIn = async (name: string) =>
  [...(await screen.findByRole("list", { name })).querySelectorAll("a .clip")].map((one) => one.textContent);
const leadsTo = (hash: string) => waitFor(() => expect(location.hash).toBe(hash));

const PROJECT = { id: "p1", name: "Compiler", instruction: "Use tabs." };
const WORKTREE = { folder: "/trees/1", base: "abc", entered: true };
const done = () => ({ type: "done", value: null });
const workbench = ({ place }) => ({
  type: "workbench",
  value: { folder: place.worktree ? "/trees/1" : "/projects/parser", label: "parser", git: { type: "none" } },
});

async function choose(user, menu: string, name: string) {
  await user.click(await button(menu));
  await user.click(await screen.findByRole("menuitem", { name }));
}

beforeEach(() => {
  for (const store of [useMemory, useWishes]) store.setState(store.getInitialState());
});

test("each Session stands once, with its mark, and archived ones are fetched on request", async () => {
  const sessions = [
    session({ title: "Pinned one", pinned: true, project: "p1" }),
    session({ title: "Lexer", project: "p1", asking: true }),
    session({ title: null, working: ["Builder"] }),
    session({ title: "Old", archived: true }),
  ];
  const { user, sent } = await openWindow({ sessions, projects: [PROJECT], hash: "#/session" });
  expect(await titlesIn("Pinned")).toEqual(["Pinned one"]);
  expect(await titlesIn("Compiler")).toEqual(["Lexer"]);
  expect(await titlesIn("Recent")).toEqual(["Untitled Session"]);
  await link("Lexer Has a question");
  await link("Untitled Session Replying");
  expect(sent("sessions").some(({ archived }) => archived)).toBe(false);
  await user.click(await button("Archived"));
  expect(await titlesIn("Archived")).toEqual(["Old"]);

  await user.click(await button("Compiler"));
  expect(screen.queryByText("Lexer")).toBeNull();
  await button("Compiler Has a question");
  await user.click(await button("New Session in Compiler"));
  await leadsTo("#/session?project=p1");
});

test("a Project shows Sessions that lie beyond the end of the listing", async () => {
  const sessions = ({ project }) => ({
    type: "sessions",
    value: {
      sessions: [project ? session({ title: "Ancient", project }) : session()],
      hits: [],
      more: !project,
      projects: [PROJECT],
    },
  });
  const { user, sent } = await openWindow({ hash: "#/session", answers: { sessions } });
  expect(await titlesIn("Compiler")).toEqual(["Ancient"]);
  await user.click(await button("Show more"));
  await waitFor(() => expect(sent("sessions").at(-1)).toMatchObject({ limit: 100 }));
});

test("a search marks its words as plain text, and the keys lead to the message", async () => {
  const one = session({ messages: 9 });
  const hits = [{ session: one.id, message: 7, excerpt: "call <b>Parse(</b> twice" }];
  const sessions = ({ search }) => ({
    type: "sessions",
    value: { sessions: [one], hits: search ? hits : [], more: false, projects: [] },
  });
  const { user } = await openChat(one, { answers: { sessions } });
  await screen.findByRole("searchbox");
  await user.keyboard("{Control>}f{/Control}parse(");
  const found = await link(/call <b>Parse\(<\/b> twice/);
  expect(found.querySelector(".clamp mark").textContent).toBe("Parse(");
  await user.keyboard("{ArrowDown}{Enter}");
  await leadsTo(`#/session/${one.id}?at=7`);
});

test("a title is edited in place, and Escape or a refusal loses nothing", async () => {
  const one = session({ title: "First" });
  const changeSession = ({ change: { title } }) => {
    if (title === "Bad") throw refusal("invalid", "Not that title.");
    return { type: "session", value: { ...one, title, version: 11 } };
  };
  const { user, sent } = await openChat(one, { answers: { changeSession } });
  await user.click(await button("First"));
  await user.keyboard("Other{Escape}");
  await user.click(await button("First"));
  await user.keyboard("Bad{Enter}");
  await screen.findByText("Not that title.");
  await user.keyboard("ger{Enter}");
  await screen.findByRole("heading", { name: "Badger" });
  expect(sent("changeSession").map(({ change }) => change.title)).toEqual(["Bad", "Badger"]);
});

test("the menu pins, moves, archives and exports", async () => {
  const ops = { export: () => ({ type: "text", value: "# All\n" }) };
  const { user, sent, commands } = await openChat(session({ title: "Plan" }), { projects: [PROJECT], ops });
  await choose(user, "More", "Pin");
  await choose(user, "More", "Move to Project");
  await user.click(await screen.findByRole("menuitemradio", { name: "Compiler" }));
  await choose(user, "More for Plan", "Archive");
  await choose(user, "More", "Export as Markdown");
  expect(sent("changeSession").map(({ change }) => change)).toEqual([
    { type: "pin", pinned: true },
    { type: "move", project: "p1" },
    { type: "archive", archived: true },
  ]);
  await waitFor(() =>
    expect(commands.at(-1)).toEqual(["save", { file: { name: "Plan.md", base64: btoa("# All\n") } }]),
  );
});

test.each([
  [null, "Delete Session", false],
  [WORKTREE, "Discard and delete", true],
])("deleting asks first, and discards only a worktree that it warned of: %#", async (worktree, yes, discard) => {
  const { user, sent } = await openChat(session({ worktree }), { ops: { delete: done } });
  const deletions = () => sent("session").flatMap(({ op }) => (op.type === "delete" ? op : []));
  await choose(user, "More", "Delete Session");
  expect(deletions()).toEqual([]);
  await user.click(await button(yes));
  await leadsTo("#/session");
  expect(deletions()).toEqual([{ type: "delete", discard }]);
});

test("a Project's words outlast a refusal and a closed dialog", async () => {
  const saveProject = ({ name }) => {
    if (name === "Compiler") throw refusal("invalid", "That name is taken.");
    return { type: "project", value: { ...PROJECT, id: "p2", name } };
  };
  const answers = { saveProject, deleteProject: done };
  const { user, sent } = await openWindow({ hash: "#/session", projects: [PROJECT], answers });
  await user.click(await button("New Project"));
  await user.type(screen.getByLabelText("Shared instruction"), "Be brief");
  await user.type(screen.getByLabelText("Name"), "Compiler{Enter}");
  await screen.findByText("That name is taken.");
  await user.keyboard("{Escape}");
  await user.click(await button("New Project"));
  await user.type(screen.getByLabelText("Name"), " 2{Enter}");
  await choose(user, "More for Compiler", "Edit Project");
  await user.type(screen.getByLabelText("Name"), "s{Enter}");
  expect(sent("saveProject").slice(1)).toEqual([
    { type: "saveProject", name: "Compiler 2", instruction: "Be brief" },
    { type: "saveProject", project: "p1", name: "Compilers", instruction: "Use tabs." },
  ]);
  await choose(user, "More for Compiler", "Delete Project");
  await user.click(await button("Delete Project"));
  expect(sent("deleteProject")).toEqual([{ type: "deleteProject", project: "p1" }]);
});

test("Return to Session restores the panel and the draft, and starts one once that Session is gone", async () => {
  const one = session();
  const blocked = item({ status: "waiting", lane: "needs_attention" });
  const { user, state, tell } = await openChat(one, { items: [blocked], answers: { workbench } }, "?bench=git");
  await user.type(await screen.findByRole("textbox", { name: "Message" }), "Half a thought");
  await screen.findByRole("img", { name: "1 needs attention" });
  await user.click(await button("Work Center"));
  await user.click(await link("Return to Session"));
  await leadsTo(`#/session/${one.id}?bench=git`);
  expect((await screen.findByRole("textbox", { name: "Message" })).value).toBe("Half a thought");

  await user.click(await button("Work Center"));
  state.sessions = [];
  await tell({ type: "sessionDeleted", session: one.id });
  await user.click(await link("Start a Session"));
  await leadsTo("#/session");
});

test("with the entry switched off, the keys still lead to the items", async () => {
  const { user } = await openChat(session());
  await user.click(await button("Settings"));
  await screen.findByText("Enabled");
  await user.click(screen.getByRole("switch", { name: "Work Center entry" }));
  screen.getByText("Disabled");
  await user.click(await button("Close"));
  expect(screen.queryByRole("button", { name: "Work Center" })).toBeNull();
  await user.keyboard("{Control>}0{/Control}");
  await screen.findByRole("region", { name: "In progress" });
});

test("the Workbench follows the Session into its worktree and out, and keeps the user's choice between", async () => {
  const one = session();
  const { user, sent, tell } = await openChat(one, { answers: { workbench } }, "?bench=git");
  const changed = (worktree, version: number) =>
    tell({ type: "session", session: { ...one, worktree, version }, posts: [] });
  const [inFolder, inWorktree] = [`#/session/${one.id}?bench=git`, `#/session/${one.id}?bench=git&worktree=session`];
  const bench = within(await screen.findByRole("region", { name: "Workbench" }));
  const pick = async (name: string) => {
    await user.click(bench.getByRole("button", { name: /Where to work/ }));
    await user.click(await screen.findByRole("option", { name }));
  };
  await changed(WORKTREE, 11);
  await leadsTo(inWorktree);
  await waitFor(() =>
    expect(sent("workbench").at(-1).place).toEqual({ type: "session", session: one.id, worktree: true }),
  );
  await pick("The Session's folder");
  await changed(WORKTREE, 12);
  await leadsTo(inFolder);
  await pick("The Session's worktree");
  await leadsTo(inWorktree);
  await changed(null, 13);
  await leadsTo(inFolder);
});

test("a VP is duplicated from the Sessions' sidebar, and its original is left alone", async () => {
  const original = { name: "Critic", capabilities: ["review"], model: null, effort: "high", persona: "You doubt." };
  const { user, sent, state } = await openChat(session(), {
    settings: settings({ vps: [original, { ...original, name: "critic-2" }], ownVps: ["Critic"] }),
    answers: { saveVp: () => ({ type: "settings", value: state.settings }) },
  });
  await user.click(await button("VP library"));
  await user.click(await button("Duplicate Critic"));
  await user.click(await button("Save"));
  expect(sent("saveVp")).toEqual([{ type: "saveVp", vp: { ...original, name: "Critic-3" } }]);
});
