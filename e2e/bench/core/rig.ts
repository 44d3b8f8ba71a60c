// What the core's benchmarks share: a model that keeps no state, homes, and looks at a process.
import assert from "node:assert/strict";
import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { ItemView, NewItem } from "../../../ui/src/api/generated";
import { PROGRAMS, TARGET } from "../../harness/app";
import { link, type Link } from "../socket";

export const COMMAND = join(PROGRAMS, "workcenter");
/** On the project's disk, and outside the temporary folders, so that writes are synced and the home is shielded. */
export const KEPT = join(TARGET, "bench");
mkdirSync(KEPT, { recursive: true });
const scratch = mkdtempSync(join(KEPT, "run-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
export const newFolder = (): string => mkdtempSync(join(scratch, "x"));
export const ENV = { PATH: process.env.PATH, HOME: newFolder() };

export type Call = [tool: string, args: object];
export const GOAL = "Run ten echo commands.";
export const echoes = (tool = "Bash", field = "command"): Call[] =>
  Array.from({ length: 10 }, (_, step) => [tool, { [field]: `echo step-$((${step} + 100))` }]);
const checks = [{ criterion: 1, status: "passed", note: "Seen." }];
export const FINISH: Call = ["SubmitOutcome", { outcome: "completed", summary: "Ran.", response: "Done.", checks }];

export interface Step {
  bytes: number;
  cameAt: number;
  answeredAt: number;
  lastResult: string;
}

interface Body {
  tools: { name?: string }[];
  input: { type?: string; output?: unknown }[];
}

/** Speaks the Responses protocol. An executor makes the calls in turn, and then says that it is done. */
export class Player {
  /** Of executors. */
  steps: Step[] = [];
  workspace = "shared";
  private readonly server = createServer({ noDelay: true }, (request, response) => {
    const cameAt = performance.now();
    void text(request).then((body) => {
      const item = this.answer(body, cameAt);
      const usage = { input_tokens: Math.ceil(body.length / 4), output_tokens: 20, total_tokens: 0 };
      const events = [
        { type: "response.created", response: { id: "r" } },
        { type: "response.output_item.done", output_index: 0, item },
        { type: "response.completed", response: { id: "r", status: "completed", output: [item], usage } },
      ];
      response.writeHead(200, { "content-type": "text/event-stream" });
      response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
    });
  });

  constructor(public calls: Call[] = [...echoes(), FINISH]) {}

  async start(): Promise<string> {
    await once(this.server.listen(0, "127.0.0.1").unref(), "listening");
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/v1`;
  }

  private answer(body: string, cameAt: number): object {
    const { tools, input } = JSON.parse(body) as Body;
    const results = input.filter(({ type }) => type === "function_call_output");
    const { workspace } = this;
    const action = { type: "implement", workspace, objective: "Echo", approach: "Directly", expected_result: "Output" };
    let call: Call | undefined = body.includes("# Actions")
      ? ["Complete", { message: "Finished." }]
      : ["CreateActions", { message: "One step.", actions: [action] }];
    if (!tools.some(({ name }) => name === "Complete")) {
      const lastResult = JSON.stringify(results.at(-1)?.output ?? "");
      this.steps.push({ bytes: Buffer.byteLength(body), cameAt, answeredAt: performance.now(), lastResult });
      call = this.calls[results.length];
    }
    if (!call) return { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] };
    const id = crypto.randomUUID().slice(0, 8);
    return { type: "function_call", call_id: `call_${id}`, name: call[0], arguments: JSON.stringify(call[1]) };
  }

  /** From each reply to the next request, in milliseconds. */
  gaps(): number[] {
    return this.steps.slice(1).map(({ cameAt }, before) => cameAt - this.steps[before].answeredAt);
  }
}

export function configure(home: string, url: string): string {
  const provider = `[providers.p]\nprotocol = "openai-responses"\nbase_url = "${url}"`;
  const model = "[providers.p.models.m]\ncontext_window = 200000\nmax_output = 1024";
  const rest = `[models]\nprimary = "p/m"\n[work]\nmax_concurrent_actions = 12`;
  writeFileSync(join(home, "config.toml"), [provider, model, rest].join("\n"));
  return home;
}

export class Served {
  private constructor(
    private readonly child: ChildProcess,
    readonly agent: Link,
    /** Until it gave its first answer. */
    readonly startMillis: number,
  ) {}

  static async on(home: string, wrapper: string[] = []): Promise<Served> {
    const began = performance.now();
    const [program, ...args] = [...wrapper, COMMAND, "serve"];
    const child = spawn(program, args, { env: { ...ENV, WORKCENTER_HOME: home }, stdio: "ignore" });
    process.once("exit", () => child.kill());
    for (; child.exitCode === null; await sleep(1)) {
      const agent = await link(join(home, "run/agent.sock")).catch(() => undefined);
      if (!agent) continue;
      await agent.ask("status", { type: "status" });
      return new Served(child, agent, performance.now() - began);
    }
    throw new Error(`No Agent starts on ${home}.`);
  }

  create(item: Partial<NewItem> & { goal: string }): Promise<ItemView> {
    const whole = { criteria: [], attachments: [], target: "response" as const, ...item };
    return this.agent.ask("item", { type: "create", requestId: crypto.randomUUID(), item: whole });
  }

  /** Until no item is at work. None may need a person then. */
  async finish(): Promise<void> {
    const count = async (lane: "in_progress" | "needs_attention"): Promise<number> =>
      (await this.agent.ask("listing", { type: "list", lane, limit: 1 })).total;
    while ((await count("in_progress")) > 0) await sleep(50);
    assert.equal(await count("needs_attention"), 0);
  }

  /** `VmRSS` is the present size, and `VmHWM` the peak. */
  mebibytes(name: "VmRSS" | "VmHWM" | "RssAnon"): number {
    return field(`/proc/${this.child.pid}/status`, name) / 1024;
  }

  /** How often each of its threads has gone to sleep. */
  sleeps(): Map<string, number> {
    const folder = `/proc/${this.child.pid}/task`;
    return new Map(readdirSync(folder).map((id) => [id, field(`${folder}/${id}/status`, "voluntary_ctxt_switches")]));
  }

  async stop(): Promise<void> {
    this.agent.close();
    this.child.kill();
    await once(this.child, "exit");
  }
}

/** There are 100, and none is due for hours. */
export async function homeWithSchedules(): Promise<string> {
  const home = configure(newFolder(), await new Player().start());
  const [maker, item] = [await Served.on(home), { goal: GOAL, workspace: newFolder(), criteria: [], attachments: [] }];
  const hour = String((new Date().getUTCHours() + 12) % 24).padStart(2, "0");
  for (let n = 0; n < 100; n++) {
    const plan = { every: "day" as const, at: `${hour}:${String(n % 60).padStart(2, "0")}`, zone: "UTC" };
    await maker.agent.ask("schedule", { type: "createSchedule", requestId: crypto.randomUUID(), plan, item });
  }
  await maker.stop();
  return home;
}

export const field = (file: string, name: string): number =>
  Number(new RegExp(`^${name}:\\s+(\\d+)`, "m").exec(readFileSync(file, "utf8"))?.[1]);

export const rank = (samples: number[], percent = 50): number =>
  samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * percent) / 100) - 1];

export async function millisOf(act: () => unknown): Promise<number> {
  const began = performance.now();
  await act();
  return performance.now() - began;
}

export function show(name: string, ...figures: (number | string)[]): void {
  const cells = figures.map((it) => (typeof it === "number" ? it.toFixed(it < 10 ? 2 : 1) : it).padStart(14));
  console.log(name.padEnd(36) + cells.join(""));
}
