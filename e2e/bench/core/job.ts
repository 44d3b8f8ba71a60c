// One job of ten shell calls, as a whole process, beside the same job in Codex CLI.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { fsyncSync, openSync, readdirSync, writeFileSync, writeSync } from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { TARGET } from "../../harness/app";
import {
  COMMAND,
  configure,
  echoes,
  ENV,
  FINISH,
  GOAL,
  millisOf,
  newFolder,
  Player,
  rank,
  Served,
  show,
  type Call,
} from "./rig";

const ROUNDS = 9;
/** The shell's own `time` has milliseconds, and GNU's has the peak. */
const TIMED = `TIMEFORMAT='%3R %3U %3S'; time /usr/bin/time -f %M "$@" >/dev/null </dev/null`;

async function measure(player: Player, command: string[], home: Record<string, string>): Promise<number[]> {
  player.steps = [];
  const options = { cwd: newFolder(), env: { ...ENV, ...home } };
  const { stderr } = await promisify(execFile)("bash", ["-c", TIMED, "timed", ...command], options);
  assert.equal(player.steps.length, 11);
  player.steps.slice(1).forEach(({ lastResult }, step) => assert.match(lastResult, RegExp(`step-${100 + step}`)));
  const [peak, wall, user, system] = stderr.trim().split(/\s+/).slice(-4).map(Number);
  return [wall * 1000, (user + system) * 1000, peak / 1024, player.steps[0].bytes / 1000, rank(player.gaps())];
}

/** All that would contact anything but the scripted model is off. */
function codexHome(url: string): string {
  const off = ["plugins", "remote_plugin", "apps", "daemon_auto_start", "daemon_updates"];
  const lines = [
    ...['model = "m"', 'model_provider = "p"', 'approval_policy = "never"', 'web_search = "disabled"'],
    ...["check_for_update_on_startup = false", "analytics.enabled = false", "feedback.enabled = false"],
    ...off.map((name) => `features.${name} = false`),
    `[model_providers.p]\nname = "p"\nwire_api = "responses"\nbase_url = "${url}"`,
  ];
  const home = newFolder();
  writeFileSync(join(home, "config.toml"), lines.join("\n"));
  return home;
}

function codexProgram(): string {
  const folder = join(TARGET, "tools/codex");
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const native = paths
    .map((it) => join(it.parentPath, it.name))
    .find((it) => /vendor/.test(it) && basename(it) === "codex");
  assert.ok(native, "Codex CLI is missing. scripts/bench installs it.");
  return native;
}

/** Timed by a shell, whose own `fork` is cheap. */
function shellMillis(): number {
  const loop = "TIMEFORMAT=%3R; { time for _ in {1..200}; do bash -c 'echo step' >/dev/null; done; } 2>&1";
  return (Number(execFileSync("bash", ["-c", loop], { env: ENV })) * 1000) / 200;
}

async function syncMillis(): Promise<number> {
  const [file, page, times] = [openSync(join(newFolder(), "log"), "a"), Buffer.alloc(4096), [] as number[]];
  for (let n = 0; n < 200; n++) times.push(await millisOf(() => [writeSync(file, page), fsyncSync(file)]));
  return rank(times);
}

/** Each call reads a file of one line, so the tool's own time is next to nothing. It is not taken off. */
async function stepMillis(): Promise<number> {
  const [workspace, names] = [newFolder(), Array.from({ length: 10 }, (_, n) => `${n}.txt`)];
  for (const name of names) writeFileSync(join(workspace, name), `This is ${name}.`);
  const player = new Player([...names.map((name): Call => ["FileRead", { file_path: name }]), FINISH]);
  const [served, gaps] = [await Served.on(configure(newFolder(), await player.start())), [] as number[]];
  for (let round = 0; round < ROUNDS; round++) {
    player.steps = [];
    await served.create({ goal: GOAL, workspace });
    await served.finish();
    names.forEach((name, step) => assert.match(player.steps[step + 1].lastResult, RegExp(`This is ${name}`)));
    gaps.push(...player.gaps());
  }
  await served.stop();
  return rank(gaps);
}

export async function job(): Promise<void> {
  const [ours, theirs] = [new Player(), new Player(echoes("exec_command", "cmd"))];
  const homes = [
    { WORKCENTER_HOME: configure(newFolder(), await ours.start()) },
    { CODEX_HOME: codexHome(await theirs.start()) },
  ] as const;
  const run = [COMMAND, "run", GOAL, "--deliver", "response", "--json"];
  const exec = [codexProgram(), "exec", "--skip-git-repo-check", "--sandbox", "workspace-write", GOAL];
  const rounds: number[][][] = [];
  for (let round = 0; round <= ROUNDS; round++)
    rounds.push([await measure(ours, run, homes[0]), await measure(theirs, exec, homes[1])]);
  const median = (side: number, figure: number): number => rank(rounds.slice(1).map((round) => round[side][figure]));
  show(`A job, median of ${ROUNDS}`, "Work Center", "Codex", "Codex / ours");
  ["Wall time, ms", "CPU time, ms", "Peak memory, MiB", "First request, KB", "Reply to next request, ms"].forEach(
    (name, figure) => show(name, median(0, figure), median(1, figure), median(1, figure) / median(0, figure)),
  );
  show("The same, around a FileRead", await stepMillis());
  show("Floor: one bare shell, ms", shellMillis());
  show("Floor: one synced write, ms", await syncMillis());
}
