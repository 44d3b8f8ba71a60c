// Times the real window on a full store. docs/window.md has the method and the figures.
import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { cpus, loadavg } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Request } from "../../ui/src/api/generated";
import { eventually, type Page } from "../harness";
import { App, PROGRAMS } from "../harness/app";
import { fill, ITEMS, LONG, startStreams } from "./fill";
import { link, type Link } from "./socket";
import { answers, frameGaps, open, percentile, repaint, type Opening } from "./timing";

const ROUNDS = 11;
const STREAMS = 12;
const WATCHED_MILLIS = 15_000;
/** Long enough for the screen before to come to rest. */
const REST_MILLIS = 700;
/** A folder that keeps the filled store for the next run. */
const KEPT = process.env.BENCH_STORE;

interface Screen {
  route: string;
  selectors: string[];
  /** What it cannot be shown without. */
  requests: Request[];
}

interface Visit extends Opening {
  busy: number;
}

const app = new App();
// The renderer is chosen as it would be for the person who runs this.
for (const [name, value] of Object.entries(process.env)) if (name.startsWith("WEBKIT_")) app.desktop.env[name] = value;
const home = join(app.desktop.home, ".local/share/workcenter");
const connect = (): Promise<Link> => link(join(home, "run/agent.sock"));

async function prepare(): Promise<void> {
  if (KEPT && existsSync(KEPT)) return cpSync(KEPT, home, { recursive: true });
  console.log("Filling the store, which takes some minutes.");
  const served = await app.serve();
  const agent = await connect();
  await fill(app, agent);
  agent.close();
  await served.end();
  if (KEPT) cpSync(home, KEPT, { recursive: true });
}

/** Milliseconds for which the page's own thread has run. Other load on the machine hardly changes it. */
async function pageClock(): Promise<() => number> {
  const pid = await app.pageProcess();
  return () => Number(readFileSync(`/proc/${pid}/schedstat`, "utf8").split(" ")[0]) / 1e6;
}

async function repeat(measure: () => Promise<number>): Promise<number[]> {
  const samples = [];
  for (let round = 0; round < ROUNDS; round++) samples.push(await measure());
  return samples;
}

function report(name: string, samples: number[]): void {
  const figures = [50, 95, 100].map((rank) => String(percentile(samples, rank)).padStart(7));
  console.log(name.padEnd(52), ...figures, loadavg()[0].toFixed(1).padStart(7));
}

async function timeOpening(page: Page, name: string, from: Screen, to: Screen): Promise<void> {
  const visit = async ({ route, selectors }: Screen): Promise<Visit> => {
    const clock = await pageClock();
    const before = clock();
    const opening = await open(page, route, selectors);
    const busy = clock() - before;
    await sleep(REST_MILLIS);
    return { ...opening, busy };
  };
  const [first, again]: Visit[][] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    await visit(from);
    // A new page has nothing cached and nothing compiled.
    await page.reload();
    await visit(from);
    first.push(await visit(to));
    await visit(from);
    again.push(await visit(to));
  }
  for (const [when, visits] of Object.entries({ "first time in a new page": first, again })) {
    const parts = {
      millis: `${name}, ${when}`,
      busy: "  the page's thread at work",
      layout: "  layout",
      paint: "  paint",
    };
    for (const [part, label] of Object.entries(parts))
      report(
        label,
        visits.map((visit) => visit[part as keyof Visit]),
      );
  }
  report(`${name}, the Agent's answers alone`, await repeat(() => answers(page, to.requests)));
}

async function measure(page: Page, agent: Link): Promise<void> {
  const closed = await agent.ask("listing", { type: "list", lane: "closed", limit: 2 });
  const [long, usual] = closed.items;
  assert.equal(long.title, LONG);
  assert.equal((await agent.ask("listing", { type: "list", limit: 1 })).total, ITEMS);
  const board: Screen = {
    route: "#/",
    selectors: [1, 2, 3].map((lane) => `.lane:nth-child(${lane}) .card`),
    requests: (["in_progress", "needs_attention", "closed"] as const).map((lane) => ({
      type: "list",
      lane,
      limit: 30,
    })),
  };
  const item = (id: string): Screen => ({
    route: `#/item/${id}`,
    selectors: [".item-main .message"],
    requests: [
      { type: "show", item: id },
      { type: "messages", item: id, limit: 50 },
    ],
  });
  const action = (id: string): Screen => ({
    route: `#/item/${id}?actions=1`,
    selectors: [...item(id).selectors, ".pane [role=log] .fold"],
    requests: [...item(id).requests, { type: "steps", item: id, action: 1, limit: 150 }],
  });

  await page.resize(1440);
  console.log(`${cpus().length} cores of ${cpus()[0].model.trim()}; programs from ${PROGRAMS}`);
  console.log("Milliseconds".padEnd(52), ...["median", "95th", "worst", "load"].map((head) => head.padStart(7)));
  await open(page, board.route, board.selectors);
  report("Floor: painting the whole window once", await repeat(() => sleep(100).then(() => repaint(page))));
  report("Floor: gap between frames at rest", await frameGaps(page, 3000));
  await timeOpening(page, "The board", item(usual.id), board);
  await timeOpening(page, "An item", board, item(usual.id));
  await timeOpening(page, "The 5,000-message Action", board, action(long.id));

  // Each Run gets 50 tokens a second, one to an event.
  app.model.pace = { letters: 4, millis: 20 };
  const ids = await startStreams(app, agent, STREAMS);
  const allStream = async (): Promise<void> => {
    const { items } = await agent.ask("listing", { type: "list", lane: "in_progress", limit: STREAMS });
    assert.equal(items.filter(({ underway }) => underway[0]?.status === "running").length, STREAMS);
  };
  await eventually(allStream);
  for (const [name, { route, selectors }] of Object.entries({ "the board": board, "one of them": action(ids[0]) })) {
    await open(page, route, selectors);
    const clock = await pageClock();
    const before = clock();
    report(`Gap between frames, ${STREAMS} Runs, on ${name}`, await frameGaps(page, WATCHED_MILLIS));
    console.log(
      `  the page's thread was at work ${Math.round((100 * (clock() - before)) / WATCHED_MILLIS)}% of the time`,
    );
    await allStream();
  }
}

try {
  await app.start({ config: `[work]\nmax_concurrent_actions = ${STREAMS}`, prepare });
  const agent = await connect();
  await measure(app.page, agent).finally(agent.close);
} finally {
  await app.close();
}
