import { assert, finish, Key, scenario, solo } from "../harness";

scenario("theme and language change at once, and outlast the page", async (_, page) => {
  const ground = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  await page.button("Settings").click();
  for (const tab of ["VPs", "Work", "Providers", "General"]) {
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

  await page.button("Settings").click();
  await page.tab("Providers").click();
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
  await page.button("Settings").click();
  await page.tab("Work").click();
  await page.role("row", /^Requests 777/).shows();
  await page.tab("VPs").click();
  await page.button(/^Auditor Review/).click();
  await page.text("Trust nothing.").shows();
  await page.role("alert").isGone();
});
