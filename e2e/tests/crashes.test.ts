import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { assert, bash, eventually, finish, gate, Key, scenario, solo } from "../harness";
import type { AgentStatus, ItemView } from "../../ui/src/api/generated";

let killAgent: () => Promise<void>;

scenario(
  "when the Agent that it follows dies, the window hosts one, and the work and the draft go on",
  async (app, page) => {
    const work = gate();
    const id = await app.open("Outlast a crash", solo([{ ...finish(), text: "Halfway.", until: work.opened }]));
    await page.field("Message").fill("Half a thought");
    await eventually(() => assert.equal(app.model.heard.length, 2));
    await killAgent();
    await eventually(() => assert.equal(app.model.heard.length, 3));
    work.open();
    await page.status.says("Done");
    await page.field("Message").says("Half a thought");
    await page.sidebar.text("May be out of date").isGone();
    const { actions } = await app.reaches(id, "done");
    assert.deepEqual(
      actions[0].runs.map(({ status }) => status),
      ["interrupted", "completed"],
    );
  },
  {
    async prepare(app) {
      const agent = await app.serve();
      killAgent = () => agent.end("SIGKILL");
    },
  },
);

scenario("a command that a crash cut off is named, and goes on only after a reply", async (app, first) => {
  const [command, mark] = ["echo once >>mark; sleep 600", join(app.project, "mark")];
  await app.add("Send the newsletter", solo([bash(command), finish()]));
  await first.lane("In progress").link("Send the newsletter").shows();
  await eventually(() => assert.ok(existsSync(mark)));
  await app.closeWindow();

  const page = await app.openWindow();
  await page.lane("Needs attention").link("Send the newsletter").click();
  await page.text("A command was cut off, and its effect is unknown").shows();
  await page.css(".notices").text(command).shows();
  await page.isAccessible();
  await page.button("Reply to this Action").click();
  await page.field("Message").fill("It went out. Go on.");
  await page.press(Key.ENTER);
  await page.status.says("Done");
  assert.equal(readFileSync(mark, "utf8"), "once\n");
});

const reply = gate();
let run: Promise<ItemView>;

scenario(
  "a window that opens during `workcenter run` shows the work, and takes it over without a request made twice",
  async (app, page) => {
    await page.lane("In progress").link("Watch me").click();
    assert.equal((await app.command<AgentStatus>("status")).host, "temporary");
    await page.text("Taking over from the command line.").shows();
    reply.open();
    await page.status.says("Done");
    assert.equal((await run).budget.requests.used, 4);
    await eventually(async () => assert.equal((await app.command<AgentStatus>("status")).host, "desktop"));
    await page.text("Taking over from the command line.").isGone();
  },
  {
    async prepare(app) {
      app.model.play("Watch me", solo([{ ...bash("echo seen"), until: reply.opened }, finish()]));
      run = app.command("run", "--dir", app.project, "Watch me");
      await eventually(() => assert.equal(app.model.heard.length, 2));
    },
  },
);
