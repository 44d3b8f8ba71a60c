// Many jobs at once, an Agent at rest, and the search tools.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  configure,
  FINISH,
  GOAL,
  homeWithSchedules,
  KEPT,
  millisOf,
  newFolder,
  Player,
  rank,
  Served,
  show,
  type Call,
} from "./rig";

const kilobytes = (folder: string): number =>
  (parseInt(execFileSync("du", ["-sk", folder], { encoding: "utf8" })) * 1024) / 1000;

/** All are handed over at once, and share twelve folders. */
async function flood(count: number): Promise<number[]> {
  const home = configure(newFolder(), await new Player().start());
  const [served, folders] = [await Served.on(home), Array.from({ length: 12 }, newFolder)];
  const millis = await millisOf(async () => {
    for (let n = 0; n < count; n++) await served.create({ goal: GOAL, workspace: folders[n % folders.length] });
    await served.finish();
  });
  const peak = served.mebibytes("VmHWM");
  await served.stop();
  return [millis / 1000, peak, kilobytes(home)];
}

export async function many(): Promise<void> {
  const [few, all] = [await flood(100), await flood(1000)];
  show("Twelve Runs at a time", "100 items", "1,000 items", "ratio");
  ["Time, s", "Peak memory, MiB"].forEach((name, figure) =>
    show(name, few[figure], all[figure], all[figure] / few[figure]),
  );
  show("Disk for each further item, KB", (all[2] - few[2]) / 900);
}

export async function idle(): Promise<void> {
  const served = await Served.on(await homeWithSchedules());
  await sleep(15_000);
  const before = served.sleeps();
  await sleep(60_000);
  const wakings = [...served.sleeps()].reduce((sum, [thread, count]) => sum + count - (before.get(thread) ?? 0), 0);
  show("At rest with 100 schedules", "resident MiB", "its own MiB", "wake-ups/min");
  show("", served.mebibytes("VmRSS"), served.mebibytes("RssAnon"), wakings);
  await served.stop();
}

/** 50,000 files of 2 KB in 500 folders, made once. */
function tree(): string {
  const [root, draft] = [join(KEPT, "tree"), newFolder()];
  if (existsSync(root)) return root;
  for (let n = 0; n < 50_000; n++) {
    const folder = join(draft, `part-${n % 25}`, `module-${n % 500}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(
      join(folder, `file-${n}.rs`),
      `fn handler_${n}() {}\n${"let total = price * count + 1;\n".repeat(64)}`,
    );
  }
  renameSync(draft, root);
  return root;
}

export async function tools(): Promise<void> {
  const [workspace, player] = [tree(), new Player()];
  player.workspace = "read";
  const served = await Served.on(configure(newFolder(), await player.start()));
  const numbers = Array.from({ length: 21 }, (_, n) => 4100 + n);
  show("On 50,000 files, median of 21, ms", "Work Center", "ripgrep", "ratio");
  for (const [tool, patternOf, options] of [
    ["Glob", (n: number) => `file-${n}?.rs`, ["--files", "--glob"]],
    ["Grep", (n: number) => `fn handler_${n}\\d`, ["--line-number"]],
  ] as const) {
    [player.calls, player.steps] = [[...numbers.map((n): Call => [tool, { pattern: patternOf(n) }]), FINISH], []];
    await served.create({ goal: GOAL, workspace });
    await served.finish();
    numbers.forEach((n, step) => assert.match(player.steps[step + 1].lastResult, RegExp(`file-${n}9`)));
    const theirs = [];
    for (const n of numbers)
      theirs.push(await millisOf(() => execFileSync("rg", [...options, patternOf(n), "."], { cwd: workspace })));
    show(tool, rank(player.gaps()), rank(theirs), rank(player.gaps()) / rank(theirs));
  }
  await served.stop();
}
