import {
  addSchedule,
  askHuman,
  assert,
  CHECK,
  clockOf,
  eventually,
  finish,
  inSeconds,
  Key,
  MEND,
  notSoon,
  runNow,
  scenario,
  showSchedule,
  solo,
  type App,
  type Page,
} from "../harness";

async function shownSchedule(app: App, page: Page) {
  await page.role("region", "History").shows();
  return showSchedule(app, (await page.evaluate<string>("location.hash")).replace("#/schedule/", ""));
}

scenario(
  "a plan is previewed by the Agent, refused in place, kept as a draft, created and edited",
  async (app, page) => {
    const [runs, refusal] = [page.dialog.css(".runs"), page.dialog.css(".plan-preview [role=status]")];
    await page.go("#/new");
    await page.field("Goal").fill("Update the dependencies");
    await page.role("combobox", "Folder").fill(app.project);
    await page.role("radio", "Schedule").click();
    await page.role("radio", "Every week").click();
    await page.button("Thu").click();
    await page.field("Time (24-hour)").fill("25:00");
    await refusal.says(/"25:00" is not a time of day/);
    await page.field("Time (24-hour)").fill("9:00");
    await page.role("combobox", "Time zone").fill("Shangai");
    await page.press(Key.TAB);
    await refusal.says(/Did you mean Asia\/Shanghai/);
    await page.role("combobox", "Time zone").fill("shangh");
    await page.role("option", "Asia/Shanghai").click();
    await runs.says(/^((Mon|Thu), .*, 09:00\s+01:00 your time\s*){5}$/);
    await page.choose(page.button(/Ends/), "After a number of items");
    await page.field("Items").fill("1,001");
    await refusal.says(/1 to 1,000 items/);
    await page.field("Items").fill("3");
    await runs.css("li").counts(3);
    await page.field("Only if").fill("test -f ready");
    await page.isAccessible();

    await page.reload();
    await page.sidebar.button("New work item").click();
    await runs.css("li").counts(3);
    await page.button("Create schedule").click();
    await page.role("heading", "Every Monday and Thursday at 09:00").shows();
    const made = await shownSchedule(app, page);
    assert.deepEqual(
      [made.plan.weekdays, made.plan.zone, made.plan.count, made.onlyIf, made.item.unattended],
      [["Mon", "Thu"], "Asia/Shanghai", 3, "test -f ready", true],
    );

    // Clocks in New York go forward on the second Sunday of March.
    const march = `${new Date().getFullYear() + 1}-03-08`;
    await app.command("schedule", "edit", made.id, "--from", march);
    await page.role("region", "Schedule").says(/Next run\s+\w+, Mar/);
    await page.button("Edit").click();
    await page.button("Mon").click();
    await page.button("Thu").click();
    await page.button("Sun").click();
    await page.field("Time (24-hour)").fill("2:30");
    await page.role("combobox", "Time zone").fill("new york");
    await page.press(Key.TAB);
    await runs.says(/^Sun, Mar \d+, \d+ is skipped: the clocks jump over 02:30\s+Sun, Mar/);
    await page.field("Check 1").fill("npm test");
    await page.button("Save").click();
    await page.role("heading", "Every Sunday at 02:30").shows();
    await page.role("region", "The work").says(/npm test/);
    const { plan, onlyIf } = await showSchedule(app, made.id);
    assert.deepEqual([plan.zone, plan.from, onlyIf], ["America/New_York", march, "test -f ready"]);
  },
);

scenario("a schedule is rehearsed, paused, fires, links both ways, and ends", async (app, page) => {
  const [goal, history] = ["Mend the greeting", page.role("region", "History")];
  app.model.play(goal, solo(MEND));
  const condition = "test -f ready || { echo Nothing is ready; exit 3; }";
  const id = await addSchedule(app, goal, ...notSoon(), "--count", "1", "--check", CHECK, "--only-if", condition);
  await page.lane("In progress").says(/Schedule[^]*Every day at [^]*Next:/);
  await page.lane("In progress").link(goal).click();
  await page.button("Run now").click();
  await page.css(".toast").says(/No item was created/);
  await history.button(/exit 3/).click();
  await history.css(".output").says(/\nNothing is ready/);
  assert.deepEqual(app.model.heard, []);
  await page.button("Pause").click();
  await page.status.says("Paused");
  await page.button("Resume").click();
  await page.status.says("Active");

  app.desktop.write("greeter/ready", "");
  await app.command("schedule", "edit", id, "--at", clockOf(inSeconds(4)));
  await history.says(/Done\s+1 of 1 verified/);
  await page.status.says("Finished");
  await page.role("region", "Schedule").says(/1 of 1 item from its plan\s+Latest item\s+Done/);
  await page.isAccessible();
  await history.role("link").click();
  await page.info.link(/^Every day at/).click();

  await page.button("Schedule again").click();
  await page.button("Create schedule").click();
  await page.status.says("Active");
  const again = await shownSchedule(app, page);
  assert.notEqual(again.id, id);
  assert.deepEqual([again.item, again.onlyIf], [(await showSchedule(app, id)).item, condition]);
  await page.choose(page.button("More"), "Cancel schedule");
  await page.dialog.button("Cancel schedule").click();
  await page.status.says("Cancelled");
  await page.choose(page.button("More"), "Delete schedule");
  await page.dialog.button("Delete schedule").click();
  await page.lane("Closed").css(".card").counts(2);
  await assert.rejects(showSchedule(app, again.id));
});

scenario("an item's one time is set, paused, passed and set anew, and a schedule pauses itself", async (app, page) => {
  const note = page.css(".notices");
  const id = await app.open("Mend it later", solo([finish()]), "--draft");
  await page.button("Schedule…").click();
  await page.button("Set the time").click();
  await note.says(/^Starts by itself\s+.*, 09:00 UTC/);
  await note.button("Pause").click();
  await note.button("Resume").click();
  await note.button("Start now").shows();

  await app.command("reschedule", id, "--at", inSeconds(5));
  await app.command("stop", id);
  await note.says(/^Its time passed while it was paused/);
  await note.button("Resume").isGone();
  await note.button("New time…").click();
  await page.role("combobox", "Time zone").fill("berlin");
  await page.press(Key.TAB);
  await page.field("Time (24-hour)").fill("17:30");
  await page.isAccessible();
  await page.button("Set the time").click();
  await note.says(/^Starts by itself\s+.*, 17:30 Europe\/Berlin · 1[56]:30 your time/);
  await note.button("Start now").click();
  await page.status.says("Done");

  app.model.play("Tidy up", { coordinator: [askHuman("Which files?")] });
  const troubled = await addSchedule(app, "Tidy up", ...notSoon());
  for (let turn = 0; turn < 3; turn++) {
    const item = await runNow(app, troubled);
    await app.reaches(item, "waiting");
    await app.command("cancel", item);
  }
  await page.go("#/");
  await page.lane("Needs attention").says(/Tidy up[^]*Paused itself/);
  await page.lane("Needs attention").button("Resume").click();
  await page.lane("In progress").link("Tidy up").shows();
  await eventually(async () => assert.equal((await showSchedule(app, troubled)).status, "active"));
});
