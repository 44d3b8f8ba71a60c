import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { assert, CHECK, MEND, scenario, solo } from "../harness";

const KEY = "sk-e2e-7f3a9c1d5b8e2046";

function filesThatHold(folder: string, text: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => (["utf8", "utf16le"] as const).some((code) => readFileSync(path).includes(text, 0, code)));
}

scenario(
  "a first run leads to a done item with a proven criterion, and the key is in the keychain alone",
  async (app, page) => {
    const goal = "Make the greeting say hello";
    app.model.key = KEY;
    app.model.play(goal, { title: "Mend the greeting", ...solo(MEND) });

    await page.role("radio", "llama.cpp").click();
    await page.field("Address").fill(app.model.url);
    await page.field("API key").fill("a-wrong-key");
    await page.button("List models").click();
    await page.role("alert").says(/key/i);
    await page.field("Address").says(app.model.url);
    await page.isAccessible();

    await page.field("API key").fill(KEY);
    await page.button("List models").click();
    await page.text("The provider lists 2 models.").shows();
    await page.choose(page.button(/Show choices/), "scripted-small");
    await page.button("Test connection").click();
    await page.text(/^Connected\./).shows();
    assert.equal(await app.desktop.holdsKeyOf("llama-cpp"), false);
    await page.button("Save and use").click();

    await page.sidebar.button("New work item").click();
    await page.field("Goal").fill(goal);
    await page.role("combobox", "Folder").fill(app.project);
    await page.field("Check 1").fill(CHECK);
    await page.button("Create and start").click();

    await page.role("heading", "Mend the greeting").shows();
    await page.status.says("Done");
    await page.button("See the proof").click();
    await page.info.text("Proven").shows();
    await page.info.button(/^Latest result.*exit 0/).shows();
    assert.equal(readFileSync(join(app.project, "greeting.txt"), "utf8"), "hello\n");
    assert.ok(app.model.heard.every((body) => JSON.parse(body).model === "scripted-small" && !body.includes(KEY)));

    // A new process can know the key only from the Secret Service.
    await app.closeWindow();
    assert.ok(await app.desktop.holdsKeyOf("llama-cpp"));
    assert.equal((await app.command<unknown[]>("provider", "models", "llama-cpp")).length, 2);
    assert.notDeepEqual(filesThatHold(app.desktop.home, goal), []);
    assert.deepEqual(filesThatHold(app.desktop.home, KEY), []);
  },
  { isFirstRun: true },
);

scenario(
  "the tour says that it is scripted, and shows a false claim refused and then mended",
  async (app, page) => {
    await page.button("Take the tour").click();
    await page.text(/Its model is scripted/).shows();
    await page.pane.button(/Fix the leap year rule/).click();
    await page.status.says("Done");
    await page.pane.button(/^SubmitOutcome.*Failed/).click();
    await page.pane.css(".record").says(/2000/);
    await page.button("See the proof").click();
    await page.info.text("Proven").shows();
    assert.equal((await app.shown()).actions[0].runs[0].refusals, 1);
    assert.deepEqual(app.model.paths, []);
  },
  { isFirstRun: true },
);
