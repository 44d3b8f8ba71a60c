// What scripts/bench runs. docs/benchmarks.md has the method.
import assert from "node:assert/strict";
import { cpus, release, totalmem } from "node:os";
import { job } from "./job";
import { launch } from "./launch";
import { idle, many, tools } from "./load";
import { store } from "./store";

const ALL: Record<string, () => Promise<void>> = { job, many, store, idle, tools, launch };
const named = process.argv.slice(2);
for (const name of named) assert.ok(name in ALL, `There is no benchmark ${name}, only ${Object.keys(ALL).join(", ")}.`);

process.setMaxListeners(0);
console.log(`${cpus().length} x ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Linux ${release()}`);
for (const name of named.length > 0 ? named : Object.keys(ALL)) {
  console.log();
  await ALL[name]();
}
process.exit();
