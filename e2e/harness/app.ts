import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Builder } from "selenium-webdriver";
import type { ItemView, Settings, Status } from "../../ui/src/api/generated";
import { Desktop } from "./desktop";
import { Model, MODELS } from "./model";
import { Page } from "./page";
import { freePort, type Program } from "./processes";
import { Remote } from "./remote";
import type { Script, Talk } from "./script";
import { eventually, PATIENCE } from "./wait";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
export const PROGRAMS = resolve(ROOT, process.env.E2E_PROGRAMS ?? join(TARGET, "debug"));
const [WINDOW, COMMAND] = ["workcenter-desktop", "workcenter"].map((name) => join(PROGRAMS, name));

export interface Options {
  /** Nothing is configured. Otherwise the scripted model is connected already. */
  isFirstRun?: boolean;
  /** More of config.toml. */
  config?: string;
  /** Runs before the window opens. */
  prepare?: (app: App) => Promise<void>;
}

/** The real programs on a desktop of their own, with a scripted model and a small project to work on. */
export class App {
  readonly desktop = new Desktop();
  readonly model = new Model();
  readonly project = join(this.desktop.home, "greeter");
  readonly machines: Remote[] = [];
  page!: Page;
  private webDriver?: Program;

  async start({ isFirstRun, config = "", prepare }: Options): Promise<void> {
    for (const program of [WINDOW, COMMAND])
      assert.ok(existsSync(program), `${program} is missing. Run scripts/test e2e, or set E2E_PROGRAMS.`);
    await Promise.all([this.desktop.start(), this.model.start()]);
    this.desktop.write("greeter/greeting.txt", "helo\n");
    if (!isFirstRun) this.configure(config);
    await prepare?.(this);
    await this.openWindow();
  }

  configure(more: string): void {
    this.desktop.write(".config/workcenter/config.toml", this.configOf(more));
  }

  /** A config.toml that connects the scripted model. */
  configOf(more: string): string {
    const provider = `[providers.local]\nprotocol = "openai-chat"\nbase_url = "${this.model.url}"`;
    const model = `[providers.local.models.${MODELS[0]}]\ncontext_window = 1000000\nmax_output = 4000`;
    const models = `[models]\nprimary = "local/${MODELS[0]}"`;
    return [provider, model, models, more].join("\n\n");
  }

  /** Another machine, with the same scripted model. The local Agent does not know of it yet. */
  async addMachine(name: string): Promise<Remote> {
    const machine = new Remote(this.desktop, name);
    this.machines.push(machine);
    await machine.start(COMMAND, this.configOf(""));
    return machine;
  }

  /** The text of config.toml. */
  config(): string {
    return readFileSync(join(this.desktop.home, ".config/workcenter/config.toml"), "utf8");
  }

  /** The last lines of the Agent's log. */
  log(): string {
    const folder = join(this.desktop.home, ".local/share/workcenter/logs");
    const files = existsSync(folder) ? readdirSync(folder).sort() : [];
    const lines = files.flatMap((file) => readFileSync(join(folder, file), "utf8").trim().split("\n"));
    return lines.slice(-20).join("\n");
  }

  /** Also after `closeWindow`. Then `page` is a new one. */
  async openWindow(): Promise<Page> {
    const port = await freePort();
    const server = `http://127.0.0.1:${port}`;
    this.webDriver = this.desktop.launch("env", ["TAURI_WEBVIEW_AUTOMATION=true", "WebKitWebDriver", `--port=${port}`]);
    await eventually(() => fetch(`${server}/status`));
    const driver = await new Builder()
      .disableEnvironmentOverrides()
      .usingServer(server)
      .withCapabilities({ browserName: "wry", "webkitgtk:browserOptions": { binary: WINDOW, args: [] } })
      .build();
    await driver.manage().setTimeouts({ script: PATIENCE });
    this.page = new Page(driver);
    await this.page.css("main").shows();
    return this.page;
  }

  /** The process in which the page's scripts, layout and painting run. */
  async pageProcess(): Promise<number> {
    return Number(await this.desktop.run("pgrep", "-n", "-g", String(this.webDriver?.pid), "WebKitWebProc"));
  }

  /** Kills the window, and with it the Agent that it hosts. */
  async closeWindow(): Promise<void> {
    await this.webDriver?.end("SIGKILL");
  }

  /** Hosts the Agent outside the window. To be called before the window opens. */
  async serve(): Promise<Program> {
    const agent = this.desktop.launch(COMMAND, ["serve"]);
    await eventually(() => this.command("status"));
    return agent;
  }

  /** Runs `workcenter`, and gives its JSON. */
  async command<Value = ItemView>(...args: string[]): Promise<Value> {
    return JSON.parse(await this.desktop.run(COMMAND, "--json", ...args)) as Value;
  }

  /** Creates an item from the command line, in the project unless the options name a folder, and gives its id. */
  async add(goal: string, script: Script, ...options: string[]): Promise<string> {
    this.model.play(goal, script);
    const folder = options.includes("--dir") ? [] : ["--dir", this.project];
    return (await this.command("add", ...folder, ...options, "--", goal)).id;
  }

  /** Creates an item as `add` does, and opens it. */
  async open(goal: string, script: Script, ...options: string[]): Promise<string> {
    const id = await this.add(goal, script, ...options);
    await this.page.go(`#/item/${id}`);
    await this.page.conversation.shows();
    return id;
  }

  /** Begins a Session from the window's page for a new one, which must be open, and gives its id. */
  async talk(opening: string, talk: Talk, folder = this.project): Promise<string> {
    const { page } = this;
    this.model.talk(opening, talk);
    await page.role("combobox", "Folder").fill(folder);
    await page.field("Message").fill(opening);
    await page.button("Send").click();
    await page.conversation.text(opening).shows();
    return page.evaluate("location.hash.split('/')[2]");
  }

  /** Waits until config.toml has this value, as the Agent reads it. */
  holds(path: string, value: unknown): Promise<void> {
    return eventually(async () => {
      const { values } = await this.command<Settings>("settings");
      const found = path
        .split(".")
        .reduce<unknown>((table, key) => (table as Settings["values"] | undefined)?.[key], values);
      assert.deepEqual(found, value, `${path} in ${this.config()}`);
    });
  }

  /** The item that the window shows, as the Agent has it. */
  async shown(): Promise<ItemView> {
    const id = await eventually(async () => {
      const [, id] = /^#\/item\/([\w-]+)/.exec(await this.page.evaluate("location.hash")) ?? [];
      assert.ok(id, "No item is open.");
      return id;
    });
    return this.command("show", id);
  }

  reaches(id: string, status: Status): Promise<ItemView> {
    return eventually(async () => {
      const item = await this.command("show", id);
      assert.equal(item.status, status, `"${item.title}" is ${item.status}. ${item.attention ?? ""}`);
      return item;
    });
  }

  /** Another folder to work in, so that its writers do not wait for those of the project. */
  folder(name: string): string {
    return dirname(this.desktop.write(`${name}/greeting.txt`, "helo\n"));
  }

  async close(): Promise<void> {
    this.model.close();
    await Promise.all(this.machines.map((machine) => machine.close())).finally(() => this.desktop.close());
  }
}
