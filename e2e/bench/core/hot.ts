// Writes crates/cli/hot.ld, from the functions that Callgrind sees run. `scripts/hot-functions` calls it.
import { execFile } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { ROOT } from "../../harness/app";
import { COMMAND, configure, ENV, GOAL, homeWithSchedules, newFolder, Player, Served } from "./rig";

const HEADING = `/* Written by scripts/hot-functions. It puts the code of an Agent at rest, and then that of a job, side by side,
   since the kernel maps a program in pieces of 64 KB and more. A name that is out of date only costs memory. */`;

/** The program's entry, what the compiler files under other names, and the sandbox, which Valgrind cannot enter. */
const UNSEEN = [
  "*crt*.o(.text)",
  "*(.text.unlikely.* .text.startup* .text.exit*)",
  "*(.text._ZN*landlock* .text._ZN4host7sandbox*)",
];

/** Without the hash of a Rust name, which differs from build to build. */
async function functionsRun(run: (wrapper: string[]) => Promise<unknown>): Promise<string[]> {
  const folder = newFolder();
  const options = ["--demangle=no", "--compress-strings=no", `--callgrind-out-file=${folder}/%p`];
  await run(["valgrind", "--tool=callgrind", ...options]);
  const names = new Set<string>();
  let object = "";
  for (const file of readdirSync(folder))
    for (const [, key, value] of readFileSync(join(folder, file), "utf8").matchAll(/^(ob|fn)=([^'\n]*)/gm))
      if (key === "ob") object = value;
      else if (object === COMMAND && /^[\w$.]+$/.test(value) && !value.startsWith("0x"))
        names.add(value.replace(/17h[0-9a-f]{16}E.*/, "17h*"));
  return [...names].sort();
}

const schedules = await homeWithSchedules();
const atRest = await functionsRun(async (wrapper) => {
  const served = await Served.on(schedules, wrapper);
  await new Promise((resolve) => setTimeout(resolve, 5000));
  await served.stop();
});
const home = configure(newFolder(), await new Player().start());
const options = { env: { ...ENV, WORKCENTER_HOME: home, SAMPLE_TOKEN: "one that is to be redacted" } };
const job = (...command: string[]): Promise<unknown> =>
  promisify(execFile)(command[0], [...command.slice(1), "run", GOAL, "--deliver", "response", "--json"], {
    ...options,
    cwd: newFolder(),
  });
await job(COMMAND);
const atWork = await functionsRun((wrapper) => job(...wrapper, COMMAND));

const sections = (names: string[]): string => `*(\n${names.map((name) => `.text.${name}\n`).join("")})`;
const rested = new Set(atRest);
const lists = [...UNSEEN, ...[atRest, atWork.filter((name) => !rested.has(name))].map(sections)];
const script = `${HEADING}\nSECTIONS { .text.hot : {\n${lists.join("\n")}\n} } INSERT BEFORE .text;\n`;
writeFileSync(join(ROOT, "crates/cli/hot.ld"), script);
process.exit();
