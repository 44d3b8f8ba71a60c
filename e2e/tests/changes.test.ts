import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { assert, bash, CHECK, finish, forever, gate, MEND, scenario, solo, type App } from "../harness";

const read = (app: App, path = "greeting.txt") => readFileSync(join(app.project, path), "utf8");

scenario("an item's diff is read, undone and redone, and an overlap changes nothing", async (app, page) => {
  await app.open("Mend the greeting", solo(MEND), "--check", CHECK);
  await page.status.says("Done");
  await page.tab("Changes").click();
  await page.info.button(/^Changed greeting\.txt \+1 −1/).shows();
  await page.info.css("del").says("helo");
  await page.info.css("ins").says("hello");
  await page.isAccessible();

  await page.button("Undo").click();
  await page.css(".toast").says("Undone in 1 file.");
  assert.equal(read(app), "helo\n");
  await page.info.says(/No file is changed\.[^]*The changes were undone\./);
  await page.text("Done, with 0 of 1 criterion verified").shows();
  await page.status.says("Done, then undone");
  await page.button("Redo").isFocused();
  await page.button("Redo").click();
  await page.info.css("ins").says("hello");
  assert.equal(read(app), "hello\n");

  app.desktop.write("greeter/greeting.txt", "hello, you\n");
  await page.button("Undo").click();
  await page.role("alert").says(/later edits overlap with these changes in greeting\.txt/);
  assert.equal(read(app), "hello, you\n");
  await page.isAccessible();
});

scenario("one Action's changes are shown and undone, and others' edits among them are told", async (app, page) => {
  const second = gate();
  const sign = [bash("echo Signed >> greeting.txt; echo new > added.txt"), finish()];
  await app.open("Mend and sign", {
    parts: [
      { objective: "Mend it", lines: MEND },
      {
        objective: "Think it over",
        type: "research",
        workspace: "read",
        sources: [1],
        lines: [{ ...finish(), until: second.opened }],
      },
      { objective: "Sign it", sources: [2], lines: sign },
    ],
  });
  await page.tab("Changes").click();
  await page.pane.button(/Think it over.*Running/).shows();
  await page.info.css("ins").says("hello");
  await page.button("Undo").has("disabled", "true");
  await page.info.text(/Undo and redo wait until/).shows();
  app.desktop.write("greeter/greeting.txt", "hello, you\n");
  second.open();
  await page.status.says("Done");
  await page.info.text(/^Edits that you or others made between the Actions/).shows();
  await page.isAccessible();

  await page.tab("Requirement").click();
  await page.pane.button(/Sign it/).click();
  await page.pane.tab("Changes").click();
  await page.pane.text("2 files").shows();
  await page.pane.role("group", "Changes in greeting.txt").css("ins").says("Signed");
  await page.isAccessible();
  await page.pane.button("Undo").click();
  await page.pane.button("Redo").shows();
  assert.deepEqual([read(app), existsSync(join(app.project, "added.txt"))], ["hello, you\n", false]);
});

scenario("binary, huge, long and oddly named files are told of, and never flood the page", async (app, page) => {
  const work = [
    "printf 'a\\0b' > small.bin",
    "head -c 300000 /dev/zero > large.bin",
    "truncate -s 200M huge.dat",
    "seq 1 400000 > long.txt",
    "head -c 50000 /dev/zero | tr '\\0' x > wide.txt",
    "echo '<img src=x>' > '<b>说明 1.txt'",
    "chmod +x greeting.txt",
    "mkdir z; for n in $(seq 100 219); do echo $n > z/$n; done",
  ];
  await app.open("Make a mess", solo([bash(work.join("; ")), finish()]));
  await page.status.says("Done");
  await page.tab("Changes").click();
  await page.info.text("127 files").shows();
  const open = async (name: string) => {
    await page.info.button(new RegExp(name)).click();
    return page.info.css(`li:has([title*="${name}"]) .file-diff`);
  };
  for (const name of ["small.bin", "large.bin"]) await (await open(name)).says(/^Its content is not shown/);
  await (await open("huge.dat")).says(/no checkpoint holds it/);
  await (await open("greeting.txt")).says("Its permissions changed from 644 to 755.");
  await (await open("说明 1.txt")).css("ins").says("<img src=x>");
  await (await open("wide.txt")).says(/x and 48,000 more characters\s+No line end/);
  const long = await open("long.txt");
  await long.text(/was cut short/).shows();
  await long.css("ins").counts(299);
  await page.isAccessible();
  await long.button(/lines left/).click();
  await long.css("ins").counts(1299);
  await page.info.button("Show more (27 files left)").click();
  await page.info.css(".files > li").counts(127);
  await page.resize(420);
  await page.fits();

  await page.button("Undo").click();
  await page.css(".toast").says(/left as they are:\s+huge\.dat/);
  assert.deepEqual(
    ["huge.dat", "long.txt"].map((name) => existsSync(join(app.project, name))),
    [true, false],
  );
});

scenario("an isolated item is not called delivered until it is applied", async (app, page) => {
  const id = await app.open("Mend it apart", solo(MEND), "--check", CHECK, "--isolate");
  await page.status.says("Done");
  await page.text("Not applied to your folder").shows();
  await page.tab("Progress").click();
  await page.info.says(/In its worktree, not applied to your folder/);
  await page.isAccessible();
  await page.go("#/");
  await page.lane("Closed").text("Not applied to your folder").shows();
  await page.go(`#/item/${id}`);
  await page.button("See the changes").click();
  await page.info.css("ins").says("hello");

  app.desktop.write("greeter/greeting.txt", "hi\n");
  await page.button("Apply to folder").click();
  await page.role("alert").says(/Nothing was applied.*greeting\.txt/);
  app.desktop.write("greeter/greeting.txt", "helo\n");
  await page.button("Apply to folder").click();
  await page.css(".toast").says("Applied to 1 file in your folder.");
  assert.equal(read(app), "hello\n");
  await page.button("Apply to folder").isGone();
  await page.tab("Progress").click();
  await page.info.says(/Workspace files · Delivered/);
});

scenario("deleting an item that was never applied says what is lost", async (app, page) => {
  const id = await app.open("Mend it apart", solo(MEND), "--check", CHECK, "--isolate");
  const { folder } = await app.reaches(id, "done");
  await page.status.says("Done");
  await page.choose(page.button("More"), "Delete item");
  await page.dialog.text(/never applied/).shows();
  await page.isAccessible();
  await page.dialog.button("Discard and delete").click();
  await page.lane("Closed").shows();
  assert.deepEqual([await app.command("list"), existsSync(folder), read(app)], [[], false, "helo\n"]);
});

scenario("the diff follows work that is under way", async (app, page) => {
  const work = gate();
  await app.open("Write a note", solo([{ ...bash("echo first > note.txt"), until: work.opened }, forever()]));
  await page.tab("Changes").click();
  await page.info.text("No file has been changed yet.").shows();
  work.open();
  await page.info.css("ins").says("first");
});
