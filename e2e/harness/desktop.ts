import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { Program } from "./processes";
import { eventually } from "./wait";

// With no service folders, the bus starts nothing by itself.
const BUS = (socket: string): string => `<busconfig>
  <type>session</type><listen>unix:path=${socket}</listen><auth>EXTERNAL</auth>
  <policy context="default"><allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/></policy>
</busconfig>`;

/** A user's desktop in a temporary folder: a home, a display, a window manager, a session bus and a keyring. */
export class Desktop {
  readonly root = realpathSync(mkdtempSync(join(process.env.E2E_ROOT ?? tmpdir(), "e2e-")));
  readonly home = join(this.root, "home");
  /** Nothing else is inherited, so the app sees no key, proxy or bus of the person who runs the tests. */
  readonly env: NodeJS.ProcessEnv = {
    PATH: `${join(this.root, "bin")}:${process.env.PATH}`,
    HOME: this.home,
    XDG_RUNTIME_DIR: join(this.root, "run"),
    LANG: "C.UTF-8",
    TZ: "UTC",
    SHELL: "/bin/sh",
    NO_AT_BRIDGE: "1",
    GSETTINGS_BACKEND: "memory",
  };
  private readonly programs: Program[] = [];
  private readonly remove = (): void => rmSync(this.root, { recursive: true, force: true, maxRetries: 10 });

  async start(...displayOptions: string[]): Promise<void> {
    process.on("exit", this.remove);
    for (const folder of ["home", "run", "bin"]) mkdirSync(join(this.root, folder), { mode: 0o700 });
    writeFileSync(join(this.root, "opened"), "");
    writeFileSync(join(this.root, "bin/xdg-open"), `#!/bin/sh\necho "$1" >>'${this.root}/opened'\n`, { mode: 0o755 });
    writeFileSync(join(this.root, "bus.conf"), BUS(join(this.root, "run/bus")));
    const screen = "-displayfd 1 -screen 0 1600x1100x24 -nolisten tcp -noreset".split(" ");
    const display = this.launch("Xvfb", [...screen, ...displayOptions]);
    const bus = this.launch("dbus-daemon", ["--config-file", join(this.root, "bus.conf"), "--print-address"]);
    this.env.DBUS_SESSION_BUS_ADDRESS = await bus.firstLine();
    // So that no test holds off the machine's own sleep.
    this.env.DBUS_SYSTEM_BUS_ADDRESS = this.env.DBUS_SESSION_BUS_ADDRESS;
    this.launch("gnome-keyring-daemon", ["--foreground", "--unlock", "--components=secrets"], "password");
    this.env.DISPLAY = `:${await display.firstLine()}`;
    const manager = this.launch("openbox", ["--sm-disable", "--startup", "echo ready"]);
    await manager.firstLine();
    await eventually(async () => assert.match(await this.secrets("ReadAlias", "string:default"), /collection/));
  }

  /** It runs until the desktop is closed. */
  launch(name: string, args: string[], input?: string): Program {
    const program = new Program(name, args, this.env, input);
    this.programs.push(program);
    return program;
  }

  async run(name: string, ...args: string[]): Promise<string> {
    return (await promisify(execFile)(name, args, { env: this.env, cwd: this.home, maxBuffer: 1 << 28 })).stdout;
  }

  /** Takes a path from the home, and gives the whole one. */
  write(path: string, content: string | Buffer): string {
    const whole = join(this.home, path);
    mkdirSync(dirname(whole), { recursive: true });
    writeFileSync(whole, content);
    return whole;
  }

  /** What the system was asked to open, in a browser or a viewer. */
  opened(): string[] {
    return readFileSync(join(this.root, "opened"), "utf8").split("\n").filter(Boolean);
  }

  /** Asks the Secret Service itself whether it holds a provider's key. */
  async holdsKeyOf(provider: string): Promise<boolean> {
    const found = await this.secrets("SearchItems", `dict:string:string:service,workcenter,username,${provider}`);
    return found.includes("/org/freedesktop/secrets/collection/");
  }

  /** WebDriver cannot see a native dialog, so the path is pasted. Typed letters of other scripts can get lost. */
  async answerDialog(title: string, path: string): Promise<void> {
    const find = (): Promise<string> => this.run("xdotool", "search", "--onlyvisible", "--name", `^${title}$`);
    const id = (await eventually(find)).trim();
    const selected = (selection: string): Promise<string> => this.run("xclip", "-out", "-selection", selection);
    this.launch("xclip", ["-quiet", "-selection", "clipboard"], path);
    await eventually(async () => assert.equal(await selected("clipboard"), path));
    await this.run("xdotool", "windowactivate", "--sync", id, "key", "ctrl+l");
    await eventually(async () => {
      await this.run("xdotool", "key", "ctrl+a", "ctrl+v", "sleep", "0.3", "key", "ctrl+a", "sleep", "0.1");
      assert.equal((await selected("primary")).replace(/\/$/, ""), path);
    });
    await eventually(async () => {
      // A Return that comes after the dialog has gone would reach the page.
      if (await find().catch(() => "")) await this.run("xdotool", "key", "Return", "sleep", "0.5");
      await assert.rejects(find, `The dialog "${title}" stays open.`);
    });
  }

  /** How each program that was launched has fared. */
  accounts(): string[] {
    return this.programs.map((program) => program.account);
  }

  async close(): Promise<void> {
    for (const program of this.programs.toReversed()) await program.end();
    process.off("exit", this.remove);
    this.remove();
  }

  private secrets(method: string, argument: string): Promise<string> {
    const target = ["--dest=org.freedesktop.secrets", "/org/freedesktop/secrets"];
    return this.run("dbus-send", "--print-reply", ...target, `org.freedesktop.Secret.Service.${method}`, argument);
  }
}
