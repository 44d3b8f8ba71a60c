import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import type { AgentStatus } from "../../ui/src/api/generated";
import {
  ask,
  askHuman,
  assert,
  bash,
  CHECK,
  eventually,
  finish,
  forever,
  gate,
  MEND,
  scenario,
  solo,
  type App,
} from "../harness";
import { PROGRAMS } from "../harness/app";
import { Frame, Inhibitor, Notifications, Panel } from "../harness/services";

const WINDOW = join(PROGRAMS, "workcenter-desktop");
const inSeconds = (seconds: number): string => new Date(Date.now() + seconds * 1000).toISOString();
const hostOf = async (app: App): Promise<number> => (await app.command<AgentStatus>("status")).pid;
const hasQuit = (pid: number): Promise<void> => eventually(() => assert.throws(() => process.kill(pid, 0)));

/** The page marks an item as read when it shows it. */
const isLookedAt = (app: App, id: string): Promise<void> =>
  eventually(async () => assert.equal((await app.command("show", id)).unread, false));

scenario(
  "with the window closed a scheduled item runs, and its notification and the tray lead back",
  async (app, first) => {
    const { desktop } = app;
    const frame = new Frame(desktop);
    const [panel, dunst, sleep] = await Promise.all([
      new Panel(desktop).start(),
      new Notifications(desktop).start(),
      new Inhibitor(desktop).start(),
    ]);
    const idle = await panel.lists(/^Nothing is running\|Open\|New work item\|Pause all\|Quit$/);
    const pid = await hostOf(app);
    await first.resize(1100, 700);
    const draft = await app.open("Think it over", {}, "--draft");
    await first.field("Message").fill("Half a thought");
    await frame.close();
    await frame.isGone();
    await dunst.shows(/^Work Center is still running\|.*tray/);
    await desktop.run("dunstctl", "close-all");
    await eventually(() => assert.rejects(desktop.run("pgrep", "-P", String(pid), "WebKit")));

    const work = gate();
    const script = solo([{ ...MEND[0], until: work.opened }, ...MEND.slice(1)]);
    const title = ["--title", "R&D <b>my_file</b>"];
    const id = await app.add("Mend the greeting", script, "--check", CHECK, "--at", inSeconds(3600), ...title);
    await panel.lists(/\|Next: \w{3} \d+ \w{3}, \d\d:\d\d · R&D <b>my__file<\/b>\|/);
    await panel.choose(/^Pause all$/);
    await panel.lists(/^Paused\|Open\|New work item\|Resume all\|Quit$/);
    await panel.choose(/^Resume all$/);
    await panel.lists(/\|Next: /);
    assert.deepEqual(sleep.history, [[]]);

    await eventually(() => app.command("reschedule", id, "--at", inSeconds(2)));
    const working = await panel.lists(/^1 at work\|Open/);
    await sleep.holds(true);
    work.open();
    await dunst.shows(/^Done: R&D <b>my_file<\/b>\|1 of 1 verified, 1 flagged\nThe work is finished\.$/);
    await sleep.holds(false);
    assert.equal(sleep.history.length, 5, "Each lock was taken once, and held from the first Run to the last check.");
    assert.equal((await app.command("show", id)).unread, true);
    await dunst.click();
    await frame.shows();
    await isLookedAt(app, id);
    await frame.close();
    await frame.isGone();

    const asking = await app.add("Choose a colour", solo([ask("Red <i>or</i> R&B?")]), "--title", "Colour");
    // A body is markup to dunst, and a title is not.
    await dunst.shows(/^Needs you: Colour\|Red &lt;i&gt;or&lt;\/i&gt; R&amp;B\?$/);
    const attention = await panel.lists(/^1 needs you\|Needs you: Colour\|Open/);
    assert.equal(new Set([idle, working, attention].map(({ picture }) => picture)).size, 3);
    await panel.choose(/^Needs you: Colour$/);
    await frame.shows();
    await isLookedAt(app, asking);
    await dunst.onScreen(0);
    await panel.choose(/^Quit$/);
    await hasQuit(pid);

    await app.closeWindow();
    const page = await app.openWindow();
    assert.equal((await app.shown()).id, asking);
    assert.deepEqual(await page.evaluate("[innerWidth, innerHeight]"), [1100, 700]);
    await page.go(`#/item/${draft}`);
    await page.field("Message").says("Half a thought");
    assert.equal(dunst.shown.length, 3, "Nothing was told twice.");

    const second = await hostOf(app);
    await page.field("Message").fill("Typed just before quitting");
    await panel.choose(/^Quit$/);
    await hasQuit(second);
    await app.closeWindow();
    await (await app.openWindow()).field("Message").says("Typed just before quitting");
  },
);

