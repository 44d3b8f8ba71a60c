import { screen, waitFor } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import { fileOfLink, visible } from "../workbench/files/paths";
import { inherit, keep, unsavedOf } from "../workbench/files/unsaved";
import { item } from "./samples";
import { openItem } from "./window";

// jsdom has no IndexedDB. The real one is tested in the real window.
vi.mock("idb-keyval", () => ({ createStore() {}, values: async () => [], set: async () => {}, del: async () => {} }));

const bench = { folder: "/w", label: "w", isWorktree: false, git: { type: "noRepository" }, worktrees: [2] };

test.each([
  ["a%20b/笔记.md#part", "docs/a b/笔记.md", undefined],
  ["./../src/a.rs#L12-L14", "src/a.rs", 12],
  ["/w/src/a.rs:7:3", "src/a.rs", 7],
  ["100%.txt", "docs/100%.txt", undefined],
])("the link %s names a file inside", (href, path, line) => {
  expect(fileOfLink(href, "/w", "docs")).toEqual({ path, line });
});

test.each([
  "../../a",
  "%2e%2e/%2e%2e/a",
  "/w2/a",
  "/w/../a",
  "/etc/hosts",
  "~/a",
  "C:/a",
  "file:///w/a",
  "//host/a",
  "#top",
  "",
])("the link %s stays text", (href) => expect(fileOfLink(href, "/w", "docs")).toBeUndefined());

test("a name cannot hide its ending", () => {
  expect(visible("a\nb\u202efdp.sh")).toBe("a↵b�fdp.sh");
});

test("edits in a worktree that is gone pass to the item's folder, and no others do", () => {
  const edit = (item: string, action: number | undefined, path: string) =>
    keep({ place: { type: "item", item, action }, folder: `/trees/${item}${action}`, path, base: "d", text: path });
  edit("a", undefined, "applied");
  edit("a", 1, "merged");
  edit("a", 2, "still apart");
  edit("b", 1, "another item's");
  const site = { place: { type: "item", item: "a" }, folder: "/w" };
  inherit(site.place, bench);
  const paths = ["applied", "merged", "still apart", "another item's"];
  expect(paths.filter((path) => unsavedOf(site, path)?.text === path)).toEqual(["applied", "merged"]);
});

test("with no file watches left there is a notice, and what the Agent names is read again", async () => {
  const unwatched = "The system has no file watches left.";
  const files = ({ op }) =>
    op.type === "list"
      ? { type: "fileListing", value: { entries: [], total: 0 } }
      : { type: "fileNews", value: { cursor: 1, changed: [""], unwatched } };
  const answers = {
    workbench: () => ({ type: "workbench", value: { ...bench, folder: "/empty" } }),
    files: (request) => {
      // A second poll would wait, which this stand-in cannot.
      if (request.op.cursor === 1) throw { code: "disconnected", message: "", item: null };
      return files(request);
    },
  };
  const { sent } = await openItem(item(), { answers }, "?bench=files");
  await screen.findByText(/refreshed every few seconds\. The system has no file watches left\./);
  await vi.waitFor(() => expect(sent("files").filter(({ op }) => op.type === "list").length).toBeGreaterThan(1));
});

test.each([
  ["a changed line", ["@@ -40,2 +40,2 @@", " same", "-old", "+new"], "&line=41"],
  ["what is before a removed end", ["@@ -40,2 +40 @@", " same", "-old"], "&line=40"],
  ["no line, if it is new", ["@@ -0,0 +1 @@", "+new"], ""],
])("an output opens at %s", async (_, lines, end) => {
  const patch = ["diff --git a/a.md b/a.md", "--- a/a.md", "+++ b/a.md", ...lines, ""].join("\n");
  const answers = { diff: () => ({ type: "diff", value: { patch } }), workbench: () => new Promise(() => {}) };
  const { user, sent } = await openItem(item({ outputs: [{ path: "a.md", action: 1 }] }), { answers }, "?tab=outputs");
  await user.click(await screen.findByRole("button", { name: "a.md" }));
  expect(sent("diff")).toMatchObject([{ path: "a.md", patch: true }]);
  await waitFor(() => expect(location.hash.split("file=")[1]).toBe(`a.md${end}`));
});
