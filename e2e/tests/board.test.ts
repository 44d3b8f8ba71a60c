import { askHuman, assert, CHECK, eventually, finish, forever, Key, MEND, scenario, solo } from "../harness";

scenario("cards move by themselves, say what goes on, and offer their way out", async (app, page) => {
  await page.lane("Needs attention").text("Nothing is waiting for you.").shows();
  await page.isAccessible();

  await app.add("Mend the greeting", solo(MEND), "--check", CHECK);
  await page
    .lane("Closed")
    .css(".card")
    .says(/Mend the greeting\s+Done\s+1 of 1 verified/);
  const running = await app.add("Rewrite the parser", solo([forever()], "Port the lexer"));
  await page
    .lane("In progress")
    .css(".card")
    .says(/Rewrite the parser\s+Port the lexer\s+Running/);
  await app.add("选择数据库", { coordinator: [askHuman("Postgres or SQLite?")] });
  await page
    .lane("Needs attention")
    .css(".card")
    .says(/The Coordinator has a question\s+Postgres or SQLite\?/);
  await page.isAccessible();

  await app.command("stop", running);
  await page.lane("Needs attention").role("heading").says(/2$/);
  await page.button("Resume").click();
  await page.lane("In progress").link("Rewrite the parser").shows();

  await page.role("searchbox").fill("数据");
  await page.css(".card").counts(1);
  await page.lane("Closed").text("Nothing here matches.").shows();
  await page.button("Clear search").click();
  await page.css(".card").counts(3);

  await page.resize(420);
  await page.tab(/Needs attention/).click();
  await page.fits();
  await page.isAccessible();
  await page.button("Reply to Coordinator").click();
  await page.field("Message").isFocused();
});

scenario("a long lane is paged, and only the cards in sight are in the page", async (app, page) => {
  for (let n = 1; n <= 45; n++) await app.add(`Chore ${n}`, solo([finish()]), "--draft");
  const lane = page.lane("In progress");
  await lane.role("heading").says(/45$/);
  await lane.link("Chore 45").shows();
  const toEnd = () => page.evaluate(`document.querySelector(".cards").scrollTop = 1e6`);
  await toEnd();
  // Cards that are still being measured would move the button between press and release.
  await lane.link("Chore 16").shows();
  await toEnd();
  await page.inSight(lane.link("Chore 16"));
  await lane.button("Show more").click();
  await eventually(async () => {
    await toEnd();
    assert.equal((await lane.link("Chore 1").all()).length, 1);
  });
  await lane.link("Chore 45").isGone();
  await lane.button("Show more").isGone();

  await lane.link("Chore 2").click();
  await page.role("heading", "Chore 2").shows();
  await app.command("cancel", (await app.shown()).id);
  await page.press(Key.CONTROL, "0");
  await lane.role("heading").says(/44$/);
  await page.inSight(lane.link("Chore 1"));
  await lane.link("Chore 2").isGone();
});

scenario("filters narrow the board and not the sidebar, and hold the search when narrow", async (app, page) => {
  const shop = ["--dir", app.folder("shop")];
  await app.add("Paint the shop", {}, "--draft", ...shop);
  await app.add("Paint the hall", {}, "--draft");
  await app.add("Stock the shop", solo([forever()]), ...shop);
  await page.button("Filter").click();
  await page.button(/Folder/).click();
  await page.role("option", "shop").click();
  await page.role("option").isGone();
  await page.button(/Status/).click();
  await page.role("option", "Draft").click();
  await page.role("option").isGone();
  await page.isAccessible();
  await page.press(Key.ESCAPE);
  await page.css(".card").says(/^Paint the shop/);
  await page.lane("In progress").role("heading").says(/\s1$/);
  await page.sidebar.link(/Stock the shop/).shows();
  await page.button("Remove shop").click();
  await page.css(".card").counts(2);
  await page.button("Clear all").click();
  await page.css(".card").counts(3);

  await page.resize(420);
  await page.role("searchbox").isGone();
  await page.press(Key.CONTROL, "f");
  await page.role("searchbox").isFocused();
  await page.type("hall");
  await page.press(Key.ENTER);
  await page.dialog.isGone();
  await page.css(".card").counts(1);
  await page.fits();
  await page.isAccessible();
  await page.button("Remove hall").click();
  await page.css(".card").counts(3);
});