scenario(
  "Settings tests the alerts and starts the app at login, where it speaks the window's language",
  async (app, page) => {
    const { desktop } = app;
    const frame = new Frame(desktop);
    await page.openSettings("Tray and alerts");
    await page.text(/This desktop shows no tray/).shows();
    await page.field("Alert command").fill("echo No phone >&2; exit 7");
    await page.button("Send a test").click();
    await page.role("alert").says(/exit code 7.*No phone/s);
    await page.text(/did not show the last notification/).shows();
    await page.isAccessible();

    const [panel, dunst] = await Promise.all([new Panel(desktop).start(), new Notifications(desktop).start()]);
    await page.text(/go on from the tray/).shows();
    await page.field("Alert command").fill("cat >~/alert.json");
    await page.button("Send a test").click();
    await dunst.shows(/^Notifications work\|/);
    await page.role("alert").isGone();
    await page.text(/did not show the last notification/).isGone();
    await page.field("Start at login").click();
    const entry = join(desktop.home, ".config/autostart/workcenter.desktop");
    await eventually(() => assert.ok(existsSync(entry)));

    await panel.choose(/^New work item$/);
    await page.dialog.field("Goal").shows();
    const answer = gate();
    const watched = await app.add("Ask me", solo([{ ...ask("Now?"), until: answer.opened }]), "--title", "Watched");
    await desktop.run("xdotool", "windowactivate", "--sync", await frame.shows(), "key", "Escape");
    await page.go(`#/item/${watched}`);
    await page.conversation.shows();
    answer.open();
    await app.reaches(watched, "waiting");
    await app.add("Do it unseen", solo(MEND), "--title", "Unwatched", "--check", CHECK);
    await dunst.shows(/^Done: Unwatched/);
    assert.equal(dunst.shown.length, 2, "What the user looks at has no notification.");

    await page.openSettings("General");
    await page.text("简体中文").click();
    await panel.lists(/\|打开\|新建工作项\|全部暂停\|退出$/);
    const mark = join(app.project, "mark");
    await app.add("Send the newsletter", solo([bash("touch mark; sleep 600"), finish()]), "--title", "Newsletter");
    await eventually(() => assert.ok(existsSync(mark)));

    // The program of the last login is slow to end, and is still there at the next.
    const atLogin = ["-c", `exec ${/^Exec=(.*)$/m.exec(readFileSync(entry, "utf8"))?.[1]}`];
    process.kill(await hostOf(app), "SIGSTOP");
    const login = desktop.launch("sh", atLogin);
    const ping = join(desktop.home, ".local/share/workcenter/run/desktop/ping");
    await eventually(() => assert.ok(existsSync(ping), login.account)).finally(() => app.closeWindow());

    // The Agent finds the cut-off command as it starts, before anything can listen.
    await dunst.shows(/^需要你处理：Newsletter\|/);
    await panel.lists(/^2 项需要你处理\|/);
    // A further one ends by itself.
    await desktop.run("sh", ...atLogin);
    await frame.isGone();
    await assert.rejects(desktop.run("pgrep", "-P", String(login.pid), "WebKit"));
    await panel.choose(/^打开$/);
    await frame.shows();
    assert.equal(dunst.shown.length, 3);
  },
);

scenario(
  "with no tray the app is never out of sight without a word, and a second start finds it",
  async (app, page) => {
    const { desktop } = app;
    const [frame, question] = [new Frame(desktop), new Frame(desktop, "Keep Work Center running?")];
    const [pid, dunst] = await Promise.all([hostOf(app), new Notifications(desktop).start()]);
    const id = await app.add("Go on and on", solo([forever()]));
    await page.openSettings("Tray and alerts");
    await page.field("Variables for it").fill("TYPED_LAST");
    await frame.close();
    await question.press("Escape");
    await question.isGone();
    await frame.close();
    await question.press("Return");
    await frame.isGone();
    await app.holds("notifications.pass_env", ["TYPED_LAST"]);

    await desktop.run(WINDOW);
    await frame.minimise();
    await desktop.run(WINDOW);
    await frame.shows();
    assert.equal(await hostOf(app), pid);

    const panel = await new Panel(desktop).start();
    await panel.lists(/^1 at work\|/);
    await frame.close();
    await frame.isGone();
    await panel.end();
    await dunst.shows(/^Work Center is still running\|This desktop shows no tray/);
    await panel.start();
    await dunst.onScreen(0);
    await panel.choose(/^Open$/);
    await frame.shows();

    await panel.end();
    await app.command("cancel", id);
    await frame.close();
    await hasQuit(pid);
  },
);

