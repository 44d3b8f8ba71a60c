import { screen, within } from "@testing-library/react";
import { expect, test } from "vitest";
import { readPatch } from "../changes/patch";
import { between } from "../changes/picking";
import { changedWords, isCode, marked, pairUp } from "../changes/words";
import { partsOf } from "../components/Written";
import { rangeOf, reviews } from "../review/comments";
import { item } from "./samples";
import { openItem, refusal } from "./window";

const patchOf = (...lines) => ["diff --git a/f b/f", "--- a/f", "+++ b/f", ...lines, ""].join("\n");
const linesOf = (...lines) => readPatch(patchOf(...lines), "f").lines;

test("changed lines are paired in order, and only the words that differ are marked", () => {
  const rows = pairUp(
    linesOf("@@ -1,3 +1,2 @@", "-let 名字 = old one;", "-abc", "-gone", "+let 名称 = new two;", "+xyz"),
  );
  expect(rows.slice(1).map(({ left, right }) => [left.before, right?.after])).toEqual([
    [1, 1],
    [2, 2],
    [3, undefined],
  ]);
  const words = changedWords(rows);
  const { right } = rows[1];
  const parts = marked([{ text: "let" }, { text: right.text.slice(3) }], words.get(right));
  expect(parts.map(({ text }) => text).join("")).toBe(right.text);
  expect(parts.filter(({ isChanged }) => isChanged).map(({ text }) => text)).toEqual(["称", "new two"]);
  expect(words.has(rows[2].right)).toBe(false);
});

test("a range is of one side, and says where it skips lines", () => {
  const code = linesOf("@@ -1,2 +1,2 @@", " a\r", "-b", "+B", "@@ -9 +9 @@", "-y", "+Y").filter(isCode);
  expect(rangeOf(between(code, 4, 0))).toEqual({ line: 1, endLine: 9, before: false, code: "a\nB\n…\nY" });
  expect(rangeOf(between(code, 0, 1))).toEqual({ line: 1, endLine: 2, before: true, code: "a\nb" });
});

test("a fence ends only at one as long, and an open one is prose", () => {
  expect(partsOf("See:\n````text\n```\n\nx\n````\nNo.\n```js\nopen")).toEqual([
    { isCode: false, text: "See:" },
    { isCode: true, text: "```\n\nx" },
    { isCode: false, text: "No." },
    { isCode: false, text: "```js\nopen" },
  ]);
});

test("comments are edited and deleted, one whose line changed stays in sight, and a lost answer sends none twice", async () => {
  const one = item();
  const old = { id: "old", path: "f", line: 1, endLine: 1, before: false, code: "gone", text: "Why?", typed: null };
  reviews.edit(one.id, { comments: [old] });
  const files = [{ path: "f", kind: "changed", added: 2, removed: 0, binary: false }];
  const value = { files, count: 1, added: 2, removed: 0, patch: patchOf("@@ -0,0 +1,2 @@", "+one", "+two") };
  let tries = 0;
  const review = () => {
    if ((tries += 1) === 1) throw refusal("disconnected", "Lost.");
    return { type: "item", value: one };
  };
  const answers = { diff: () => ({ type: "diff", value }), review };
  const { user, sent } = await openItem(one, { answers }, "?tab=changes");
  const adrift = within(await screen.findByRole("group", { name: "Comment on f, Line 1" }));
  adrift.getByText("gone");
  await user.click(adrift.getByRole("button", { name: "Delete comment" }));
  await user.click(screen.getByRole("button", { name: "Comment on line 1" }));
  await user.keyboard("Too{Shift>}");
  await user.click(screen.getByRole("button", { name: "Comment on line 2" }));
  await user.keyboard("{/Shift}{Enter}");
  await user.click(screen.getByRole("button", { name: "Edit comment" }));
  await user.keyboard(" long{Enter}");

  await user.click(screen.getByRole("button", { name: "Finish review…" }));
  await user.click(screen.getByRole("button", { name: "Send review" }));
  await screen.findByText(/will not be applied twice/);
  await user.click(screen.getByRole("button", { name: "Send review" }));
  await screen.findByText("The review was sent.");
  const [first, second] = sent("review");
  expect(first.comments).toMatchObject([{ path: "f", line: 1, endLine: 2, code: "one\ntwo", text: "Too long" }]);
  expect(second).toEqual(first);
  expect(reviews.read(one.id).comments).toEqual([]);
});
