import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ask, askHuman, assert, call, finish, Key, reply, scenario, solo } from "../harness";

scenario("Reply to this Action selects and focuses, and only Enter sends", async (app, page) => {
  const id = await app.open("Start the server", solo([ask("Which port?"), finish()]));
  const box = page.field("Message");
  await page.pane.button(/Correct the spelling/).click();
  await page.pane.text("Which port?").shows();
  await box.has("placeholder", "Write to Action 1…");
  await page.choose(page.button(/Send to/), "Coordinator");
  await box.has("placeholder", "Ask, guide, or change the goal…");
  await page.isAccessible();

  await page.pane.button("Reply to this Action").click();
  await box.isFocused();
  await page.button(/Send to/).says(/^Action 1/);
  await page.type("端口");
  // The Enter that confirms an input method's choice, as WebKit reports it.
  await page.evaluate(
    `document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", keyCode: 229, bubbles: true }))`,
  );
  await page.press(Key.SHIFT, Key.ENTER);
  await page.type("8080");
  await box.says("端口\n8080");
  await app.reaches(id, "waiting");

  await page.press(Key.ENTER);
  await page.status.says("Done");
  await box.says("");
  assert.ok(app.model.heard.some((body) => body.includes("端口\\n8080")));
});

scenario("a draft for an Action that has ended is kept, and goes nowhere else by itself", async (app, page) => {
  const script = { ...solo([ask("Which port?")]), coordinator: [askHuman("What now?")] };
  const id = await app.open("Start the server", script);
  await page.button("Reply to this Action").click();
  await page.field("Message").fill("8080");
  await app.command("close", id, "--action", "1");
  await page.text("Action 1 has ended. Choose another recipient.").shows();
  await page.button("Send").has("disabled", "true");
  await page.choose(page.button(/Send to/), "Coordinator");
  await page.button("Send").click();
  await page.conversation.css(".from-user").text("8080").counts(1);
});

scenario("messages are quoted, edited as new, copied and exported", async (app, page) => {
  const id = await app.open("Choose a store", { coordinator: [askHuman("Postgres or SQLite?"), reply("Noted.")] });
  const box = page.field("Message");
  await page.conversation.button("Quote").click();
  await box.isFocused();
  await page.type("SQLite");
  await box.says("> Postgres or SQLite?\n\nSQLite");
  await page.press(Key.ENTER);
  await page.conversation.text("Noted.").shows();

  await page.button("Edit as new").click();
  await box.says("> Postgres or SQLite?\n\nSQLite");
  await box.fill("");
  await page.conversation.button("Copy").click();
  await page.text("Copied").shows();
  await box.click();
  await page.press(Key.CONTROL, "v");
  await box.says("Postgres or SQLite?");

  await app.command("cancel", id);
  await page.button(/Quote|Edit as new/).isGone();
  await page.conversation.button("Export").shows();
  await page.choose(page.button("More"), "Export conversation");
  await app.desktop.answerDialog("Save File", join(app.project, "talk.md"));
  await page.text("Saved").shows();
  assert.match(
    readFileSync(join(app.project, "talk.md"), "utf8"),
    /^# Choose a store\n[^]*## You[^]*SQLite[^]*Noted\./,
  );
});

scenario("a refinement shows before and after, keeps the requirement, and is undone", async (app, page) => {
  const refine = call("RefineContract", { message: "The goal is narrower now.", goal: "Translate into French only" });
  const id = await app.open("Translate the greeting", {
    coordinator: [askHuman("Into what?"), refine, reply("Good.")],
  });
  await page.conversation.text("Into what?").shows();
  app.model.play("Translate into French only", { coordinator: [reply("Good.")] });
  await page.field("Message").fill("French");
  await page.press(Key.ENTER);
  await page.role("group", "After").says(/Translate into French only/);
  await page.info.says(/^Translate the greeting\s+Goal as refined\s+Translate into French only/);
  await page.conversation.text("Good.").shows();
  await page.isAccessible();
  await page.button("Undo refinement").click();
  await page.info.text("Goal as refined").isGone();
  assert.equal((await app.command("show", id)).goal, "Translate the greeting");
});