let sleep: Inhibitor;

scenario(
  "serve keeps the machine awake while the setting allows, and missed alerts come as one",
  async (app) => {
    const id = await app.add("Go on and on", solo([forever()]));
    await sleep.holds(true);
    await app.command("config", "set", "work.keep_awake", "false");
    await sleep.holds(false);
    await app.command("config", "set", "work.keep_awake", "true");
    await sleep.holds(true);
    await app.command("stop", id);
    await sleep.holds(false);

    const goals = ["Ask one", "Ask two", "Ask three", "Ask four"];
    const ids = await Promise.all(goals.map((goal) => app.add(goal, { coordinator: [askHuman("Which?")] })));
    await eventually(() => ids.forEach((one) => assert.match(app.log(), new RegExp(`alerts wait until.*${one}`))));
    // One that needs no notification comes after them, and has its turn alone.
    const answer = gate();
    await app.desktop.run("xdotool", "windowactivate", "--sync", await new Frame(app.desktop).shows());
    const watched = await app.open("Ask me", solo([{ ...ask("Now?"), until: answer.opened }]));
    answer.open();
    await app.reaches(watched, "waiting");
    await isLookedAt(app, watched);
    await pause(500);
    const dunst = await new Notifications(app.desktop).start();
    await dunst.click();
    await eventually(async () => assert.equal(await app.page.evaluate("location.hash"), "#/away"));
    assert.deepEqual(
      dunst.shown.map((one) => one.split("|")[0]),
      ["4 need you"],
    );
  },
  {
    async prepare(app) {
      sleep = await new Inhibitor(app.desktop).start();
      await app.serve();
    },
  },
);

scenario("the tray and notifications cover other Agents, and wait for none that is frozen", async (app, page) => {
  const { desktop } = app;
  const [build, frozen] = await Promise.all([app.addMachine("build"), app.addMachine("frozen")]);
  const [panel, dunst] = await Promise.all([new Panel(desktop).start(), new Notifications(desktop).start()]);
  app.configure(`${build.table}\n\n${frozen.table}`);
  // The file is read again when a setting changes.
  await app.command("config", "set", "work.memory", "false");
  const remembered = join(desktop.home, ".local/share/workcenter/desktop.json");
  await eventually(() => assert.match(readFileSync(remembered, "utf8"), /"build"[^]*"frozen"/));
  const { pid } = await frozen.command<AgentStatus>("status");
  process.kill(pid, "SIGSTOP");
  try {
    const work = gate();
    app.model.play("Choose a colour", solo([ask("Red?"), { ...finish(), until: work.opened }]));
    const { id } = await app.command("--agent", "build", "add", "Choose a colour", "--dir", build.project);
    await dunst.shows(/^Needs you: Choose a colour \(build\)\|Red\?$/);
    await panel.lists(/^1 needs you\|(.*\|)?Needs you: Choose a colour \(build\)\|Open/);
    await dunst.click();
    await page.role("heading", "Choose a colour").shows();
    await page.go("#/");

    await build.command("reply", id, "Red.", "--action", "1");
    await panel.lists(/^1 at work\|/);
    await panel.choose(/^Pause all$/);
    await panel.lists(/^[^|]*Paused\|/);
    await panel.choose(/^Resume all$/);
    await panel.lists(/^1 at work\|/);

    build.link.cut();
    await panel.lists(/^Nothing is running\|build cannot be reached\|/);
    work.open();
    await eventually(async () => assert.equal((await build.command("show", id)).status, "done"));
    build.link.mend();
    await dunst.shows(/^Done: Choose a colour \(build\)\|/);
  } finally {
    process.kill(pid, "SIGCONT");
  }
});
