// The window's start and memory, beside an empty Tauri window's. No WebDriver is attached: the screen itself is watched.
import assert from "node:assert/strict";
import { openSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { MEND, solo } from "../../harness";
import { App, PROGRAMS } from "../../harness/app";
import { field, rank, show } from "./rig";

const [ROUNDS, DONE, DRAFTS] = [9, 12, 12];
const [LOOK_MILLIS, STILL_MILLIS, SETTLING_MILLIS] = [5, 1500, 2000];
/** Of the screen, one line in so many is looked at, so that looking takes little of the processor. */
const [LINE_BYTES, LINES] = [1600 * 4, 8];

/** Gives the time of the last change, once the screen has stood still after one. */
async function lastChange(screen: string): Promise<number> {
  const [file, count] = [openSync(screen, "r"), Math.floor(statSync(screen).size / LINE_BYTES / LINES)];
  const look = (into: Buffer): Buffer => {
    for (let n = 0; n < count; n++) readSync(file, into, n * LINE_BYTES, LINE_BYTES, n * LINE_BYTES * LINES);
    return into;
  };
  let [before, spare] = [look(Buffer.alloc(count * LINE_BYTES)), Buffer.alloc(count * LINE_BYTES) as Buffer];
  const began = performance.now();
  let changed = Infinity;
  while (performance.now() < changed + STILL_MILLIS) {
    assert.ok(performance.now() < began + 30_000, "The screen shows no window, or never stands still.");
    await sleep(LOOK_MILLIS);
    if (look(spare).equals(before)) continue;
    [before, spare, changed] = [spare, before, performance.now()];
  }
  return changed;
}

async function measure({ desktop }: App, program: string): Promise<number[]> {
  const [drawn, began] = [lastChange(join(desktop.root, "Xvfb_screen0")), performance.now()];
  const started = desktop.launch(join(PROGRAMS, program), []);
  const millis = (await drawn) - began;
  await sleep(SETTLING_MILLIS);
  const ids = (await desktop.run("pgrep", "-g", String(started.pid))).trim().split("\n");
  const sum = (name: string): number => ids.reduce((all, id) => all + field(`/proc/${id}/smaps_rollup`, name), 0);
  const figures = [millis, sum("Pss") / 1024, sum("Pss_Anon") / 1024];
  await started.end();
  await sleep(300);
  return figures;
}

export async function launch(): Promise<void> {
  const app = new App();
  try {
    await Promise.all([app.desktop.start("-fbdir", app.desktop.root), app.model.start()]);
    // The app chooses this by itself where there is no GPU.
    app.desktop.env.WEBKIT_DISABLE_DMABUF_RENDERER = "1";
    app.configure("");
    const agent = await app.serve();
    for (let n = 0; n < DONE; n++) {
      const id = await app.add(`Mend greeting ${n}.`, solo(MEND, `Spell word ${n}`), "--dir", app.folder(`p${n}`));
      await app.reaches(id, "done");
    }
    for (let n = 0; n < DRAFTS; n++) await app.add(`Tidy part ${n}.`, {}, "--draft", "--dir", app.folder("drafts"));
    await agent.end();
    const rounds: number[][][] = [];
    for (let round = 0; round <= ROUNDS; round++)
      rounds.push([await measure(app, "workcenter-desktop"), await measure(app, "examples/empty-window")]);
    const median = (side: number, figure: number): number => rank(rounds.slice(1).map((round) => round[side][figure]));
    show(`The window, median of ${ROUNDS}`, "Work Center", "empty", "ratio");
    ["Launch to the last paint, ms", "Memory (PSS), MiB", "Of that, in no file"].forEach((name, figure) =>
      show(name, median(0, figure), median(1, figure), median(0, figure) / median(1, figure)),
    );
  } finally {
    await app.close();
  }
}
