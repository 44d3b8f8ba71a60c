import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { AgentStatus } from "../../ui/src/api/generated";
import { assert, bash, call, CHECK, eventually, Key, MEND, scenario, solo } from "../harness";
import { Frame } from "../harness/services";

const GOAL = "Mend the greeting";

scenario("a chat becomes a done item, once its draft is confirmed, and leads back", async (app, page) => {
  app.model.play(GOAL, solo(MEND));
  const criteria = [{ text: "It says hello", check: "touch proposed" }];
  await page.sidebar.link("Start a Session").click();
  const session = await app.talk("Our welcome looks odd", [
    call("CreateWorkItem", { goal: GOAL, title: "Spelling", criteria }),
    { text: "I have drafted it." },
  ]);
  await page.conversation.text("I have drafted it.").shows();
  await page.field("Message").fill("Half a thought");
  await page.button("Workbench").click();
  await page.text("greeting.txt").click();
  await page.role("textbox", "greeting.txt").says("helo");
  await page.isAccessible();

  await page.button("Review and confirm").click();
  await page.field("Check 1").says("touch proposed");
  await page.isAccessible();
  await page.field("Check 1").fill(CHECK);
  await page.button("Confirm and start").click();
  await page.status.says("Done");
  const item = await app.shown();
  assert.deepEqual(
    item.criteria.map(({ text, check, basis }) => [text, check, basis]),
    [["It says hello", CHECK, "proven"]],
  );
  assert.equal(item.origin?.session, session);
  assert.throws(() => readFileSync(join(app.project, "proposed")), /ENOENT/, "The proposed command never ran.");
  await page.info.link("Our welcome looks odd").shows();

  await page.sidebar.link("Return to Session").click();
  await page.role("group", "Work item").text("Done").shows();
  await page.field("Message").says("Half a thought");
  await page.role("textbox", "greeting.txt").says("hello");
});

scenario("an item from the composer keeps the Session's words after that is deleted", async (app, page) => {
  app.model.play(GOAL, solo(MEND));
  await page.go("#/session");
  await app.talk("Our welcome looks odd", [{ text: "A letter is missing." }]);
  await page.conversation.text("A letter is missing.").shows();
  await page.field("Message").fill(GOAL);
  await page.button("Create work item").click();
  await page.field("Goal").says(GOAL);
  await page.field("Check 1").fill(CHECK);
  await page.button("Create and start").click();
  await page.role("group", "Work item").text("Done").shows();
  await page.field("Message").says("");

  await page.choose(page.button("More"), "Delete Session");
  await page.dialog.button("Delete Session").click();
  await page.sidebar.text("Your Sessions are listed here.").shows();
  await page.button("Work Center").click();
  await page.lane("Closed").link(GOAL).click();
  await page.info.text("(deleted)").shows();
  await page.info.button(/given of the conversation/).click();
  await page.info.text(/A letter is missing/).shows();
});

scenario("the Workbench follows a Session into its worktree, which deleting discards", async (app, page) => {
  await page.go("#/session");
  await app.talk("Try it apart", [
    { text: "Shall I?" },
    call("EnterWorktree", {}),
    bash("echo trial > greeting.txt"),
    { text: "Tried." },
  ]);
  await page.conversation.text("Shall I?").shows();
  await page.press(Key.CONTROL, "e");
  await page.text("greeting.txt").click();
  const editor = page.role("textbox", "greeting.txt");
  await editor.says("helo");
  await page.field("Message").fill("Yes");
  await page.press(Key.ENTER);
  await editor.says("trial");
  await page.choose(page.button(/Where to work/), "The Session's folder");
  await editor.says("helo");
  await page.choose(page.button("More"), "Delete Session");
  await page.dialog.button("Discard and delete").click();
  await page.sidebar.text("Your Sessions are listed here.").shows();
  assert.equal(readFileSync(join(app.project, "greeting.txt"), "utf8"), "helo\n");
});

scenario("Sessions are grouped, found, pinned and archived, and the window opens where it was", async (app, page) => {
  const { sidebar } = page;
  await page.go("#/session");
  await sidebar.button("New Project").click();
  await page.field("Name").fill("Harbour");
  await page.field("Shared instruction").fill("Speak like a sailor.");
  await page.isAccessible();
  await page.button("Create Project").click();
  await sidebar.button("New Session in Harbour").click();
  await app.talk("About tides", [{ text: "The lighthouse knows." }]);
  await page.conversation.text("The lighthouse knows.").shows();
  assert.match(app.model.heard[0], /Speak like a sailor/);
  await sidebar
    .role("list", "Harbour")
    .link(/About tides/)
    .shows();

  await page.press(Key.CONTROL, "n");
  const kept = await app.talk("About bread", [{ text: "Knead it." }]);
  await page.conversation.text("Knead it.").shows();
  await page.choose(sidebar.button("More for About bread"), "Rename");
  await page.field("Session title").isFocused();
  await page.type(`Sourdough${Key.ENTER}`);
  await page.choose(page.button("More"), "Pin");
  await sidebar
    .role("list", "Pinned")
    .link(/Sourdough/)
    .shows();
  await page.choose(sidebar.button("More for About tides"), "Archive");
  await sidebar.link(/About tides/).isGone();

  await page.press(Key.CONTROL, "f");
  await page.role("searchbox").isFocused();
  await page.type("LIGHTHOUSE");
  await sidebar
    .role("list", "Search results")
    .link(/The lighthouse knows/)
    .click();
  await page.inSight(page.conversation.text("The lighthouse knows."));
  await page.isAccessible();
  await page.button("Clear search").click();
  await page.choose(page.button("More"), "Unarchive");
  await page.choose(sidebar.button("More for Harbour"), "Delete Project");
  await page.dialog.button("Delete Project").click();
  await sidebar
    .role("list", "Recent")
    .link(/About tides/)
    .shows();

  await page.resize(420);
  await page.button("Open navigation").click();
  await page.dialog.link(/Sourdough/).click();
  await page.role("heading", "Sourdough").shows();
  await page.fits();
  const { pid } = await app.command<AgentStatus>("status");
  await new Frame(app.desktop).close();
  await eventually(() => assert.throws(() => process.kill(pid, 0)));
  await app.closeWindow();
  const again = await app.openWindow();
  await again.conversation.text("Knead it.").shows();
  assert.equal(await again.evaluate("location.hash"), `#/session/${kept}`);
});
