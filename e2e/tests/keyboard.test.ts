import { askHuman, assert, CHECK, Key, MEND, scenario, solo } from "../harness";

scenario("the palette finds items and runs commands", async (app, page) => {
  await app.add("Mend the greeting", solo(MEND), "--check", CHECK, "--draft");
  await app.add("Something else", {}, "--draft");
  const pick = async (typed: string, name: string): Promise<void> => {
    await page.press(Key.CONTROL, "k");
    await page.dialog.role("combobox").fill(typed);
    await page.css("[role=option][data-focused]").says(new RegExp(`^${name}`));
    await page.press(Key.ENTER);
    await page.dialog.isGone();
  };
  await pick("greeting", "Mend the greeting");
  await page.status.says("Draft");
  await pick("start", "Start");
  await page.status.says("Done");
  await pick("write", "Write a message");
  await page.field("Message").isFocused();

  await page.sidebar.button("Find or do").click();
  await page.role("option", /Something else/).shows();
  await page.isAccessible();
  await page.press(Key.ESCAPE);
  await page.dialog.isGone();
});

scenario("an item is made and read with the keyboard alone", async (app, page) => {
  app.model.play("Mend the greeting", solo(MEND));
  await page.press(Key.CONTROL, "n");
  await page.field("Goal").isFocused();
  await page.type("Mend the greeting");
  await page.press(Key.CONTROL, ",");
  for (const [tabs, text] of [
    [2, app.project],
    [2, CHECK],
  ] as const) {
    for (let n = 0; n < tabs; n++) await page.press(Key.TAB);
    await page.type(text);
  }
  await page.press(Key.CONTROL, Key.ENTER);
  await page.status.says("Done");
  assert.equal((await app.shown()).criteria[0].basis, "proven");

  await page.press(Key.CONTROL, "4");
  await page.info.text("Proven").shows();
  await page.press(Key.CONTROL, ".");
  await page.pane.isGone();
  await page.press(Key.CONTROL, "b");
  await page.button("Expand sidebar").shows();
  await page.press(Key.CONTROL, "f");
  await page.role("searchbox").isFocused();
  await page.press(Key.CONTROL, ",");
  await page.role("heading", "Settings").shows();
});

scenario("arrow keys walk the board, and the palette leads to a page of Settings", async (app, page) => {
  await app.add("Older draft", {}, "--draft");
  await app.add("Newer draft", {}, "--draft");
  await app.reaches(await app.add("A question", { coordinator: [askHuman("Which?")] }), "waiting");
  await page.sidebar.role("img", "1 needs attention").shows();
  await page.css(".card").counts(3);
  await page.press(Key.CONTROL, "f");
  await page.role("searchbox").isFocused();
  for (const [key, title] of [
    [Key.ARROW_DOWN, "Newer draft"],
    [Key.ARROW_DOWN, "Older draft"],
    [Key.ARROW_RIGHT, "A question"],
    [Key.ARROW_LEFT, "Newer draft"],
  ]) {
    await page.press(key);
    await page.css(".card").link(title).isFocused();
  }
  await page.press(Key.ENTER);
  await page.role("heading", "Newer draft").isFocused();
  await page.press(Key.CONTROL, "0");
  await page.css(".card").link("Newer draft").isFocused();

  await page.press(Key.CONTROL, "k");
  await page.dialog.role("combobox").fill("mcp");
  await page.css("[role=option][data-focused]").says("Settings: MCP and web");
  await page.press(Key.ENTER);
  await page.button("Add server").shows();
});
