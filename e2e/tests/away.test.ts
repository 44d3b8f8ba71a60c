import {
  addSchedule,
  ask,
  assert,
  CHECK,
  clockOf,
  eventually,
  finish,
  forever,
  inSeconds,
  Key,
  MEND,
  notSoon,
  scenario,
  showSchedule,
  solo,
} from "../harness";

scenario("what finished, is blocked and was skipped is summed up, and marked as read", async (app, page) => {
  const assumption = "The greeting stays in English.";
  const lines = [...MEND.slice(0, -1), finish({ files: ["greeting.txt"], assumptions: [assumption] })];
  const done = await app.add("Mend the greeting", solo(lines), "--check", CHECK, "--unattended");
  const asking = await app.add("Rename it", solo([ask("To what?")], "Find a name"), "--dir", app.folder("other"));
  await addSchedule(app, "Answer the mail", "--every", "day", "--at", clockOf(inSeconds(4)), "--only-if", "exit 1");
  await page.sidebar.role("img", "2 unread").shows();
  await page.lane("Closed").role("img", "Unread").shows();

  await page.sidebar.link(/^While you were away/).click();
  const finished = page.role("region", "Finished");
  await finished.says(/1 of 1 verified\s+Proven\s+1 file\s+\+1\s+−1\s+\d requests · .* tokens/);
  await finished.text(assumption).shows();
  await page.role("region", "Waiting for you").says(/Rename it[^]*To what\?/);
  await page.role("region", "Skipped").says(/Answer the mail[^]*did not pass[^]*exit 1/);
  await page.isAccessible();

  await finished.link("Mend the greeting").click();
  await page.info.text(assumption).shows();
  await page.sidebar.role("img", "1 unread").shows();
  assert.deepEqual(
    [(await app.command("show", done)).unread, (await app.command("show", asking)).unread],
    [false, true],
  );

  await page.go("#/away");
  await finished.shows();
  await page.button("Mark all as read").click();
  await page.role("img", /unread/i).isGone();
  await finished.isGone();
  await page.link("Rename it").shows();
  await page.choose(page.button(/Since when/), "Last 24 hours");
  await finished.link("Mend the greeting").shows();
});

scenario("Pause all holds work and schedules until Resume all", async (app, page) => {
  const running = await app.add("Take all night", solo([forever()]));
  const schedule = await addSchedule(app, "Tidy up", ...notSoon());
  await app.reaches(running, "running");
  await page.link("Tidy up").shows();
  await page.press(Key.CONTROL, "k");
  await page.role("option", "Pause all").click();
  await page.text("Paused 1 item and 1 schedule.").shows();
  await page.lane("In progress").says(/Tidy up[^]*Paused/);
  await page.lane("Needs attention").text("You stopped this item").shows();

  await page.reload();
  await page.button("Resume all").click();
  await page.button("Resume all").isGone();
  await app.reaches(running, "running");
  await eventually(async () => assert.equal((await showSchedule(app, schedule)).status, "active"));
});
