import { join } from "node:path";
import { bash, call, complete, finish, forever, MEND, solo, type App } from "../harness";

const PRICE = `export function total(lines) {
  return lines.reduce((sum, { price, count }) => sum + Math.round(price * count), 0);
}
`;
const TEST = `import assert from "node:assert";
import { total } from "./invoice.mjs";

for (const [name, lines, cents] of [
  ["one line", [{ price: 250, count: 2 }], 500],
  ["fractions of a cent", [{ price: 33.4, count: 1 }, { price: 33.4, count: 1 }], 67],
]) {
  assert.equal(total(lines), cents, name);
  console.log("ok", name);
}
`;

/** Fills the board with items that really ran. Only the model is scripted. */
export async function stage(app: App): Promise<{ proven: string; running: string; asking: string }> {
  const within = (name: string): string[] => ["--dir", app.folder(name)];
  for (const [goal, folder] of [
    ["Correct the greeting on the sign-in page", "website"],
    ["Update the install guide for version 4", "handbook"],
  ])
    await app.reaches(await app.add(goal, solo(MEND, goal), ...within(folder)), "done");

  app.desktop.write("billing/invoice.mjs", PRICE);
  app.desktop.write("billing/test.mjs", TEST);
  await app.desktop.run("sh", "-c", "cd billing && git init -q -b main && git add . && git commit -qm 'Add invoices'");
  const edit = {
    file_path: "invoice.mjs",
    old_string: "lines.reduce((sum, { price, count }) => sum + Math.round(price * count), 0)",
    new_string: "Math.round(lines.reduce((sum, { price, count }) => sum + price * count, 0))",
  };
  const proven = await app.add(
    "Invoice totals are a cent off when lines have fractional prices. Make the failing test pass.",
    {
      title: "Fix rounding in invoice totals",
      message: "The check fails on fractions of a cent. One Action will fix the rounding, and a second will review it.",
      parts: [
        {
          objective: "Round the invoice total once, after summing",
          lines: [
            bash("node test.mjs", "I start from the failure."),
            call("Grep", { pattern: "Math.round" }),
            call("FileRead", { file_path: "invoice.mjs" }),
            call(
              "FileEdit",
              edit,
              "Each line is rounded before the sum, so the errors add up. The total should be rounded once:\n\n```js\nreturn Math.round(lines.reduce(add, 0));\n```",
            ),
            bash("node test.mjs"),
            finish({ summary: "`total` now rounds once, after the sum. Both tests pass.", files: ["invoice.mjs"] }),
          ],
        },
        {
          objective: "Review the change for its effect on callers",
          type: "review",
          workspace: "read",
          sources: [1],
          lines: [
            call("FileRead", { file_path: "invoice.mjs" }),
            finish({
              summary: "The change is safe for callers.",
              checks: [
                { criterion: 2, status: "passed", note: "It takes the same lines, and still returns whole cents." },
              ],
            }),
          ],
        },
      ],
      coordinator: [complete("Totals are right again. `total` rounded every line, and now rounds only the sum.")],
    },
    ...["--dir", join(app.desktop.home, "billing")],
    ...["--check", "node test.mjs", "--criterion", "The signature of total() is unchanged"],
  );
  await app.reaches(proven, "done");

  await app.add("Remove the old feature flags", {}, ...within("website"), "--draft");
  const spent = await app.add(
    "Translate the help pages",
    solo(MEND, "Translate each page"),
    ...within("handbook"),
    "--max-requests",
    "3",
  );
  await app.reaches(spent, "needs_attention");
  const question = "Should sessions that exist today stay valid, or may everyone be signed out once?";
  const asking = await app.add(
    "Move sessions from cookies to tokens",
    solo([call("AskUser", { question, options: ["Keep them valid", "Sign everyone out"] })], "Issue tokens at sign-in"),
    ...within("accounts"),
  );
  await app.reaches(asking, "waiting");
  await app.add("Speed up the search index", solo([forever()], "Profile a full rebuild"), ...within("search"));
  const running = await app.add(
    "Add CSV export to reports",
    solo(
      [
        bash("ls", "First I look at what is there."),
        forever("Rows can be streamed, so a large report needs little memory."),
      ],
      "Write the exporter and its tests",
    ),
    ...within("reports"),
    ...["--check", "test -f export.mjs"],
  );
  await app.reaches(running, "running");
  return { proven, running, asking };
}
