import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before } from "node:test";
import { assert, bash, CHECK, complete, finish, gate, MEND, scenario, solo, type App, type Page } from "../harness";
import { Gitea } from "../harness/gitea";

const gitea = new Gitea();
before(() => gitea.start());
after(() => gitea.close());

const GOAL = "Make the greeting say hello";

async function describe(app: App, page: Page, target: string): Promise<void> {
  await page.sidebar.button("New work item").click();
  await page.field("Goal").fill(GOAL);
  await page.role("combobox", "Folder").fill(app.project);
  await page.field("Check 1").fill(CHECK);
  await page.choose(page.dialog.button(/Delivery/), target);
}

scenario("a forge is set up, a red job is mended, and an approval in the window merges", async (app, page) => {
  const hosted = await gitea.host(app, app.project, "greeter");
  const mending = gate();
  const lines = [{ ...bash("echo tidy > lint.txt"), until: mending.opened }, finish()];
  const coordinator = [complete(), app.model.plan([{ objective: "Add what the job asks for", lines }]), complete()];
  app.model.play(GOAL, { ...solo(MEND), coordinator });

  await describe(app, page, "Merge an approved pull request");
  await page.dialog.button("Open settings").click();
  await page.button("Add forge").click();
  await page.field("Name").fill("tea");
  await page.role("radio", "Gitea or Forgejo").click();
  await page.field("Address").fill(gitea.url);
  await page.field("Token").fill(gitea.tokens.author);
  await page.button("Save").click();
  await page.button("Edit tea").shows();
  assert.ok(await app.desktop.holdsKeyOf("tea"));
  assert.ok(!app.config().includes(gitea.tokens.author));
  await page.isAccessible();
  await page.dialog.button("Close").click();
  await page.text("Goes to author/greeter on tea, into main.").shows();
  await page.button("Create and start").click();

  const panel = page.role("region", "Pull request");
  await panel.text("Waiting for CI").shows();
  const first = await hosted.head();
  await hosted.report(first, "build", "failure", "lint.txt is missing");
  await panel.says(/Being mended\s+build Failed · lint\.txt is missing/);
  mending.open();

  const second = await hosted.head(first);
  await hosted.review("This reads well", "greeting.txt", 1, "A friendly word");
  await hosted.report(second, "build", "success", "All clean");
  await page.button("Approve…").shows();
  await panel.says(/build Passed[^]*reviewer\s+commented\s+This reads well\s+greeting\.txt:1\s+A friendly word/);
  await page.isAccessible();
  assert.equal((await hosted.pull()).merged, false);

  await page.button("Approve…").click();
  await page.dialog.text(second.slice(0, 7)).shows();
  await page.button("Approve and merge").click();
  await page.status.says("Done");
  await panel.text("Merged").shows();
  assert.deepEqual([await hosted.file("greeting.txt"), await hosted.file("lint.txt")], ["hello\n", "tidy\n"]);
  assert.equal(readFileSync(join(app.project, "greeting.txt"), "utf8"), "helo\n");
});

scenario("a token that the forge does not accept is told before creating, and creates nothing", async (app, page) => {
  await gitea.host(app, app.project, "refused");
  app.configure(`[forges.tea]\nkind = "gitea"\nbase_url = "${gitea.url}"\ntoken_command = "echo expired"`);
  await describe(app, page, "Open a pull request");
  await page.dialog.text(/does not accept the token/).shows();
  await page.isAccessible();
  await page.button("Create and start").click();
  await page.dialog.css(".sheet-foot").says(/does not accept the token/);
  await page.field("Goal").says(GOAL);
  assert.deepEqual(await app.command("list"), []);
  assert.deepEqual(app.model.heard, []);
});
