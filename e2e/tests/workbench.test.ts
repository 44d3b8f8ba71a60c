import { readFileSync } from "node:fs";
import { join } from "node:path";
import { askHuman, assert, bash, eventually, finish, Key, scenario, solo, type App } from "../harness";
import { enter, screenOf } from "../harness/terminal";

const letter = (first: string, last: string) => `${first}\n${"and so on\n".repeat(9)}${last}\n`;
const git = (app: App, ...args: string[]) => app.desktop.run("git", "-C", app.project, ...args);

async function prepare(app: App): Promise<void> {
  app.desktop.write(".gitconfig", "[user]\nname = Work Center tests\nemail = tests@example.invalid\n");
  app.desktop.write("greeter/letter.txt", letter("helo", "by"));
  await git(app, "init");
  await git(app, "add", "--all");
  await git(app, "commit", "--message", "Start");
}

scenario(
  "an output is edited, partly committed, tried in the Terminal, and commented on",
  async (app, page) => {
    const work = [bash("sed -i 's/^helo$/hello/; s/^by$/bye/' letter.txt"), finish({ files: ["letter.txt"] })];
    const coordinator = [askHuman("Is the letter right?"), askHuman("How much warmer?")];
    await app.open("Mend the letter", { ...solo(work), coordinator });
    await page.conversation.text("Is the letter right?").shows();
    const bench = page.role("region", "Workbench");

    await page.tab(/^Outputs/).click();
    await page.info.button("letter.txt").click();
    await bench.role("textbox", "letter.txt").click();
    await page.press(Key.CONTROL, Key.HOME);
    await page.driver.actions().sendKeys("Well, ").perform();
    await page.press(Key.CONTROL, "s");
    const path = join(app.project, "letter.txt");
    await eventually(() => assert.equal(readFileSync(path, "utf8"), letter("Well, hello", "bye")));
    await page.reload();
    await bench.role("textbox", "letter.txt").says(/^Well, hello/);

    await bench.tab("Git").click();
    await bench.button("Stage hunk").click();
    await bench.role("region", "Staged").css("ins").says("Well, hello");
    await bench.field("Commit message").fill("Greet properly");
    await bench.button("Commit").click();
    await bench.text("Committed.").shows();
    assert.equal(await git(app, "show", "HEAD:letter.txt"), letter("Well, hello", "by"));

    await bench.tab("Terminal").click();
    await enter(page, "git log -1 --format=%s | cat; git status --short");
    await screenOf(page).says(/\nGreet properly\n\s*M letter\.txt\n/);
    await page.isAccessible();

    await page.tab(/^Changes/).click();
    await page.button("Comment on line 11").click();
    await page.field("Comment").isFocused();
    await page.type(`Say it more warmly.${Key.ENTER}`);
    await page.button("Finish review…").click();
    await page.dialog.button("Send review").click();
    await page.conversation.text("How much warmer?").shows();
    assert.match(app.model.heard.at(-1) ?? "", /`letter\.txt`, line 11:.{0,30}bye.{0,30}Say it more warmly\./);

    await page.button("Close the Workbench").click();
    await page.pane.shows();
    await page.driver.navigate().back();
    await screenOf(page).says(/Greet properly/);
  },
  { prepare },
);
