import { assert, finish, Key, scenario, solo } from "../harness";

scenario("theme and language change at once, and outlast the page", async (_, page) => {
  const ground = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  await page.button("Settings").click();
  for (const tab of ["MCP and web", "VPs", "Work", "Providers and models", "General"]) {
    await page.tab(tab).click();
    await page.isAccessible();
  }
  const light = await ground();
  await page.role("radio", "Dark").click();
  await page.role("radio", "简体中文").click();
  await page.role("heading", "设置").shows();
  await page.reload();
  await page.role("region", "需要处理").shows();
  assert.notEqual(await ground(), light);
  assert.equal(await page.evaluate("document.documentElement.lang"), "zh-CN");
});

scenario("a refused key is replaced from its card, and all that it blocked is resumed", async (app, page) => {
  app.model.key = "sk-the-right-one-4711";
  await app.add("Tidy up", solo([finish()], "Sweep"));
  await app.add("Lock up", solo([finish()], "Turn the key"));
  await page.text("The key was refused").counts(2);
  await page.button("Open settings").click();
  await page.choose(page.button("Key of local"), "Replace key");
  await page.field("API key").fill(app.model.key);
  await page.press(Key.ENTER);
  await page.text("The key is in the keychain.").shows();
  await page.button("Resume all").click();
  await page.text("2 items resumed.").shows();
  await page.dialog.button("Close").click();
  await page.lane("Closed").css(".card").counts(2);

  await page.openSettings("Providers and models");
  await page.choose(page.button("Key of local"), "Remove key");
  await page.text("The key is removed.").shows();
  assert.equal(await app.desktop.holdsKeyOf("local"), false);
});

scenario("a broken config.toml is named, and mending it needs no restart", async (app, page) => {
  app.configure('[budget]\nrequests = "many"');
  await page.button("Refresh").click();
  await page.role("alert").says(/config\.toml[^]*requests/);

  app.configure("[budget]\nrequests = 777");
  app.desktop.write(".config/workcenter/vps/a.md", "---\nname: Auditor\ncapabilities: [review]\n---\nTrust nothing.");
  await page.openSettings("Work");
  await page.field("Requests, Default").says("777");
  await page.tab("VPs").click();
  await page.button("Edit Auditor").click();
  await page.field("Persona").says("Trust nothing.");
  await page.role("alert").isGone();
});

scenario("models are chosen and priced, and a second provider comes and goes", async (app, page) => {
  await page.openSettings("Providers and models");
  assert.deepEqual(app.model.paths, []);
  await page.choose(page.css(".setting:has([aria-label='Fast model'])").role("button"), "local/scripted-small");
  await app.holds("models.fast", "local/scripted-small");

  const fallback = page.role("combobox", "Fallback model");
  await fallback.fill("spare/scripted-small");
  await page.press(Key.ENTER);
  await page.role("alert").says(/no provider called spare/);
  await app.holds("models.fallback", undefined);

  await page.button("Add provider").click();
  await page.role("radio", "Other").click();
  await page.field("Name").fill("spare");
  await page.field("Address").fill(app.model.url);
  await page.field("API key").fill("sk-spare-0123456789");
  await page.role("combobox", "Model").fill("scripted-small");
  await page.isAccessible();
  await page.button("Save").click();
  await fallback.says("spare/scripted-small");
  await fallback.click();
  await page.press(Key.ENTER);
  await app.holds("models", {
    primary: "local/scripted-large",
    fast: "local/scripted-small",
    fallback: "spare/scripted-small",
  });
  assert.ok(await app.desktop.holdsKeyOf("spare"));

  await page.button("Edit local/scripted-large").click();
  await page.field("Input tokens").fill("3");
  await page.button("Save").click();
  await page.role("alert").says(/both input and output/);
  await page.isAccessible();
  await page.field("Output tokens").fill("15.5");
  await page.button("Save").click();
  await page.text(/\$3\.00 in, \$15\.50 out/).shows();

  await page.button("Remove spare").click();
  await page.isAccessible();
  await page.role("alertdialog").button("Remove").click();
  await page.role("alertdialog").isGone();
  await fallback.says("");
  assert.doesNotMatch(app.config(), /spare/);
  assert.equal(await app.desktop.holdsKeyOf("spare"), false);
});
