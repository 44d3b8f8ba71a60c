import { readFileSync } from "node:fs";
import { join } from "node:path";
import { assert, bash, call, finish, forever, gate, scenario, solo, type App, type Script } from "../harness";

const greeting = (app: App) => readFileSync(join(app.project, "greeting.txt"), "utf8");
const writes = (word: string) => [bash(`echo ${word} > greeting.txt`), finish()];

const RIVALS: Script = {
  parts: [
    { objective: "Say hello", workspace: "isolated-write", lines: writes("hello") },
    { objective: "Say welcome", workspace: "isolated-write", lines: writes("welcome") },
    { objective: "Bring them together", type: "integrate", workspace: "integrate", sources: [1, 2], lines: [finish()] },
  ],
  others: { "Your folder holds the workspace with all the sources": writes("hello and welcome") },
};

scenario("a conflict is resolved in one click from its card", async (app, page) => {
  const id = await app.add("Greet twice", RIVALS);
  const lane = page.lane("Needs attention");
  await lane.text(/Nothing was merged.*greeting\.txt/).shows();
  await lane.button(/^Leave out Action/).counts(2);
  await page.isAccessible();
  await lane.button("Have it resolved").click();
  await app.reaches(id, "done");
  assert.equal(greeting(app), "hello and welcome\n");

  await page.go(`#/item/${id}?actions=4`);
  await page.pane.tab("Changes").click();
  await page.pane.text(/^These changes include the work of Action 1 and Action 2\./).shows();
});

scenario("a source is looked at in its worktree, and left out", async (app, page) => {
  await app.open("Greet twice", RIVALS);
  await page.button("See Action 3").click();
  await page.pane.button("Have it resolved").shows();
  await page.isAccessible();
  await page.button("All Actions").click();
  await page.pane.button(/Say hello/).click();
  await page.pane.text("Not integrated").shows();
  await page.pane.tab("Changes").click();
  await page.pane.css("ins").says("hello");
  await page.pane.button("Undo").isGone();
  await page.button("Brief and Runs").click();
  await page.pane.button("Copy path").shows();
  await page.isAccessible();

  await page.button("Leave out Action 1").click();
  await page.status.says("Done");
  await page.pane.text("Left out").shows();
  assert.equal(greeting(app), "welcome\n");
});

scenario("a sub-agent's steps are followed apart from its Action's, whose calls are counted", async (app, page) => {
  const [opened, searched] = [gate(), gate()];
  const task = "Look through the greetings";
  const lines = [
    { ...call("DiscoverTools", { query: "SpawnAgent WaitAgent" }), until: opened.opened },
    call("FileRead", { file_path: "missing.txt" }),
    call("SpawnAgent", { task }),
    call("WaitAgent", { agent: 1 }),
    forever("I have its answer."),
  ];
  const search = [{ ...bash("seq 1 3000"), until: searched.opened }, { text: "There is one greeting." }];
  await app.open("Find the greetings", { ...solo(lines), others: { [task]: search } });
  await page.pane.button(/Correct the spelling/).click();
  await page.pane.text("Working…").shows();
  opened.open();
  await page.pane.role("group", "This Run").says(/5 requests\s+3 tool calls\s+1 failed/);
  await page.pane.tab("Sub-agents").click();
  await page.pane.button(/^Running ?Look through the greetings/).click();
  const log = page.role("log", "Sub-agent 1");
  await log.text("Working…").shows();
  searched.open();
  await log.text("There is one greeting.").shows();
  await log.button(/^Bash seq 1 3000/).click();
  await log.css(".record").says(/\n3000\n/);
  await page.isAccessible();
  await page.button("All sub-agents").click();
  await page.pane.button(/^Completed ?Look through.*2 requests/).isFocused();
  await page.pane.tab("Steps").click();
  await page.pane.text("I have its answer.").shows();
  await page.pane.button(/^Bash/).isGone();
});
