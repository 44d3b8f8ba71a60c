import { screen, waitFor } from "@testing-library/react";
import { expect, test } from "vitest";
import { colour } from "../changes/colouring";
import { readPatch } from "../changes/patch";
import { item } from "./samples";
import { openItem, refusal } from "./window";

const patchOf = (path: string, ...lines: string[]) => [`diff --git a/${path} b/${path}`, ...lines, ""].join("\n");
const edit = (path: string, ...lines: string[]) => patchOf(path, `--- a/${path}`, `+++ b/${path}`, ...lines);

test("lines keep their numbers, and content that looks like a header stays content", () => {
  const content = ["--- a/x", "+Binary files differ", "+\rNot shown: x\r", "\\ No newline at end of file"];
  expect(readPatch(edit("f", "@@ -7,2 +9,3 @@ fn", " same", ...content), "f")).toEqual({
    hidden: null,
    mode: null,
    lines: [
      { type: "hunk", text: "@@ -7,2 +9,3 @@ fn" },
      { type: "kept", text: "same", before: 7, after: 9 },
      { type: "removed", text: "-- a/x", before: 8 },
      { type: "added", text: "Binary files differ", after: 10 },
      { type: "added", text: "\rNot shown: x\r", after: 11 },
      { type: "unended" },
    ],
  });
});

test.each([
  ["binary", ["index 00..11", "GIT binary patch", "literal 3", "KcmYdfNCE%>hycU@"]],
  ["binary", ["Binary files a/f and b/f differ"]],
  ["leftOut", ["Not shown: it is too large or cannot be read, and is left out of checkpoints"]],
])("a patch with no lines is told as %s", (hidden, lines) => {
  expect(readPatch(patchOf("f", ...lines), "f")).toMatchObject({ hidden, lines: [] });
});

test("a patch that was cut gives the lines that came, and a folder in the file's place adds none", () => {
  expect(readPatch(edit("f", "@@ -0,0 +1,900 @@", "+one"), "f").lines).toHaveLength(2);
  const replaced = edit("f", "@@ -1 +0,0 @@", "-file") + patchOf("f/inner", "Binary files a and b differ");
  expect(readPatch(replaced, "f").lines.at(-1)).toEqual({ type: "removed", text: "file", before: 1 });
});

test("a comment is coloured across its lines, and only on its own side", () => {
  const { lines } = readPatch(edit("a.ts", "@@ -1,2 +1,2 @@", "-/* old", "-return */", "+return", "+1"), "a.ts");
  const coloured = colour(lines, "src/A.TS");
  expect(lines.slice(1, 4).map((line) => coloured.get(line)[0])).toEqual([
    { text: "/* old", className: "hljs-comment" },
    { text: "return */", className: "hljs-comment" },
    { text: "return", className: "hljs-keyword" },
  ]);
});

test("a file's diff is fetched only when it is opened, and a list that was cut says so", async () => {
  const files = [{ path: "src/a.txt", kind: "changed", added: 1, removed: 0, binary: false }];
  const diff = ({ path }) => ({
    type: "diff",
    value: { files, count: 6000, added: 9, removed: 0, patch: path ? edit(path, "@@ -0,0 +1 @@", "+new") : "" },
  });
  const { user, sent } = await openItem(item(), { answers: { diff } }, "?tab=changes");
  await screen.findByText(/Only the first 1 files can be listed/);
  expect(sent("diff")).toMatchObject([{ patch: false }]);
  await user.click(screen.getByRole("button", { name: /a\.txt/ }));
  await screen.findByText("new");
  expect(sent("diff").at(-1)).toMatchObject({ path: "src/a.txt", patch: true });
});

test("while an item cannot be fetched again, that is said and nothing can be changed", async () => {
  const one = item();
  let isBroken = false;
  const show = () => {
    if (isBroken) throw refusal("storage", "The store is locked.");
    return { type: "item", value: one };
  };
  const { user, tell } = await openItem(one, { answers: { show } });
  const stop = await screen.findByRole("button", { name: "Stop" });
  isBroken = true;
  await tell({ type: "item", item: { ...one, version: 11 }, messages: 0 });
  await screen.findByText("The store is locked.");
  expect(stop.disabled).toBe(true);
  isBroken = false;
  await user.click(screen.getByRole("button", { name: "Try again" }));
  await waitFor(() => expect(stop.disabled).toBe(false));
});
