// What the desktop program costs with its window open and closed. No WebDriver is attached.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { App, PROGRAMS } from "../harness/app";
import { Frame, Panel } from "../harness/services";

const SETTLING_MILLIS = 6000;
const WATCH_MILLIS = 20_000;
const ROUNDS = 5;

const field = (file: string, name: string): number =>
  Number(new RegExp(`^${name}:\\s+(\\d+)`, "m").exec(readFileSync(file, "utf8"))?.[1]);

const app = new App();
const { desktop } = app;
await Promise.all([desktop.start(), app.model.start()]);
try {
  const [panel, frame] = [await new Panel(desktop).start(), new Frame(desktop)];
  const tomorrow = new Date(Date.now() + 86_400_000).toISOString();
  app.configure("");
  await app.command("demo");
  await app.add("Wait", {}, "--dir", app.folder("later"), "--at", tomorrow);
  const { pid } = desktop.launch(join(PROGRAMS, "workcenter-desktop"), ["--background"]);

  const memory = async (state: string): Promise<void> => {
    await sleep(SETTLING_MILLIS);
    const rows = (await desktop.run("pgrep", "-l", "-g", String(pid))).trim().split("\n");
    const sizes = rows.map((row) => {
      const [id, name] = row.split(" ");
      const megabytes = (what: string): number => Math.round(field(`/proc/${id}/smaps_rollup`, what) / 1024);
      return `${name} ${megabytes("Pss")} (${megabytes("Pss_Anon")})`;
    });
    console.log(`${state}: ${sizes.join(", ")}`);
  };
  const wakings = (): number =>
    readdirSync(`/proc/${pid}/task`).reduce(
      (sum, task) => sum + field(`/proc/${pid}/task/${task}/status`, "voluntary_ctxt_switches"),
      0,
    );

  console.log("PSS in MB, and in brackets the part that is no file's");
  await panel.lists(/Next: /);
  await memory("Started in the tray");
  for (let round = 1; round <= ROUNDS; round++) {
    await panel.choose(/^Open$/);
    await frame.shows();
    await memory(`Open ${round}`);
    await frame.close();
    await frame.isGone();
    await memory(`Closed ${round}`);
  }
  await sleep(WATCH_MILLIS);
  const before = wakings();
  await sleep(WATCH_MILLIS);
  console.log(`Its threads woke ${wakings() - before} times in ${WATCH_MILLIS / 1000} s at rest.`);
} finally {
  await app.close();
}
