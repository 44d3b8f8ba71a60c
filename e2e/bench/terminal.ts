// Floods the real window's Terminal with `yes`. docs/workbench.md has the method and the figures.
import { readFileSync } from "node:fs";
import { cpus, loadavg } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { AgentStatus } from "../../ui/src/api/generated";
import { Key, type Page } from "../harness";
import { App, PROGRAMS } from "../harness/app";
import { enter, screenOf } from "../harness/terminal";
import { link } from "./socket";
import { frameGaps, percentile } from "./timing";

const ROUNDS = 11;
const FLOOD_SECONDS = Number(process.env.BENCH_SECONDS ?? 120);
const SAMPLES = 8;

/** From the key's own time stamp to the end of the first painted frame whose last row is the prompt. */
const TIME_CTRL_C = `
  window.timed = new Promise((done) => addEventListener("keydown", function heard({ key, timeStamp }) {
    if (key !== "c") return;
    removeEventListener("keydown", heard, true);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () =>
      /[$#]$/.test(document.querySelector(".xterm-rows").textContent.trim()) ? done(performance.now() - timeStamp) : look();
    const look = () => requestAnimationFrame(() => port2.postMessage(null));
    look();
  }, true));`;

const residentMiB = (pid: number): number =>
  Math.round(Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024);

async function interrupt(page: Page): Promise<number> {
  await page.driver.executeScript(TIME_CTRL_C);
  await page.press(Key.CONTROL, "c");
  return page.driver.executeAsyncScript("window.timed.then(arguments[0])");
}

async function timeInterrupts(page: Page, name: string, command: string, shown: RegExp): Promise<void> {
  const samples: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    await enter(page, command);
    await screenOf(page).says(shown);
    await sleep(1500);
    samples.push(await interrupt(page));
  }
  const [median, worst] = [50, 100].map((rank) => percentile(samples, rank));
  console.log(`${name}: median ${median} ms, worst ${worst} ms, at a load of ${loadavg()[0].toFixed(1)}`);
}

async function watchMemory(app: App): Promise<void> {
  const agent = await link(join(app.desktop.home, ".local/share/workcenter/run/agent.sock"));
  const [{ id }] = await agent.ask("terminals", { type: "terminal", op: { type: "list" } });
  const pids = [(await app.command<AgentStatus>("status")).pid, await app.pageProcess()];
  const row = (...cells: (string | number)[]): void => console.log(...cells.map((cell) => String(cell).padStart(14)));
  row("Seconds", "Output, MiB", "Agent, MiB", "Webview, MiB");
  await enter(app.page, "yes");
  for (let sample = 0, cursor: number | undefined; sample <= SAMPLES; sample++) {
    if (sample > 0) await sleep((1000 * FLOOD_SECONDS) / SAMPLES);
    const memory = pids.map(residentMiB);
    ({ cursor } = await agent.ask("terminalOutput", { type: "terminal", op: { type: "read", id, cursor } }));
    row((sample * FLOOD_SECONDS) / SAMPLES, Math.round(cursor / 2 ** 20), ...memory);
  }
  agent.close();
  console.log(`Gap between frames meanwhile: 95th percentile ${percentile(await frameGaps(app.page, 3000), 95)} ms`);
  console.log(`Ctrl-C after that flood: ${Math.round(await interrupt(app.page))} ms`);
}

const app = new App();
for (const [name, value] of Object.entries(process.env)) if (name.startsWith("WEBKIT_")) app.desktop.env[name] = value;
try {
  await app.start({});
  console.log(`${cpus().length} cores of ${cpus()[0].model.trim()}; programs from ${PROGRAMS}`);
  await app.page.resize(1440);
  await app.page.go(`#/item/${await app.add("Flood a terminal", {}, "--draft")}?bench=terminal`);
  await timeInterrupts(app.page, "Floor: Ctrl-C to a silent program", "cat", /cat$/);
  await timeInterrupts(app.page, "Ctrl-C to yes", "yes", /^y\ny\n/);
  await watchMemory(app);
} finally {
  await app.close();
}
