import { readdirSync, readFileSync } from "node:fs";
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
  await page.choose(page.button("More"), "Export as Markdown");
  await app.desktop.answerDialog("Save File", join(app.desktop.home, "talk.md"));
  await page.text("Saved").shows();
  assert.match(
    readFileSync(join(app.desktop.home, "talk.md"), "utf8"),
    /^# Our welcome looks odd\n[^]*I have drafted it/,
  );
});

scenario("an item from the composer keeps the Session's words after that is deleted", async (app, page) => {
  app.model.play(GOAL, solo(MEND));
  await page.go("#/session");
  await app.talk("Our welcome looks odd", [{ text: "A letter is missing." }]);
  await page.conversation.text("A letter is missing.").shows();
  await page.field("Message").fill(GOAL);
  await page.button("Create work item").click();
  await page.field("Goal").says(GOAL);
  await page.role("radio", "Schedule").click();
  await page.dialog.text("Time zone").shows();
  await page.role("radio", "Every day").isGone();
  await page.role("radio", "Start now").click();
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

scenario(
  "the Workbench follows a Session into its worktree, which is merged, or discarded by deleting",
  async (app, page) => {
    await page.go("#/session");
    await app.talk("Try it apart", [
      { text: "Shall I?" },
      call("EnterWorktree", {}),
      bash("echo trial > greeting.txt"),
      { text: "Tried." },
      call("EnterWorktree", {}),
      bash("echo second > greeting.txt"),
      { text: "Tried again." },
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
    await page.button("Merge").click();
    await editor.says("trial");
    await page.field("Message").fill("Once more");
    await page.press(Key.ENTER);
    await page.conversation.text("Tried again.").shows();
    await page.choose(page.button("More"), "Delete Session");
    await page.dialog.button("Discard and delete").click();
    await page.sidebar.text("Your Sessions are listed here.").shows();
    assert.equal(readFileSync(join(app.project, "greeting.txt"), "utf8"), "trial\n");
  },
);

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
  await page.button("Workbench").click();
  await page.text("greeting.txt").click();
  const editor = page.role("textbox", "greeting.txt");
  await editor.shows();
  await sidebar.link(/About tides/).click();
  await page.conversation.text("The lighthouse knows.").shows();
  await editor.isGone();
  await sidebar.link(/About bread/).click();
  await editor.says("helo");
  await page.button("Workbench").click();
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

scenario("a VP is copied, speaks and is deleted, and the Work Center entry can be hidden", async (app, page) => {
  const library = join(app.desktop.home, ".config/workcenter/vps");
  await page.go("#/session");
  await page.sidebar.button("VP library").click();
  await page.button("Duplicate Reviewer").click();
  await page.field("Name").says("Reviewer-2");
  await page.field("Name").fill("Critic");
  await page.field("Persona").fill("Trust nothing.");
  await page.button("Save").click();
  await page.button("Edit Critic").shows();
  assert.match(
    readFileSync(join(library, readdirSync(library)[0]), "utf8"),
    /name: "Critic"[^]*review[^]*Trust nothing/,
  );
  await page.dialog.button("Close").click();
  await app.talk("@critic is it sound?", { Critic: [{ text: "I doubt it." }] });
  await page.conversation.role("article", "Critic").text("I doubt it.").shows();
  assert.match(app.model.heard[0], /Trust nothing/);

  await page.sidebar.button("VP library").click();
  await page.button("Remove Critic").click();
  await page.role("alertdialog").button("Remove").click();
  await page.role("alertdialog").isGone();
  await page.button("Edit Critic").isGone();
  assert.deepEqual(readdirSync(library), []);
  await page.tab("General").click();
  await page.role("switch", "Work Center entry").click();
  await page.dialog.button("Close").click();
  await page.conversation.text("I doubt it.").shows();
  await page.button("Work Center").isGone();
  await page.press(Key.CONTROL, "0");
  await page.lane("In progress").shows();
  await page.press(Key.CONTROL, "t");
  await page.button(/^Send to/).click();
  await page.role("list", "VPs in this Session").says(/Critic\s+Deleted/);
});
