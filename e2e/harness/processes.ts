import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { eventually } from "./wait";

const living = new Set<number>();

/** Whether the group still exists. */
function signal(group: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, name);
  } catch {
    return false;
  }
}

process.on("exit", () => living.forEach((group) => signal(group, "SIGKILL")));
for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => process.exit(1));

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** A program in a process group of its own, so that it can be ended with all that it started. */
export class Program {
  output = "";
  errors = "";
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly exited: Promise<unknown>;

  constructor(
    readonly name: string,
    args: string[],
    env: NodeJS.ProcessEnv,
    input = "",
    user: { uid?: number; gid?: number } = {},
  ) {
    this.child = spawn(name, args, { env, cwd: env.HOME, detached: true, ...user });
    this.exited = once(this.child, "exit").catch((error) => (this.errors += String(error)));
    if (this.child.pid) living.add(this.child.pid);
    this.child.stdout.on("data", (more) => (this.output += more));
    this.child.stderr.on("data", (more) => (this.errors += more));
    this.child.stdin.on("error", (error) => (this.errors += String(error))).end(input);
  }

  /** Also that of its group. */
  get pid(): number | undefined {
    return this.child.pid;
  }

  /** How it has fared, for a test that fails. */
  get account(): string {
    const { spawnargs, exitCode, signalCode } = this.child;
    const ending = exitCode ?? signalCode;
    return `${spawnargs.join(" ")}: ${ending === null ? "runs" : `ended with ${ending}`}\n${this.errors.slice(-500)}`.trim();
  }

  firstLine(): Promise<string> {
    return eventually(() => {
      if (!this.output.includes("\n")) throw new Error(`${this.name} did not start. ${this.errors}`);
      return this.output.split("\n")[0];
    });
  }

  async end(how: NodeJS.Signals = "SIGTERM"): Promise<void> {
    const group = this.child.pid;
    if (!group || !living.has(group)) return;
    signal(group, how);
    const impatience = setTimeout(() => signal(group, "SIGKILL"), 10_000);
    await this.exited;
    clearTimeout(impatience);
    signal(group, "SIGKILL");
    living.delete(group);
  }
}
