import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { McpServer } from "../../ui/src/api/generated";
import { assert, eventually, finish, gate, Key, scenario, solo } from "../harness";

const PDF = "%PDF-1.4\n1 0 obj<</Type/Catalog>>endobj\ntrailer<</Root 1 0 R>>\n%%EOF\n";

scenario("the dialog sends all that was chosen, and remembers the folder and a custom delivery", async (app, page) => {
  const folder = app.folder("my 项目");
  await page.sidebar.button("New work item").click();
  await page.field("Goal").fill("Write the release notes");
  await page.button("Browse…").click();
  await app.desktop.answerDialog("Folder", folder);
  await page.role("combobox", "Folder").says(folder);
  await page.attach(app.desktop.write("notes 1.txt", "Ship on Friday"));
  await page.text("notes 1.txt").shows();
  await page.choose(page.button(/Delivery/), "Custom");
  await page.field("Custom delivery").fill("A summary in NOTES.md");
  await page.role("radio", "Save draft").click();
  await page.button("Title, limits and memory").click();
  await page.field("Title").fill("Release notes");
  await page.field("Requests").fill("1,500");
  await page.field("Overnight").click();
  await page.field("Use memory").click();
  await page.isAccessible();
  await page.button("Create draft").click();

  const { title, status, workspace, criteria, attachments, budget, memory } = await app.shown();
  assert.deepEqual([title, status, workspace, memory], ["Release notes", "draft", folder, false]);
  assert.deepEqual(
    criteria.map(({ text }) => text),
    ["Write the release notes", "To deliver: A summary in NOTES.md"],
  );
  assert.deepEqual([attachments[0].name, budget.limits.requests, budget.overnight], ["notes 1.txt", 1500, true]);

  await page.sidebar.button("New work item").click();
  await page.role("combobox", "Folder").says(folder);
  await page.choose(page.button(/Delivery/), "A summary in NOTES.md");
  await page.field("Custom delivery").says("A summary in NOTES.md");
});

scenario("each mistake is named, and nothing that was typed is lost", async (app, page) => {
  const refusal = page.dialog.role("alert");
  await page.sidebar.button("New work item").click();
  await page.button("Create and start").click();
  await refusal.says("Write a goal first.");

  await page.field("Goal").fill("Keep these words");
  await page.role("combobox", "Folder").fill(join(app.project, "missing"));
  await page.button("Create and start").click();
  await refusal.says(/greeter\/missing/);

  await page.role("combobox", "Folder").fill(app.project);
  await page.attach(app.desktop.write("huge.txt", "x".repeat(10 * 1024 * 1024 + 1)));
  await page.css(".toast").says(/huge.txt is larger than 10 MiB/);
  await page.attach(app.desktop.write("tool.bin", Buffer.from([0, 159, 146, 150, 0, 1])));
  await page.text("tool.bin").shows();
  await page.button("Create and start").click();
  await refusal.says(/tool\.bin/);
  await page.isAccessible();

  await page.reload();
  await page.sidebar.button("New work item").click();
  await page.field("Goal").says("Keep these words");
  assert.deepEqual(await app.command("list"), []);
});

scenario("an item waits for another, a closed one is followed up, and then deleted", async (app, page) => {
  const work = gate();
  const first = await app.add("Lay the ground", solo([{ ...finish(), until: work.opened }], "Dig"), "--draft");
  app.model.play("Build the house", solo([finish()], "Lay bricks"));
  await page.sidebar.button("New work item").click();
  await page.field("Goal").fill("Build the house");
  await page.role("combobox", "Folder").fill(app.project);
  await page.role("radio", "After another item").click();
  await page.choose(page.button(/Comes after/), "Lay the ground");
  await page.button("Create and queue").click();
  await page.status.says("Scheduled");
  const second = await app.shown();

  await page.info.link("Lay the ground").click();
  await page.button("Start").click();
  work.open();
  await app.reaches(second.id, "done");

  app.model.play("Plant a hedge", solo([finish()], "Plant it"));
  await page.field("Message").fill("Plant a hedge");
  await page.press(Key.ENTER);
  await page.dialog.button("Create and start").click();
  await page.role("heading", "Plant a hedge").shows();
  await page.status.says("Done");
  assert.equal((await app.shown()).link?.item, first);

  await page.info.link("Lay the ground").click();
  await page.role("heading", "Lay the ground").shows();
  await page.choose(page.button("More"), "Delete item");
  await page.dialog.button("Delete item").click();
  await page.lane("Closed").css(".card").counts(2);
  await assert.rejects(app.command("show", first));
});

scenario("attachments are read in the window, saved, and opened in the system's viewer", async (app, page) => {
  const files = [app.desktop.write("说明.txt", "你好"), app.desktop.write("plan.pdf", PDF)];
  await app.open("Read these", {}, "--draft", ...files.flatMap((file) => ["--attach", file]));
  await page.button(/^说明.txt/).click();
  await page.dialog.text("你好").shows();
  await page.isAccessible();
  await page.button("Save as…").click();
  await app.desktop.answerDialog("Save File", join(app.project, "copy.txt"));
  await page.text("Saved").shows();
  assert.equal(readFileSync(join(app.project, "copy.txt"), "utf8"), "你好");
  await page.dialog.button("Close").click();

  await page.button(/^plan.pdf/).click();
  await page.button("Open").click();
  await eventually(() => assert.equal(readFileSync(app.desktop.opened()[0], "utf8"), PDF));
});

scenario(
  "a folder's checks and servers are offered, and the item gets a worktree and its access",
  async (app, page) => {
    const server = { command: "true", args: ["--notes"], env: { TOKEN: "${NOTES_TOKEN}" } };
    app.desktop.write("greeter/Makefile", "test:\n\ttrue\n");
    app.desktop.write("greeter/.mcp.json", JSON.stringify({ mcpServers: { notes: server } }));
    const broken = app.folder("broken");
    app.desktop.write("broken/.mcp.json", "{");
    await page.sidebar.button("New work item").click();
    await page.field("Goal").fill("Greet in French");
    await page.role("combobox", "Folder").fill(broken);
    await page.dialog.role("status").says(/\.mcp\.json/);
    await page.role("combobox", "Folder").fill(app.project);
    await page.button("Add the check make test, suggested by Makefile").click();
    await page.field("Check 1").says("make test");
    await page.dialog.text(/The goal stays a criterion too/).shows();

    await page.button(/MCP servers 0 of 1 allowed/).click();
    await page.dialog.says(/true --notes[^]*It is given your variables: NOTES_TOKEN/);
    await page.role("switch", "notes").click();
    await page.button(/MCP servers 1 of 1 allowed/).shows();
    assert.equal((await app.command<McpServer[]>("mcp", "list", "--dir", app.project))[0].allowed, true);

    await page.button(/^Access and worktree/).click();
    await page.role("radio", "Full access").click();
    await page.field("Work in a worktree").click();
    await page.field("Start from").fill("main");
    await page.field("Set-up command").fill("make prepare");
    await page.role("radio", "Save draft").click();
    await page.isAccessible();
    await page.button("Create draft").click();

    const { criteria, access, isolation, setup } = await app.shown();
    assert.deepEqual(
      criteria.map(({ text }) => text),
      ["`make test` passes", "Greet in French"],
    );
    assert.deepEqual([access, isolation, setup], ["full", { base: "main" }, "make prepare"]);
    await page.info.says(/Start from\s+main\s+Set-up command\s+make prepare/);
  },
);
