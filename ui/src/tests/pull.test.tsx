import { act, screen, waitFor, within } from "@testing-library/react";
import { expect, test } from "vitest";
import type { ItemView, PullReport, PullReview, PullView } from "../api/generated";
import { usePreferences } from "../shell/preferences";
import { item } from "./samples";
import { openItem, openWindow, refusal } from "./window";

const [HEAD, NEXT] = ["a".repeat(40), "b".repeat(40)];
const URL = "https://git.example.com/team/shop/pulls/7";
const route = { remote: "origin", forge: "work", project: "team/shop", base: "main" };
const button = (name: string) => screen.findByRole("button", { name });
const panel = async () => within(await screen.findByRole("region", { name: "Pull request" }));
const job = (name, state, url = null) => ({ id: name, name, state, url, summary: "" });
const review = (changes: Partial<PullReview> = {}): PullReview => ({
  id: "1",
  author: "reviewer",
  counts: true,
  verdict: "changes_requested",
  commit: HEAD,
  body: "It needs a test",
  comments: [],
  ...changes,
});

function pulled(awaiting, reported: Partial<PullReport> = {}, viewed: Partial<PullView> = {}, rest = {}): ItemView {
  const open = { number: 7, url: URL, state: "open", head: HEAD, base: "main", mergeCommit: null, conflict: false };
  const report = { ...open, rules: { type: "met" }, jobs: [], reviews: [], ...reported };
  const usual = { route, branch: "workcenter/mend", commit: HEAD, approved: false, trouble: null, feedback: [] };
  const pull = { ...usual, offersFollowUp: false, objectors: [], report, ...viewed };
  return item({
    busy: false,
    pull: { number: 7, url: URL, state: report.state, awaiting, waitingFor: null },
    delivery: { target: "merge", state: "pending", custom: null, pull, gaps: [], sources: [] },
    ...rest,
  });
}

const needing = (awaiting, ...ways: string[]) => ({
  status: "waiting",
  lane: "needs_attention",
  need: { cause: { type: "pull", awaiting }, text: "", ways: ways.map((type) => ({ type })) },
});
const DONE = { status: "done", lane: "closed", verified: 1 };
const answering = (value: ItemView) => () => ({ type: "item", value }) as const;
const open = (shown: ItemView, answers = {}) => openItem(shown, { answers: { refresh: answering(shown), ...answers } });

async function chooseTarget(name: string, answers) {
  const opened = await openWindow({ items: [item()], answers: { create: answering(item()), ...answers } });
  await opened.user.click(await button("New work item"));
  await opened.user.type(screen.getByLabelText("Goal"), "Fix it");
  await opened.user.click(await button("Browse…"));
  await opened.user.click(screen.getByRole("button", { name: /Delivery/ }));
  await opened.user.click(screen.getByRole("option", { name }));
  return opened;
}

test("the dialog says where a pull request would go, and sends the target with its branch", async () => {
  const { user, sent } = await chooseTarget("Open a pull request", {
    route: ({ base = "main" }) => ({ type: "route", value: { ...route, base } }),
  });
  await screen.findByText("Goes to team/shop on work, into main.");
  await user.type(screen.getByLabelText("Into branch"), "next");
  await screen.findByText("Goes to team/shop on work, into next.");
  await user.click(await button("Create and start"));
  expect(sent("route").at(-1)).toEqual({ type: "route", path: "/picked/folder", base: "next" });
  expect(sent("create")[0].item).toMatchObject({ target: "pull_request", isolation: { base: "next" } });
});

test("a forge's refusal shows before anything is created, and Settings leads back to the draft", async () => {
  let hasToken = false;
  const { user, sent } = await chooseTarget("Merge an approved pull request", {
    route: () => {
      if (!hasToken) throw refusal("forge", "work asks for a token.");
      return { type: "route", value: route };
    },
  });
  await screen.findByText("work asks for a token.");
  await user.click(await button("Open settings"));
  await screen.findByRole("tab", { name: "Forges", selected: true });
  hasToken = true;
  await user.click(await button("Close"));
  await screen.findByText("Goes to team/shop on work, into main.");
  expect(screen.getByLabelText("Goal").value).toBe("Fix it");
  expect(sent("create")).toEqual([]);
});

test("the panel has the jobs, the reviews and the trouble, and what a forge says stays text", async () => {
  const jobs = [job("lint", "passed", "javascript:alert(1)"), job("build", "failed", "https://ci.example.com/1")];
  const reviews = [
    review({ commit: NEXT, comments: [{ path: "a.ts", line: 3, text: "<img src=x> **why**" }] }),
    review({ id: "2", author: "stranger", counts: false, verdict: "approved", body: "" }),
  ];
  const trouble = { text: "work answered 502.", lasting: false };
  const { user, commands } = await open(pulled("ci", { jobs, reviews }, { trouble }));
  const shown = await panel();
  for (const text of [
    "Waiting for CI",
    "1 failed · 1 passed · 2 reviews",
    trouble.text,
    "a.ts:3",
    "<img src=x> **why**",
  ])
    shown.getByText(text);
  expect(shown.getByText("Does not count").parentElement.textContent).toContain("stranger");
  expect(shown.getByText("Earlier commit").parentElement.textContent).toContain("reviewer");
  expect(shown.getAllByRole("link").map((link) => link.textContent)).toEqual(["Pull request #7", "build"]);
  await user.click(shown.getByText("Pull request #7"));
  expect(commands.at(-1)[1]).toMatchObject({ url: URL });
});

