// Times the Workbench's Git status beside `git status`. docs/workbench-git.md has the method and the figures.
import assert from "node:assert/strict";
import { cpus, loadavg } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { App, PROGRAMS } from "../harness/app";
import { forever, solo } from "../harness/script";
import { link } from "./socket";
import { percentile } from "./timing";

const FILES = 100_000;
const PER_FOLDER = 100;
const CHANGED = 50;
const ROUNDS = 21;

const app = new App();
const git = (...args: string[]): Promise<string> => app.desktop.run("git", "-C", app.project, ...args);
const nameOf = (n: number): string => {
  const folder = Math.floor(n / PER_FOLDER);
  return `greeter/part-${folder % 25}/folder-${folder}/file-${n}.txt`;
};

async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

try {
  await Promise.all([app.desktop.start(), app.model.start()]);
  app.configure("");
  app.desktop.write(".gitconfig", "[user]\nname = Benchmark\nemail = benchmark@example.invalid\n[gc]\nauto = 0\n");
  for (let n = 0; n < FILES; n += 1) app.desktop.write(nameOf(n), `${n % 1000}\n`);
  // Git reads a file again for as long as it is no older than the index.
  await sleep(2000);
  await git("init", "--quiet");
  await git("add", "--all");
  await git("commit", "--quiet", "--message", "Fill");
  for (let n = 0; n < CHANGED; n += 1) {
    app.desktop.write(nameOf((n * FILES) / CHANGED), "changed\n");
    app.desktop.write(`${nameOf((n * FILES) / CHANGED)}.new`, "new\n");
  }
  await app.serve();
  const agent = await link(join(app.desktop.home, ".local/share/workcenter/run/agent.sock"));
  const item = await app.add("Keep busy", solo([forever()]), "--draft");
  const status = async (): Promise<void> => {
    const answer = await agent.ask("gitStatus", { type: "git", place: { type: "item", item }, op: { type: "status" } });
    assert.equal(answer.unstaged.count, 2 * CHANGED);
  };
  const compare = async (name: string): Promise<void> => {
    const [own, ours]: number[][] = [[], []];
    await status();
    for (let round = 0; round < ROUNDS; round += 1) {
      own.push(await timed(() => git("status")));
      ours.push(await timed(status));
    }
    const [floor, median] = [percentile(own, 50), percentile(ours, 50)];
    console.log(`${name}: git status ${floor} ms, the Workbench ${median} ms, ${(median / floor).toFixed(2)} times`);
  };
  console.log(`${PROGRAMS}, ${(await git("--version")).trim()}, ${cpus().length} cores, load ${loadavg()[0]}`);
  await compare("At rest");
  await app.command("start", item);
  while (app.model.heard.length < 2) await sleep(200);
  await compare("During a Run");
  agent.close();
} finally {
  await app.close();
}
