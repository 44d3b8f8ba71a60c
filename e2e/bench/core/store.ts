// Reading from, and starting on, a store of 100,000 items beside one of 1,000.
import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Request } from "../../../ui/src/api/generated";
import { configure, KEPT, millisOf, Player, rank, Served, show } from "./rig";

const SAMPLES = 60;
/** The newest, which a list shows, have really run. The others were created and cancelled. */
const WORKED = 50;
const folderOf = (n: number): string => join(KEPT, `project-${n % 10}`);
/** Twenty items have each word of the kind `topic`, however many there are in all. */
const goalOf = (n: number, count: number): string => `Tidy the parser of topic${n % (count / 20)}x in part ${n}`;

/** Through real requests, in memory for speed, and once. */
async function filled(count: number): Promise<string> {
  const home = join(KEPT, `items-${count}`);
  if (existsSync(home)) return home;
  const draft = configure(mkdtempSync("/dev/shm/workcenter-"), await new Player().start());
  for (let n = 0; n < 10; n++) mkdirSync(folderOf(n), { recursive: true });
  const served = await Served.on(draft);
  const create = (n: number, draft: boolean) =>
    served.create({ goal: goalOf(n, count), workspace: folderOf(n), draft });
  let made = WORKED;
  const maker = async (): Promise<void> => {
    while (made < count) {
      const { id: item } = await create(made++, true);
      await served.agent.ask("item", {
        type: "change",
        requestId: crypto.randomUUID(),
        item,
        change: { type: "cancel" },
      });
    }
  };
  await Promise.all(Array.from({ length: 8 }, maker));
  for (let n = 0; n < WORKED; n++) await create(n, false);
  await served.finish();
  await served.stop();
  cpSync(draft, home, { recursive: true });
  rmSync(draft, { recursive: true });
  return home;
}

async function read(count: number): Promise<Record<string, number[]>> {
  const [home, starts] = [await filled(count), []] as [string, number[]];
  for (let round = 0; round < 9; round++) {
    const served = await Served.on(home);
    starts.push(served.startMillis);
    await served.stop();
  }
  const served = await Served.on(home);
  const { items, total } = await served.agent.ask("listing", { type: "list" });
  assert.equal(total, count);
  const kinds: Record<string, (n: number) => Request> = {
    List: () => ({ type: "list", lane: "closed", limit: 50 }),
    "List one folder of ten": (n) => ({ type: "list", lane: "closed", workspace: folderOf(n), limit: 50 }),
    "List a status that none has": () => ({ type: "list", lane: "closed", statuses: ["running"], limit: 50 }),
    Open: (n) => ({ type: "show", item: items[n % items.length].id }),
    "Search, 20 hits": (n) => ({ type: "list", lane: "closed", search: `topic${n % 50}x` }),
    "The same, with a common word": (n) => ({ type: "list", lane: "closed", search: `parser topic${n % 50}x` }),
    "Search, all are hits": () => ({ type: "list", lane: "closed", search: "parser", limit: 50 }),
  };
  const times: Record<string, number[]> = { Start: starts };
  for (const [name, requestOf] of Object.entries(kinds)) {
    times[name] = [];
    for (let n = 0; n < SAMPLES; n++) {
      const request = requestOf(n);
      times[name].push(await millisOf(() => served.agent.ask(request.type === "show" ? "item" : "listing", request)));
    }
  }
  await served.stop();
  return times;
}

export async function store(): Promise<void> {
  const [small, large] = [await read(1_000), await read(100_000)];
  show("Median, ms", "1,000 items", "100,000", "ratio", "its p95");
  for (const [name, times] of Object.entries(large))
    show(name, rank(small[name]), rank(times), rank(times) / rank(small[name]), rank(times, 95));
}