test("an approval names the commit that was shown, though another is pushed meanwhile", async () => {
  const waiting = pulled("approval", {}, {}, needing("approval", "approve", "refresh"));
  const { user, sent, state, tell } = await open(waiting);
  await user.click(await button("Approve…"));
  await within(await screen.findByRole("alertdialog")).findByText(HEAD.slice(0, 7));
  const more = { ...needing("approval", "approve"), id: waiting.id, version: 11 };
  state.items = [pulled("approval", { head: NEXT }, { commit: NEXT }, more)];
  await tell({ type: "item", item: state.items[0], messages: 0 });
  await screen.findByText(NEXT.slice(0, 7));
  await user.click(await button("Approve and merge"));
  expect(sent("change")).toMatchObject([{ change: { type: "approve", commit: HEAD } }]);
});

test("with a silent CI the forge can be asked again, or CI skipped", async () => {
  const silent = pulled("silent_ci", {}, {}, needing("silent_ci", "refresh", "skip_ci"));
  const { user, sent } = await open(silent);
  await screen.findByText(/^The repository seems to have CI/);
  await waitFor(() => expect(sent("refresh")).toHaveLength(1));
  await user.click(await button("Ask the forge now"));
  await screen.findByText("Up to date with the forge");
  expect(sent("refresh")).toHaveLength(2);
  await user.click(await button("Go on without CI"));
  expect(sent("change")).toMatchObject([{ item: silent.id, change: { type: "skipCi" } }]);
});

test("a look at a done item finds a later review, whose follow-up keeps the target", async () => {
  const done = pulled(null, {}, {}, DONE);
  const later = { offersFollowUp: true, feedback: [{ type: "review", review: review() }] };
  const reviewed = pulled(null, { reviews: [review()] }, later, { ...DONE, id: done.id, version: 11 });
  const { user, sent } = await open(done, { refresh: answering(reviewed), create: answering(item()) });
  await user.click(await button("Follow up on this branch"));
  await screen.findByText(/^Goes on with pull request #7/);
  await user.click(await button("Create and start"));
  const goal = "Answer the feedback on pull request #7.";
  expect(sent("create")[0].item).toMatchObject({ goal, follows: done.id, target: "merge" });
});

test("feedback that is being mended is listed once, with its log", async () => {
  const failed = job("build", "failed");
  const feedback = [
    { type: "failed_job", job: failed, log: "error: no lint.txt" },
    { type: "review", review: review() },
  ];
  const { user } = await open(pulled(null, { jobs: [failed], reviews: [review()] }, { feedback }, { busy: true }));
  const shown = await panel();
  for (const text of ["Being mended", "build", "It needs a test"]) shown.getByText(text);
  await user.click(shown.getByText("End of its log"));
  shown.getByText("error: no lint.txt");
});

test("cards say what a pull request waits for, in either language, and offer the approval", async () => {
  const items = [pulled("ci"), pulled("approval", {}, {}, needing("approval", "approve", "refresh"))];
  await openWindow({ items });
  for (const text of ["#7 · Waiting for CI", "Waiting for approval", "#7 · Open", "Approve…"])
    await screen.findByText(text);
  act(() => usePreferences.setState({ language: "zh-CN" }));
  for (const text of ["#7 · 等待 CI", "等待批准", "批准…"]) await screen.findByText(text);
});

test("the digest says that a finished item was merged", async () => {
  const merged = pulled(null, { state: "merged" }, {}, DONE);
  const bare = { account: null, proof: [], flags: [], assumptions: [], change: null };
  const finished = [{ ...bare, item: merged, at: merged.updatedAt, usage: merged.budget }];
  const none = { blocked: [], blockedCount: 0, stalled: [], skipped: [], skippedCount: 0 };
  const value = { ...none, since: null, until: merged.updatedAt, finished, finishedCount: 1 };
  await openWindow({ hash: "#/away", answers: { digest: () => ({ type: "digest", value }) } });
  await screen.findByText("#7 · Merged");
});

test("the banner and the dialog name those whose request for changes still stands", async () => {
  const [reviews, objectors] = [[review({ body: "Mend `width` too" })], ["reviewer"]];
  const { user } = await open(pulled("approval", { reviews }, { objectors }, needing("approval", "approve")));
  const words = /^A request for changes by reviewer still stands/;
  await screen.findByText(words);
  (await panel()).getByText("width", { selector: "code" });
  await user.click(await button("Approve…"));
  await within(await screen.findByRole("alertdialog")).findByText(words);
});

test("a merged pull request says how it reaches the folder, and is neither undone nor applied", async () => {
  const merged = pulled(null, { state: "merged" }, {}, { ...DONE, footprint: { canUndo: true, canRedo: false } });
  await openItem(merged, { answers: { diff: () => new Promise(() => {}) } }, "?tab=changes");
  (await panel()).getByText("git pull");
  expect(screen.queryByRole("button", { name: /^(Undo|Apply)/ })).toBeNull();
});

test("nothing above the tabs comes or goes when they are switched", async () => {
  const merged = pulled(null, { state: "merged" }, {}, DONE);
  const { user } = await openItem(merged, { answers: { diff: () => new Promise(() => {}) } }, "?tab=outputs");
  const above = () => document.querySelector(".notices").textContent;
  for (const isOpen of [true, false]) {
    const details = await (await panel()).findByRole("button", { name: "Details", expanded: isOpen });
    const before = above();
    for (const name of ["Goals", "Changes", "Outputs"]) {
      await user.click(screen.getByRole("tab", { name }));
      expect(above()).toBe(before);
    }
    await user.click(details);
  }
});
