import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { dirname, join } from "node:path";
import type { AgentStatus, ItemView } from "../../ui/src/api/generated";
import type { Desktop } from "./desktop";
import { freePort } from "./processes";
import { Relay } from "./relay";
import { eventually } from "./wait";

const SSHD = "/usr/sbin/sshd";

/**
 * Another machine: a real sshd on loopback, behind a relay that can be cut. Its keys, its home and the client's
 * configuration are all in the desktop's temporary folder, so nothing reads or writes the user's own ~/.ssh.
 */
export class Remote {
  readonly root: string;
  readonly home: string;
  readonly project: string;
  /** `workcenter`, with this machine's home. */
  readonly program: string;
  /** The client's configuration, in which this machine has its `name`. */
  readonly sshConfig: string;
  link!: Relay;

  constructor(
    private readonly desktop: Desktop,
    readonly name: string,
  ) {
    this.root = join(desktop.root, name);
    this.home = join(this.root, "home");
    this.project = join(this.home, "src/greeter");
    this.program = join(this.root, "workcenter");
    this.sshConfig = join(this.root, "ssh_config");
  }

  /** The Agent itself is started by the first link to it. */
  async start(command: string, config: string): Promise<void> {
    assert.ok(existsSync(SSHD), `${SSHD} is missing. Run scripts/setup.sh, or install openssh-server.`);
    this.write("home/src/greeter/greeting.txt", "helo\n");
    this.write("agent/config.toml", config);
    const variables = `HOME='${this.home}' WORKCENTER_HOME='${this.root}/agent' SHELL=/bin/sh LANG=C.UTF-8`;
    this.write("workcenter", `#!/bin/sh\nexec env -i PATH="$PATH" ${variables} '${command}' "$@"\n`, 0o755);
    // Before the desktop removes its folder.
    process.prependListener("exit", this.endAgent);
    const [hostKey, clientKey] = ["host_key", "client_key"].map((name) => join(this.root, name));
    for (const key of [hostKey, clientKey]) await this.desktop.run("ssh-keygen", "-qt", "ed25519", "-N", "", "-f", key);
    const knownHosts = this.write("known_hosts", `${this.name} ${readFileSync(`${hostKey}.pub`, "utf8")}`);
    const port = await this.serve([`HostKey "${hostKey}"`, `AuthorizedKeysFile "${clientKey}.pub"`]);
    this.link = new Relay(port);
    const client = [
      "HostName 127.0.0.1",
      `Port ${await this.link.start()}`,
      `User ${userInfo().username}`,
      `HostKeyAlias ${this.name}`,
      `IdentityFile "${clientKey}"`,
      "IdentitiesOnly yes",
      "IdentityAgent none",
      `UserKnownHostsFile "${knownHosts}"`,
      "GlobalKnownHostsFile /dev/null",
    ];
    this.write("ssh_config", client.join("\n"));
  }

  /** Its table for the local config.toml. */
  get table(): string {
    const values = { ssh: this.name, ssh_args: ["-F", this.sshConfig], program: this.program };
    const lines = Object.entries(values).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
    return [`[agents.${this.name}]`, ...lines].join("\n");
  }

  /** Runs `workcenter` on that machine, whatever the link does, and gives its JSON. */
  async command<Value = ItemView>(...args: string[]): Promise<Value> {
    return JSON.parse(await this.desktop.run(this.program, "--json", ...args)) as Value;
  }

  /** Takes a path from its root, and gives the whole one. */
  write(path: string, content: string, mode = 0o600): string {
    const whole = join(this.root, path);
    mkdirSync(dirname(whole), { recursive: true, mode: 0o700 });
    writeFileSync(whole, content, { mode });
    return whole;
  }

  async close(): Promise<void> {
    this.link?.close();
    process.off("exit", this.endAgent);
    const pid = this.endAgent();
    if (pid === undefined) return;
    await eventually(async () => {
      const state = await this.desktop.run("ps", "-o", "stat=", "-p", String(pid)).catch(() => "");
      assert.match(state, /^(Z|$)/, `The Agent of ${this.name} is still running.`);
    });
  }

  /** It is detached, so it would outlive sshd, and a test that is interrupted. Gives its process, if it had one. */
  private readonly endAgent = (): number | undefined => {
    const { status, stdout } = spawnSync(this.program, ["--json", "status"], { encoding: "utf8" });
    if (status !== 0) return undefined;
    const { pid } = JSON.parse(stdout) as AgentStatus;
    process.kill(pid, "SIGTERM");
    return pid;
  };

  /** Gives the port. Another test may take a free one before sshd does, and then the next is tried. */
  private serve(keys: string[]): Promise<number> {
    return eventually(async () => {
      const port = await freePort();
      const lines = [
        ...keys,
        `ListenAddress 127.0.0.1:${port}`,
        "PidFile none",
        // The temporary folder may be written by anyone, and a user's account may have no password.
        "StrictModes no",
        "UsePAM no",
        "AuthenticationMethods publickey",
        "PermitUserRC no",
        `SetEnv "HOME=${this.home}"`,
      ];
      const config = this.write("sshd_config", lines.join("\n"));
      const sshd = this.desktop.launch("sh", ["-c", `exec ${SSHD} -D -e -f '${config}' 2>&1`]);
      await eventually(() => assert.match(sshd.output, /Server listening|Cannot bind/));
      assert.match(sshd.output, /Server listening/);
      return port;
    });
  }
}
