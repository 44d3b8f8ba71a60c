// What a desktop has around its windows. Notifications go to dunst; the tray and the sleep inhibitor are stand-ins.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Desktop } from "./desktop";
import type { Program } from "./processes";
import { eventually } from "./wait";

/** The system's own Python, which has the system's python3-gi. */
const STAND_IN = ["/usr/bin/python3", fileURLToPath(new URL("services.py", import.meta.url))] as const;

class StandIn<State> {
  private program?: Program;

  constructor(
    protected readonly desktop: Desktop,
    private readonly service: "panel" | "sleep",
  ) {}

  async start(): Promise<this> {
    this.program = this.desktop.launch(STAND_IN[0], [STAND_IN[1], this.service]);
    await this.program.firstLine();
    return this;
  }

  async end(): Promise<void> {
    await this.program?.end();
  }

  /** Every state that it has been in. */
  get history(): State[] {
    return (this.program?.output.split("\n").slice(0, -1) ?? []).map((line) => JSON.parse(line) as State);
  }

  get state(): State {
    return this.history[this.history.length - 1];
  }
}

export class Inhibitor extends StandIn<string[]> {
  constructor(desktop: Desktop) {
    super(desktop, "sleep");
  }

  /** Against idle sleep only: GNOME's flag 4 leaves the screen free to lock. */
  holds(isHeld: boolean): Promise<void> {
    return eventually(() => assert.deepEqual(this.state, isHeld ? ["gnome 4", "logind idle block"] : []));
  }
}

interface Icon {
  owner: string;
  path: string;
  menu: { id: number; label: string }[];
  /** A checksum of its pixels. */
  picture: number;
}

export class Panel extends StandIn<Icon> {
  constructor(desktop: Desktop) {
    super(desktop, "panel");
  }

  /** Waits for a menu that reads so, with a bar between its labels. */
  lists(expected: RegExp): Promise<Icon> {
    return eventually(() => {
      assert.match(this.state.menu.map(({ label }) => label).join("|"), expected);
      return this.state;
    });
  }

  /** The menu may be replaced between reading and choosing. Then its ids are void, and it is read again. */
  choose(label: RegExp): Promise<void> {
    return eventually(async () => {
      const { owner, path, menu } = this.state;
      const entry = menu.find((one) => label.test(one.label));
      assert.ok(entry, `${label} is not in ${JSON.stringify(menu)}`);
      const event = [`int32:${entry.id}`, "string:clicked", "variant:int32:0", "uint32:0"];
      await this.desktop.run(
        "dbus-send",
        "--print-reply",
        `--dest=${owner}`,
        path,
        "com.canonical.dbusmenu.Event",
        ...event,
      );
    });
  }
}

const DUNSTRC = (script: string): string => `[global]
markup = full
mouse_left_click = do_action, close_current
[all]
timeout = 0
script = ${script}
`;

export class Notifications {
  private log = "";

  constructor(private readonly desktop: Desktop) {}

  async start(): Promise<this> {
    this.log = this.desktop.write("dunst/shown", "");
    const record = `#!/bin/sh\nprintf '%s|%s\\0' "$DUNST_SUMMARY" "$DUNST_BODY" >>'${this.log}'\n`;
    const script = this.desktop.write("dunst/record", record);
    await this.desktop.run("chmod", "+x", script);
    this.desktop.launch("dunst", ["-config", this.desktop.write("dunst/dunstrc", DUNSTRC(script))]);
    await eventually(() => this.desktop.run("dunstctl", "count"));
    return this;
  }

  /** The title and the body of each that dunst has drawn, with a bar between them. */
  get shown(): string[] {
    return readFileSync(this.log, "utf8").split("\0").slice(0, -1);
  }

  shows(expected: RegExp): Promise<void> {
    return eventually(() =>
      assert.ok(
        this.shown.some((one) => expected.test(one)),
        JSON.stringify(this.shown),
      ),
    );
  }

  onScreen(count: number): Promise<void> {
    return eventually(async () =>
      assert.equal(Number(await this.desktop.run("dunstctl", "count", "displayed")), count),
    );
  }

  /** With the pointer, on the only one. */
  async click(): Promise<void> {
    await this.onScreen(1);
    const id = await eventually(() => this.desktop.run("xdotool", "search", "--onlyvisible", "--class", "Dunst"));
    await this.desktop.run("xdotool", "mousemove", "--window", id.trim(), "100", "20", "click", "1");
  }
}

/** A window as the display has it. WebDriver ends with the webview, and never sees a dialog. */
export class Frame {
  constructor(
    private readonly desktop: Desktop,
    private readonly title = "Work Center",
  ) {}

  private async ids(): Promise<string[]> {
    const pattern = `^${this.title.replace("?", "[?]")}$`;
    const found = await this.desktop.run("xdotool", "search", "--onlyvisible", "--name", pattern).catch(() => "");
    return found.split("\n").filter(Boolean);
  }

  /** There is exactly one. */
  shows(): Promise<string> {
    return eventually(async () => {
      const ids = await this.ids();
      assert.equal(ids.length, 1, `Windows called "${this.title}"`);
      return ids[0];
    });
  }

  isGone(): Promise<void> {
    return eventually(async () => assert.deepEqual(await this.ids(), []));
  }

  /** As its close button does. */
  async close(): Promise<void> {
    await this.desktop.run("wmctrl", "-i", "-c", await this.shows());
  }

  async press(...keys: string[]): Promise<void> {
    await this.desktop.run("xdotool", "windowactivate", "--sync", await this.shows(), "key", ...keys);
  }

  async minimise(): Promise<void> {
    await this.desktop.run("xdotool", "windowminimize", "--sync", await this.shows());
  }
}
