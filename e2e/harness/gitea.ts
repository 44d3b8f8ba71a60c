import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { chownSync, copyFileSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { ROOT, TARGET, type App } from "./app";
import { freePort, Program } from "./processes";
import { eventually } from "./wait";

/** `author` owns each project, and `reviewer` may write to it. */
type Account = "author" | "reviewer";

const PASSWORD = "test-password";
const NOBODY = 65534;
/** Gitea refuses to run as root. */
const IS_ROOT = process.getuid?.() === 0;

function find(): string {
  const folders = [...(process.env.PATH ?? "").split(delimiter), join(TARGET, "tools/gitea/bin")];
  const found = process.env.WORKCENTER_TEST_GITEA || folders.map((folder) => join(folder, "gitea")).find(existsSync);
  assert.ok(found, "Gitea is missing. scripts/test e2e installs it, or name its program in WORKCENTER_TEST_GITEA.");
  return found;
}

/** A real Gitea on loopback, with the settings that the Rust tests give theirs. */
export class Gitea {
  url = "";
  readonly tokens: Record<Account, string> = { author: "", reviewer: "" };
  private readonly folder = mkdtempSync(join(tmpdir(), "e2e-gitea-"));
  private readonly remove = (): void => rmSync(this.folder, { recursive: true, force: true, maxRetries: 10 });
  private server?: Program;

  async start(): Promise<void> {
    process.on("exit", this.remove);
    const { folder } = this;
    const [port, settings] = [await freePort(), join(folder, "app.ini")];
    this.url = `http://127.0.0.1:${port}`;
    const template = readFileSync(join(ROOT, "crates/testkit/src/gitea/app.ini"), "utf8");
    writeFileSync(settings, template.replaceAll("{port}", String(port)).replaceAll("{folder}", folder));
    const program = IS_ROOT ? join(folder, "gitea") : find();
    if (IS_ROOT) {
      // It may lie where only root can reach it.
      copyFileSync(find(), program);
      for (const path of [folder, settings]) chownSync(path, NOBODY, NOBODY);
    }
    const user = IS_ROOT ? { uid: NOBODY, gid: NOBODY } : {};
    const env = { PATH: process.env.PATH, USER: "gitea", HOME: folder, TMPDIR: folder, GIT_CONFIG_NOSYSTEM: "1" };
    const run = (line: string): Promise<{ stdout: string }> =>
      promisify(execFile)(program, ["--config", settings, ...line.split(" ")], { env, cwd: folder, ...user });
    await run("migrate");
    for (const name of ["author", "reviewer"] as const) {
      const { stdout } = await run(
        `admin user create --username ${name} --password ${PASSWORD} --email ${name}@example.invalid ` +
          "--must-change-password=false --access-token --access-token-scopes all",
      );
      this.tokens[name] = /\b[0-9a-f]{40}\b/.exec(stdout)?.[0] ?? assert.fail(`No token in: ${stdout}`);
    }
    this.server = new Program(program, ["--config", settings, "web"], env, "", user);
    await eventually(() => this.api("author", "GET", "user"));
  }

  /** Takes a path below `/api/v1`, and fails at a refusal. */
  async api<Value>(account: Account, method: string, path: string, body?: object): Promise<Value> {
    const headers = { authorization: `token ${this.tokens[account]}`, "content-type": "application/json" };
    const answer = await fetch(`${this.url}/api/v1/${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await answer.text();
    assert.ok(answer.ok, `Gitea answered ${method} ${path} with ${answer.status}: ${text}`);
    return JSON.parse(text || "null") as Value;
  }

  /** Commits what is in the folder, and pushes it to a new private project. Its `main` has a job, so CI is expected. */
  async host({ desktop }: App, folder: string, name: string): Promise<Hosted> {
    const hosted = new Hosted(this, `repos/author/${name}`);
    const git = async (...args: string[]): Promise<string> => (await desktop.run("git", "-C", folder, ...args)).trim();
    await this.api("author", "POST", "user/repos", { name, default_branch: "main", private: true });
    await this.api("author", "PUT", `${hosted.path}/collaborators/reviewer`, { permission: "write" });
    await git("init", "--initial-branch=main");
    await git("config", "user.name", "Work Center tests");
    await git("config", "user.email", "tests@example.invalid");
    await git("add", "--all");
    await git("commit", "--message", "Start");
    await git("remote", "add", "origin", `${this.url.replace("://", `://author:${PASSWORD}@`)}/author/${name}.git`);
    await git("push", "--set-upstream", "origin", "main");
    // Gitea notes a first push a moment after it has taken it.
    await eventually(async () => assert.ok(!(await this.api<{ empty: boolean }>("author", "GET", hosted.path)).empty));
    await hosted.report(await git("rev-parse", "HEAD"), "build", "success");
    return hosted;
  }

  async close(): Promise<void> {
    await this.server?.end("SIGKILL");
    process.off("exit", this.remove);
    this.remove();
  }
}

interface Pull {
  head: { sha: string };
  merged: boolean;
  html_url: string;
}

/** One project with at most one pull request, and what people and CI do to it. */
export class Hosted {
  constructor(
    private readonly gitea: Gitea,
    readonly path: string,
  ) {}

  pull(): Promise<Pull> {
    return this.gitea.api("author", "GET", `${this.path}/pulls/1`);
  }

  /** Waits until the pull request is there, with a head other than `not`. */
  head(not?: string): Promise<string> {
    return eventually(async () => {
      const { sha } = (await this.pull()).head;
      assert.notEqual(sha, not, "Nothing new was pushed.");
      return sha;
    });
  }

  async file(path: string): Promise<string> {
    const { content } = await this.gitea.api<{ content: string }>("author", "GET", `${this.path}/contents/${path}`);
    return Buffer.from(content, "base64").toString();
  }

  async report(commit: string, job: string, state: "pending" | "success" | "failure", description = ""): Promise<void> {
    await this.gitea.api("reviewer", "POST", `${this.path}/statuses/${commit}`, { context: job, state, description });
  }

  /** Neither approves nor asks for changes. */
  async review(body: string, path: string, line: number, comment: string): Promise<void> {
    const comments = [{ path, new_position: line, body: comment }];
    const review = { event: "COMMENT", body, commit_id: await this.head(), comments };
    await this.gitea.api("reviewer", "POST", `${this.path}/pulls/1/reviews`, review);
  }
}
