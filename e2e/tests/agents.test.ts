import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Message } from "../../ui/src/api/generated";
import { assert, CHECK, eventually, finish, gate, Key, MEND, scenario, solo, type Page } from "../harness";
import { enter, screenOf } from "../harness/terminal";

const picker = (page: Page) => page.button(/^Agent: /);

scenario("an Agent is added, is given work from the dialog, and is followed from the local one", async (app, page) => {
  const build = await app.addMachine("build");
  await page.openSettings("Agents");
  await page.button("Add an Agent").click();
  await page.field("Name").fill("build");
  await page.field("SSH host").fill("build");
  await page.field("SSH arguments").fill("-F");
  await page.press(Key.ENTER);
  await page.type(build.sshConfig);
  await page.field("Program").fill(join(build.root, "missing"));
  await page.button("Test connection").click();
  await page.dialog.role("alert").says(/has no program .*missing/);
  await page.field("Program").fill(build.program);
  await page.button("Test connection").click();
  await page.text(/^Connected\. It runs release/).shows();
  await page.button("Save").click();
  await page.text(/^Online · ssh build · Release/).shows();
  await page.isAccessible();
  await page.dialog.button("Close").click();

  const [goal, held] = ["Mend the greeting there", gate()];
  app.model.play(goal, solo([{ ...MEND[0], until: held.opened }, ...MEND.slice(1)]));
  await page.sidebar.button("New work item").click();
  await page.field("Goal").fill(goal);
  await page.field("Check 1").fill(CHECK);
  await page.role("combobox", "Folder").fill(app.project);
  await page.choose(page.dialog.button(/This computer/), "build");
  await page.role("combobox", "Folder").says("");
  await page.field("Goal").says(goal);
  await page.button("Browse…").click();
  await page.role("option", "src").isFocused();
  await page.isAccessible();
  await page.press(Key.ENTER);
  await page.role("option", "greeter").click();
  await page.text("There is no folder in this one.").shows();
  await page.button("Choose this folder").click();
  await page.role("combobox", "Folder").says(build.project);
  await page.attach(app.desktop.write("notes.txt", "Say it kindly"));
  await page.text("notes.txt").shows();
  await page.button("Create and start").click();
  await page.status.says("Running");

  await page.choose(picker(page), "This computer");
  await page.text("Hand over a goal, and follow it here.").shows();
  const row = page.sidebar.role("group", "build").link(new RegExp(goal));
  await row.shows();
  await page.isAccessible();
  await row.click();
  await page.role("heading", goal).shows();
  held.open();
  await page.status.says("Done");
  assert.ok(app.model.heard.some((body) => body.includes("Say it kindly")));
  assert.equal(readFileSync(join(build.project, "greeting.txt"), "utf8"), "hello\n");
  assert.deepEqual(await app.command("list"), []);

  await page.press(Key.CONTROL, "9");
  await enter(page, "pwd; cat greeting.txt");
  await screenOf(page).says(/\/build\/home\/src\/greeter\nhello\n/);
});

scenario(
  "a cut link marks the view, and once it is mended a reply whose answer was lost is there once",
  async (app, page) => {
    const build = app.machines[0];
    const [goal, held] = ["Outlast the link", gate()];
    app.model.play(goal, solo([{ ...finish(), until: held.opened }]));
    await page.sidebar.role("group", "build").text("Nothing is under way.").shows();
    const add = async (...args: string[]) => (await build.command("add", "--dir", build.project, ...args)).id;
    const [running, draft] = [await add(goal), await add("--draft", "Wait for a word")];
    const banner = page.text("Not connected to build.");
    // It may be back by itself at any moment, and a pointer would then hit whatever takes the place of Try now.
    const mend = async () => {
      build.link.mend();
      await eventually(async () => {
        await page.evaluate("document.querySelector('.link-banner button')?.click()");
        assert.deepEqual(await banner.all(), []);
      });
    };

    build.write(
      "home/src/greeter/linger",
      "word=kept; echo begun; until [ -e cut ]; do sleep 0.2; done; echo meanwhile",
    );
    await page.go(`#/@build/item/${running}?bench=terminal`);
    await page.status.says("Running");
    await enter(page, ". ./linger");
    await screenOf(page).says(/begun/);
    await eventually(() => assert.equal(app.model.heard.length, 2));
    build.link.cut();
    await banner.shows();
    await page.sidebar.role("group", "build").text("May be out of date").shows();
    await page.button("Stop").has("disabled", "true");
    await page.isAccessible();
    build.write("home/src/greeter/cut", "");
    held.open();
    await eventually(async () => assert.equal((await build.command("show", running)).status, "done"));
    await page.status.says("Running");

    await mend();
    await page.status.says("Done");
    await screenOf(page).says(/begun\nmeanwhile\n/);
    await page.css(".xterm-screen").click();
    await enter(page, "echo is-$word");
    await screenOf(page).says(/is-kept\n/);

    const words = "Only once, please";
    const stored = async () => (await build.command<Message[]>("log", draft)).filter(({ text }) => text === words);
    await page.go(`#/@build/item/${draft}`);
    await page.role("heading", "Wait for a word").shows();
    await page.field("Message").fill(words);
    await page.css("button[aria-label=Send]:enabled").shows();
    build.link.dropAnswers();
    await page.press(Key.ENTER);
    await eventually(async () => assert.equal((await stored()).length, 1));
    build.link.cut();
    await banner.shows();
    await page.field("Message").says(words);
    await mend();
    // On a slow machine the window may have stopped waiting to learn of it. Then it is the user who sends it again.
    await eventually(async () => {
      const isUnknown = (await page.text(/^The connection ended before/).all()).length > 0;
      if (isUnknown) await (await page.button("Send").all())[0].click();
      assert.equal(await page.evaluate("document.querySelector('.composer textarea').value"), "");
    });
    await page.conversation.text(words).counts(1);
    assert.equal((await stored()).length, 1);
  },
  { prepare: async (app) => app.configure((await app.addMachine("build")).table) },
);
