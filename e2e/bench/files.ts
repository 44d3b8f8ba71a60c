// Times Files in workspaces of 100,000 files. docs/workbench-files.md has the method and the figures.
import { mkdirSync, writeFileSync } from "node:fs";
import { loadavg } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { FilesOp } from "../../ui/src/api/generated";
import { solo } from "../harness";
import { App, PROGRAMS } from "../harness/app";
import { answers, open, percentile } from "./timing";

const FILES = 100_000;
const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 11);
const REST_MILLIS = 1000;
const SHAPES: Record<string, (number: number) => string> = {
  "10,000 folders": (number) => `part${number % 100}/unit${Math.floor(number / 100) % 100}`,
  "one folder": () => "",
};

const app = new App();
for (const [name, value] of Object.entries(process.env)) if (name.startsWith("WEBKIT_")) app.desktop.env[name] = value;

/** A repository in which every file is untracked, so that its status is as slow as it gets. */
async function workspace(name: string): Promise<string> {
  const root = join(app.desktop.home, name);
  for (let number = 0; number < FILES; number++) {
    const folder = join(root, SHAPES[name](number));
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `file${number}.txt`), `line ${number}\n`);
  }
  await app.desktop.run("git", "init", "-q", root);
  return root;
}

async function report(name: string, measure: () => Promise<number>): Promise<void> {
  const samples: number[] = [];
  for (let round = 0; round < ROUNDS; round++) samples.push(await measure());
  const figures = [50, 100].map((rank) => String(percentile(samples, rank)).padStart(7));
  console.log(name.padEnd(60), ...figures, loadavg()[0].toFixed(1).padStart(7));
}

try {
  await app.start({});
  const { page } = app;
  console.log(`${PROGRAMS}\n${"Milliseconds".padEnd(60)}  median   worst    load`);
  for (const name of Object.keys(SHAPES)) {
    const item = await app.add(name, solo([]), "--draft", "--dir", await workspace(name));
    const ask = (op: FilesOp) => (): Promise<number> =>
      answers(page, [{ type: "files", place: { type: "item", item }, op }]);
    const openTree = (isFirst: boolean) => async (): Promise<number> => {
      await open(page, `#/item/${item}`, [".item-main"]);
      if (isFirst) await page.reload();
      // Git is not waited for, but one round's status must not run into the next.
      await answers(page, [{ type: "git", place: { type: "item", item }, op: { type: "status" } }]);
      await sleep(REST_MILLIS);
      return (await open(page, `#/item/${item}?bench=files`, [".tree-row"])).millis;
    };
    await report(`${name}: the Agent's listing alone`, ask({ type: "list", path: "" }));
    await report(`${name}: the tree, in a page just loaded`, openTree(true));
    await report(`${name}: the tree, again`, openTree(false));
    await page.go("#/");
    await report(`${name}: quick open, reading the names`, ask({ type: "find", query: "" }));
    await report(`${name}: quick open, a keystroke`, ask({ type: "find", query: "fl777", reuse: true }));
    await report(`${name}: a search of every file`, ask({ type: "search", pattern: "line 99999" }));
  }
} finally {
  await app.close();
}
