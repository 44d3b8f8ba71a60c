import { assert, finish, Key, scenario, solo } from "../harness";
import { PROGRAMS } from "../harness/app";

scenario(
  "work settings reach the next item, and a refused one keeps what was typed",
  async (app, page) => {
    await page.openSettings("Work");
    await page.choose(page.button(/Actions at once/), "7");
    await page.role("switch", "Memory").click();
    await page.choose(page.button(/Access of new items/), "Full access");
    await app.holds("work", { max_concurrent_actions: 7, memory: false, access: "full" });

    await page.field("Requests, Default").fill("１,２００");
    await page.field("Tokens, Overnight").fill("30 000 000");
    await page.field("Daily token cap").fill("9000000");
    await page.field("Extra writable folders").fill("~/my cache");
    await page.field("Weight of cache reads").fill("7");
    await page.press(Key.ENTER);
    await page.role("alert").says(/from 0 to 1/);
    await page.isAccessible();
    await page.tab("General").click();
    await page.tab("Work").click();
    await page.field("Weight of cache reads").says("7");
    await page.field("Weight of cache reads").click();
    await page.press(Key.ESCAPE);
    await page.field("Weight of cache reads").says("");
    await page.role("alert").isGone();
    await app.holds("budget", { requests: 1200, daily_tokens: 9_000_000, overnight: { tokens: 30_000_000 } });
    await app.holds("commands.writable", ["~/my cache"]);
    assert.match(app.config(), /requests = 1200 # a note of mine/);

    await page.field("Daily token cap").fill("");
    await page.dialog.button("Close").click();
    await app.holds("budget.daily_tokens", undefined);
    const item = await app.command("show", await app.add("Later", {}, "--draft"));
    assert.deepEqual([item.budget.limits.requests, item.memory, item.access], [1200, false, "full"]);
  },
  { config: "[budget]\nrequests = 50 # a note of mine" },
);

scenario("a VP is added, assigned, renamed and removed, and a Run gets it with its model", async (app, page) => {
  await page.openSettings("VPs");
  await page.button("Add VP").click();
  await page.field("Name").isFocused();
  await page.type("Mason");
  await page.field("Persona").fill("Lay one brick at a time.");
  await page.button("Save").click();
  await page.role("alert").says(/at least one capability/);
  await page.button("Implement").click();
  await page.isAccessible();
  await page.button("Save").click();
  await page.button("Edit Mason").shows();

  await page.tab("Work").click();
  await page.button(/Implement, VP/).click();
  await page.role("option", "Tester").click();
  await app.holds("assignment.implement.vp", "Tester");
  await page.role("option", "Mason").click();
  await app.holds("assignment.implement.vp", ["Tester", "Mason"]);
  await page.isAccessible();
  await page.press(Key.ESCAPE);
  await page.role("combobox", "Implement, Model").fill("local/scripted-small");
  await page.press(Key.TAB);
  await page.choose(page.button(/Implement, Effort/), "High");
  await app.holds("assignment.implement", { vp: ["Tester", "Mason"], model: "local/scripted-small", effort: "high" });

  await page.tab("VPs").click();
  await page.button("Edit Mason").click();
  await page.field("Name").fill("石匠");
  await page.press(Key.ENTER);
  await app.holds("assignment.implement.vp", ["Tester", "石匠"]);
  const { actions } = await app.reaches(await app.add("Build a wall", solo([finish()])), "done");
  const { vp, model, effort } = actions[0].runs[0].assignment;
  assert.deepEqual([vp, model, effort], ["石匠", "local/scripted-small", "high"]);
  assert.ok(app.model.heard.some((body) => body.includes("Lay one brick at a time.")));

  await page.button("Remove 石匠").click();
  await page.role("alertdialog").button("Remove").click();
  await page.role("alertdialog").isGone();
  await page.button("Edit 石匠").isGone();
  await page.tab("Work").click();
  await page.button(/Implement, VP/).says("Tester, 石匠 (missing)");

  await page.tab("VPs").click();
  await page.button("Remove Reviewer").isGone();
  await page.button("Edit Reviewer").click();
  await page.field("Persona").fill("Be harsh.");
  await page.button("Save").click();
  await page.button("Remove Reviewer").shows();
});

scenario("a refused setting is reported when Settings is closed", async (_, page) => {
  await page.openSettings("Work");
  await page.field("Daily token cap").fill("plenty");
  await page.dialog.button("Close").click();
  await page.text(/^A setting was not saved/).shows();
});

scenario("Settings checks the Agent's health, and makes a backup that can be restored", async (app, page) => {
  const id = await app.add("Keep me", {}, "--draft");
  await page.openSettings("Data and health");
  await page.button("Check now").click();
  await page.text(/answers with its list of models/).shows();
  await page.text(/is sound\. Items: 1\./).shows();
  await page.role("combobox", "Folder").fill(app.project);
  await page.button("Back up now").click();
  await page.text(/^workcenter restore '.*workcenter-backup-/).shows();
  await page.isAccessible();
  const command = await page.evaluate<string>("document.querySelector('.note code').innerText");
  const elsewhere = `export WORKCENTER_HOME=~/restored PATH='${PROGRAMS}':$PATH`;
  assert.ok((await app.desktop.run("sh", "-c", `${elsewhere}; ${command} && workcenter list`)).includes(id));
});
