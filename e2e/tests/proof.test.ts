import { readFileSync } from "node:fs";
import { join } from "node:path";
import { assert, bash, CHECK, eventually, finish, Key, MEND, scenario, solo } from "../harness";

scenario("a proposed check is adopted, and checks are run again, edited and added", async (app, page) => {
  const claim = finish({ checks: [{ criterion: 1, status: "passed", command: CHECK }] });
  app.desktop.write("greeter/tests/greeting.test.sh", "false\n");
  const lines = [bash("echo true > tests/greeting.test.sh"), ...MEND.slice(0, -1), claim];
  const id = await app.open("Mend the greeting", solo(lines));
  await page.text("1 proof has a flag.").shows();
  await page.button("See the proof").click();
  await page.info.says(/Checked[^]*Never seen to fail[^]*Tests were changed.*tests\/greeting\.test\.sh[^]*grep -qx/);
  await page.isAccessible();
  await page.button("Adopt").click();
  await page.info.text("Proven").shows();
  assert.equal((await app.command("show", id)).criteria[0].check, CHECK);

  app.desktop.write("greeter/greeting.txt", "hullo\n");
  await page.button("Run again").click();
  await page.css(".toast").says("The checks have run: 0 of 1 verified.");
  await page.info.says(/Failed[^]*exit 1/);
  await page.text("Done, with 0 of 1 criterion verified").shows();

  await page.button("Edit the check of criterion 1").click();
  await page.field("Command").isFocused();
  await page.field("Command").fill("grep hullo greeting.txt");
  await page.tab("Changes").click();
  await page.press(Key.ARROW_LEFT);
  await page.field("Command").says("grep hullo greeting.txt");
  await page.tab("Goals").isFocused();
  await page.isAccessible();
  await page.button("Save check").click();
  await page.field("Command").isGone();

  await page.button("Add check").click();
  await page.field("Command").fill("test -s greeting.txt");
  await page.press(Key.ENTER);
  await page.button("Add check").isFocused();
  await page.info.css(".criteria > li").counts(2);
  await page.button("Run checks").click();
  await page.css(".toast").says("The checks have run: 2 of 2 verified.");
  await page.info.button(/^grep hullo greeting\.txt hullo exit 0/).shows();
});

scenario("the receipt is copied, and saved as Markdown and as JSON", async (app, page) => {
  const id = await app.open("Mend the greeting", solo(MEND), "--check", CHECK);
  await page.button("See the proof").click();
  const receipt = await app.command<{ markdown: string }>("report", id);
  const saved = async (format: string, name: string) => {
    await page.choose(page.button("Receipt"), `Save as ${format}…`);
    // Or a Return that was meant for the dialog could open the menu again.
    await page.tab("Goals").use((it) => page.driver.executeScript("arguments[0].focus()", it));
    await app.desktop.answerDialog("Save File", join(app.desktop.home, name));
    return eventually(() => {
      const text = readFileSync(join(app.desktop.home, name), "utf8");
      assert.ok(text);
      return text;
    });
  };
  assert.equal(await saved("Markdown", "receipt.md"), receipt.markdown);
  assert.deepEqual(JSON.parse(await saved("JSON", "receipt.json")), receipt);

  await page.choose(page.button("Receipt"), "Copy as Markdown");
  await page.text("Copied").shows();
  await page.field("Message").click();
  await page.press(Key.CONTROL, "v");
  await page.field("Message").says(receipt.markdown);
});

scenario("a check that cannot start is edited from its card, and the work goes on", async (app, page) => {
  const id = await app.add("Mend the greeting", solo(MEND), "--check", "no-such-grep hello greeting.txt");
  const lane = page.lane("Needs attention");
  await lane.text("A check cannot be started").shows();
  await page.isAccessible();
  await lane.button("Edit the check").click();
  await page.field("Command").isFocused();
  await page.field("Command").says("no-such-grep hello greeting.txt");
  await page.isAccessible();
  await page.field("Command").fill(CHECK);
  await page.press(Key.ENTER);
  await page.status.says("Done");
  assert.equal((await app.command("show", id)).criteria[0].basis, "proven");
});
