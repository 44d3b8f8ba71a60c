import { Origin } from "selenium-webdriver";
import {
  ask,
  assert,
  bash,
  call,
  eventually,
  fail,
  finish,
  forever,
  gate,
  Key,
  reply,
  scenario,
  solo,
} from "../harness";

scenario("the divider follows mouse and keyboard, and the pane's state is in the route", async (app, page) => {
  await app.open("Hold still", solo([forever()]));
  const divider = page.role("separator");
  const usual = await divider.use(async (it) => Number(await it.getAttribute("aria-valuenow")));
  const isWiderBy = (more: number) =>
    page.pane.use(async (it) => assert.equal((await it.getRect()).width, usual + more));

  const origin = await divider.use(async (it) => it);
  await page.driver
    .actions()
    .move({ origin })
    .press()
    .move({ origin: Origin.POINTER, x: -100, y: 0 })
    .release()
    .perform();
  await isWiderBy(100);
  await page.reload();
  await isWiderBy(100);
  await eventually(async () => {
    await divider.use((it) => page.driver.actions().doubleClick(it).perform());
    assert.equal(await divider.use((it) => it.getAttribute("aria-valuenow")), String(usual));
  });

  await divider.use((it) => it.sendKeys(Key.ARROW_LEFT));
  await isWiderBy(16);
  await page.press(Key.SHIFT, Key.ARROW_RIGHT);
  await isWiderBy(-48);
  await page.press(Key.HOME);
  await isWiderBy(0);

  await page.button("Hide Actions").click();
  await page.reload();
  await page.button("Show Actions").has("aria-pressed", "false");
  assert.match(await page.evaluate("location.hash"), /actions=closed/);

  await page.resize(420);
  await page.field("Message").fill("Kept");
  await page.conversation.button(/Correct the spelling/).click();
  await page.conversation.isGone();
  await divider.isGone();
  await page.fits();
  await page.isAccessible();
  await page.button("Hide Actions").click();
  await page.field("Message").says("Kept");
});

scenario("an Action streams, and a tool row opens its whole record", async (app, page) => {
  const [opened, written] = [gate(), gate()];
  const lines = [
    { ...bash("seq 1 3000"), until: opened.opened },
    { ...finish(), text: "The numbers are all there.", until: written.opened },
  ];
  await app.open("Count", solo(lines));
  await page.pane.button(/Correct the spelling/).click();
  await page.pane.text("Working…").shows();
  opened.open();
  await page.pane.text("The numbers are all there.").shows();
  await page.status.says("Running");
  await page.pane.button(/^Bash seq 1 3000/).click();
  await page.pane.css(".record").says(/\n3000\n[^]*scripted-large\s+\S+ in, \S+ out\s+\d/);
  await page.button("Brief and Runs").click();
  await page.isAccessible();
  // Open, it would keep the reply out of the page.
  await page.pane.button(/^Bash seq 1 3000/).click();
  written.open();
  await page.pane.text("Run 1 · Completed").shows();
  await page.pane.text("The numbers are all there.").counts(1);
});

scenario("a long Action follows its end, holds few rows, and loads earlier ones in place", async (app, page) => {
  const step = (n: number) =>
    call("FileRead", { file_path: app.desktop.write(`greeter/${n}.txt`, `${n}`) }, `Step ${n}.`);
  const opened = gate();
  const steps = Array.from({ length: 70 }, (_, n) => step(n + 1));
  const lines = [{ ...step(0), until: opened.opened }, ...steps, forever("The last word.")];
  await app.open("Read a lot", solo(lines), "--max-run-requests", "100");
  await page.pane.button(/Correct the spelling/).click();
  await page.pane.text("Working…").shows();
  opened.open();
  await page.inSight(page.pane.text("The last word."));
  await page.pane.text("Step 1.").isGone();

  await page.reload();
  await page.inSight(page.pane.text("Step 70."));
  // Rows that are measured on the way up can stop Home short of the top.
  const toTop = () =>
    page.pane.role("log").use(async (it) => {
      if ((await it.getAttribute("scrollTop")) !== "0") await it.sendKeys(Key.HOME);
      assert.equal(await it.getAttribute("scrollTop"), "0");
    });
  const showsAtTop = (text: string) =>
    eventually(async () => {
      await toTop();
      assert.equal((await page.pane.text(text).all()).length, 1, text);
    });
  await showsAtTop("Step 22.");
  await page.button("Show earlier").click();
  await page.button("Show earlier").isGone();
  await page.inSight(page.pane.text("Step 22."));
  await showsAtTop("Step 0.");
  await page.button("Go to the latest").click();
  await page.inSight(page.pane.text("Step 70."));
});

scenario("a failed Action is retried with another model, and a waiting one is closed", async (app, page) => {
  const id = await app.open("Try twice", {
    parts: [
      { objective: "Ask about it", type: "research", workspace: "read", lines: [ask("Is this needed?")] },
      { objective: "Find the cause", type: "research", workspace: "read", lines: [fail("No way in."), finish()] },
    ],
    coordinator: [reply("It failed. What now?")],
  });
  await page.conversation.text("It failed. What now?").shows();
  await page.pane.button(/Ask about it/).click();
  await page.pane.button("Close Action").click();
  await page.button("Close for good").click();
  await page.pane.css(".item-status").says("Closed");

  await page.button("All Actions").click();
  await page.pane.button(/Find the cause/).click();
  await page.button("Retry with…").click();
  await page.role("combobox", "Model").fill("local/scripted-small");
  await page.choose(page.button(/Effort/), "High");
  await page.isAccessible();
  await page.dialog.button("Retry").click();
  await page.pane.css(".item-status").says("Completed");
  const { model, effort } = (await app.command("show", id)).actions[1].runs[1].assignment;
  assert.deepEqual([model, effort], ["local/scripted-small", "high"]);
});
