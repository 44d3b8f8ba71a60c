import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { askHuman, assert, bash, complete, eventually, finish, Key, scenario, solo, type App } from "../harness";

const poem = (first: string, last: string) => `${first}\n${"and so on\n".repeat(9)}${last}\n`;
const git = async (app: App, ...args: string[]) => (await app.desktop.run("git", "-C", app.project, ...args)).trim();
const read = (app: App) => readFileSync(join(app.project, "poem.txt"), "utf8");

async function prepare(app: App): Promise<void> {
  app.desktop.write(".gitconfig", "[user]\nname = Work Center tests\nemail = tests@example.invalid\n");
  app.desktop.write("greeter/poem.txt", poem("roses are red", "the end"));
  await git(app, "init", "--initial-branch=trunk");
  await git(app, "add", "--all");
  await git(app, "commit", "--message", "Start");
}

scenario(
  "hunks are staged, discarded and committed, and a hook and a conflict each have a way out",
  async (app, page) => {
    const remote = join(app.desktop.home, "remote.git");
    await git(app, "init", "--bare", remote);
    await git(app, "remote", "add", "origin", remote);
    const id = await app.add("Look around", {}, "--draft");
    await page.go(`#/item/${id}?bench=git`);
    const bench = page.role("region", "Workbench");
    await bench.text("Nothing has changed since the last commit.").shows();
    app.desktop.write("greeter/poem.txt", poem("roses are blue", "the very end"));
    await bench.css("ins mark").says("blue");
    await bench.button("Side by side").click();
    await bench.css(".diff-pair:has(del):has(ins)").counts(2);
    await bench.button("Stage hunk").click();
    await bench.role("region", "Staged").css("ins").says("roses are blue");
    await bench.button("Discard changes in poem.txt").click();
    await bench.role("region", "Not staged").isGone();
    assert.equal(read(app), poem("roses are blue", "the end"));
    await bench.button("Undo").click();
    await bench.role("region", "Not staged").css("ins").says("the very end");

    chmodSync(app.desktop.write("greeter/.git/hooks/pre-commit", "#!/bin/sh\necho 'Too <blue>'; exit 1\n"), 0o755);
    await bench.field("Commit message").fill("Change the colour");
    await bench.button("Commit").click();
    await bench.role("alert").says(/Nothing was committed[^]*Too <blue>/);
    await page.isAccessible();
    app.desktop.write("greeter/.git/hooks/pre-commit", "#!/bin/sh\n");
    await bench.button("Commit").click();
    await bench.text("Committed.").shows();
    assert.equal(await git(app, "show", "HEAD:poem.txt"), poem("roses are blue", "the end").trim());
    await bench.button("Push").click();
    await bench.text("origin/trunk").shows();

    await git(app, "reset", "--hard", "HEAD~");
    app.desktop.write("greeter/poem.txt", poem("roses are pink", "the end"));
    await git(app, "commit", "--all", "--message", "Try pink");
    await bench.button(/^Pull/).click();
    await bench.button("Rebase").click();
    await bench.text("A rebase waits for you to resolve 1 file.").shows();
    await page.resize(420);
    await page.fits();
    await bench.button("Keep mine").click();
    await bench.button("Continue").click();
    await bench.text("Finished.").shows();
    assert.equal(read(app), poem("roses are pink", "the end"));

    await bench.button("Branch: trunk").click();
    await page.dialog.field("Find or create a branch").fill("next");
    await page.dialog.role("menuitem", "Create next").shows();
    await page.press(Key.ENTER);
    await bench.button("Branch: next").shows();
    await bench.tab("History").click();
    await bench.button(/^Try pink/).click();
    await bench.css("del").says("roses are blue");
    await page.isAccessible();
  },
  { prepare },
);

scenario(
  "comments outlive the page, and start a follow-up that the model reads them in",
  async (app, page) => {
    const work = bash("sed -i 's/red/blue/; s/the end/the very end/' poem.txt; git config alias.st status");
    const id = await app.open("Change the poem", { ...solo([work, finish()]), coordinator: [complete()] });
    await page.status.says("Done");
    await page.tab("Changes").click();
    await page.button("Comment on removed line 1").click();
    await page.field("Comment").isFocused();
    await page.type(`Red was right.${Key.ENTER}`);
    await page.button("Comment on line 10").use((line) => page.driver.executeScript("arguments[0].focus()", line));
    await page.press(Key.SHIFT, Key.END);
    await page.press(Key.ENTER);
    await page.role("group", "Comment on poem.txt, Lines 10–11").field("Comment").fill("Shorter, please");
    await page.isAccessible();

    await page.reload();
    await page.info.field("Comment").says("Shorter, please");
    await page.go(`#/item/${id}?tab=changes&bench=git`);
    await page.role("region", "Workbench").says(/st = status/);
    await page.button("Accept as they are").click();
    await page.button("Branch: trunk").shows();

    app.model.play("I have reviewed the changes", { coordinator: [askHuman("How much shorter?")] });
    await page.button("Finish review…").click();
    await page.isAccessible();
    await page.dialog.button("Start follow-up").click();
    await page.conversation.text("How much shorter?").shows();
    assert.equal((await app.shown()).link?.item, id);
    const quoted = "`poem.txt`, lines 10-11:\n```text\nand so on\nthe very end\n```\nShorter, please";
    await eventually(async () => assert.ok(app.model.heard.at(-1)?.includes(JSON.stringify(quoted).slice(1, -1))));
    await page.info.css("pre").says("roses are red");
    await page.go(`#/item/${id}?tab=changes`);
    await page.info.text(/^To comment/).shows();
  },
  { prepare },
);
