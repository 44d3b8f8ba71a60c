import { askHuman, assert, bash, eventually, finish, scenario, solo } from "../harness";

const HTML = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>';

scenario("HTML stays text, no image is fetched, and links open in the system's browser", async (app, page) => {
  const file = app.desktop.write("<img src=x onerror=ran=1>.txt", HTML);
  const message = `${HTML}\n\n![chart](${app.model.url}/chart.png) [docs](${app.model.url}/docs) [trap](javascript:ran=1)`;
  const script = { message, ...solo([bash(`cat '${file.replace(/.*\//, "")}' || echo '${HTML}'`), finish()]) };
  await app.open(`Show ${HTML}`, script, "--attach", file);
  await page.status.says("Done");
  await page.info.text(`Show ${HTML}`).shows();
  await page.info.text("<img src=x onerror=ran=1>.txt").shows();
  await page.conversation.says(/<script>window\.ran=1<\/script>[^]*Image, not loaded: chart/);
  await page.pane.button(/Correct the spelling/).click();
  await page.pane.button(/^Bash/).click();
  await page.pane.css(".record").says(/Result[^]*<script>window\.ran=1<\/script>/);

  await page.link("trap").isGone();
  await page.link("docs").click();
  await eventually(() => assert.deepEqual(app.desktop.opened(), [`${app.model.url}/docs`]));
  assert.deepEqual(
    await page.evaluate(`["ran" in window, document.querySelectorAll("main img, main script").length]`),
    [false, 0],
  );
  assert.deepEqual([...new Set(app.model.paths)], ["/v1/chat/completions"]);
});

scenario("a huge title, a 10 MB result and right-to-left text leave the layout whole", async (app, page) => {
  const arabic = "أصلح الاختبار الفاشل في المشروع ثم اكتب ملخصًا.";
  await app.add(arabic, { coordinator: [askHuman(`\u202e${arabic} ${"W".repeat(600)}`)] });
  const flood = solo([bash("head -c 10000000 /dev/zero | tr '\\0' x"), finish()], "Flood".repeat(100));
  const id = await app.add("Print a lot", flood, "--title", "W".repeat(5000));
  await app.reaches(id, "done");
  for (const width of [1440, 420]) {
    await page.resize(width);
    await page.go("#/");
    if (width === 420) await page.tab(/Needs attention/).click();
    await page.css(".card").link(arabic).shows();
    await page.fits();
    await page.css(".card").link(arabic).click();
    await page.info.text(arabic).use(async (it) => assert.equal(await it.getCssValue("direction"), "rtl"));
    await page.fits();

    await page.go(`#/item/${id}`);
    await page.role("heading", /^WWW/).shows();
    await page.fits();
    await page.inSight(page.field("Message"));
    await page.conversation.button(/FloodFlood/).click();
    await page.pane.button(/^Bash/).click();
    await page.pane.css(".record").says(/x{1000}/);
    await page.fits();
  }
});

scenario("a route to nothing says so, and leads back", async (_, page) => {
  await page.go("#/item/ffffffff");
  await page.role("alert").says(/ffffffff/);
  await page.isAccessible();
  await page.role("navigation", "Breadcrumb").link("Work items").click();
  await page.lane("Closed").shows();
});
