import {
  assert,
  bash,
  call,
  eventually,
  forever,
  gate,
  Key,
  scenario,
  type App,
  type Page,
  type Talk,
} from "../harness";

async function begin(app: App, opening: string, talk: Talk): Promise<void> {
  await app.page.go("#/session");
  await app.talk(opening, talk);
}

async function say(page: Page, text: string): Promise<void> {
  await page.field("Message").fill(text);
  await page.press(Key.ENTER);
  await page.field("Message").says("");
}

scenario("an unknown mention is held back, and two VPs stream at once, each with its own tools", async (app, page) => {
  const [builds, reviews] = [gate(), gate()];
  await begin(app, "Good morning", {
    Builder: [
      { text: "Ready." },
      bash("cat greeting.txt"),
      { text: "An **l** is missing.", until: builds.opened },
      call("RouteForward", { to: "Tester", message: "Write its test." }),
    ],
    Reviewer: [
      call("FileRead", { file_path: "greeting.txt" }),
      { text: "It lacks a test.", until: reviews.opened },
      { refusal: { status: 400 } },
      { text: "Still none." },
    ],
    Tester: [{ text: "It is written." }],
  });
  await page.conversation.text("Ready.").shows();
  const box = page.field("Message");
  await box.isFocused();
  await page.type("@Nobody look");
  await page.text(/@Nobody is not in this Session/).shows();
  await page.press(Key.ENTER);
  await page.text(/Nothing was sent/).shows();
  await page.conversation.role("article").counts(2);

  await box.fill("@Builder @rev");
  await page.role("option", "Reviewer").shows();
  await page.isAccessible();
  await page.press(Key.ENTER);
  await page.type("what is wrong?");
  await page.button("Send to: Builder, Reviewer").shows();
  await page.press(Key.ENTER);
  const [builder, reviewer] = ["Builder", "Reviewer"].map((vp) => page.conversation.role("article", vp));
  await builder.css(".markdown strong").says("l");
  await reviewer.text("It lacks a test.").shows();
  await reviewer.button(/FileRead/).shows();
  const atWork = page.role("list", "At work");
  await atWork.says(/Builder\s*1 request\s*1 tool call\s*Reviewer/);
  await page.isAccessible();

  await page.button("Work Center").click();
  await page.sidebar.link(/^Return to Session/).click();
  await reviewer.text("It lacks a test.").shows();
  reviews.open();
  await atWork.text("Reviewer").isGone();
  builds.open();
  await atWork.isGone();
  await builder.button(/cat greeting.txt/).click();
  await builder.text(/helo/).shows();

  await say(page, "@Builder @Reviewer go on");
  await page.conversation.text("handed over").shows();
  await builder.button(/^RouteForward/).shows();
  await page.conversation.role("article", "Tester").text("It is written.").shows();
  await reviewer.text(/The script refuses/).shows();
  await reviewer.button("Resume").click();
  await reviewer.text("Still none.").shows();
  await page.resize(420);
  await page.fits();
});

scenario("a question is answered by a click, and a quote and a file reach the chosen model", async (app, page) => {
  const question = call("AskUser", { question: "Which port?", options: ["80", "8080"] });
  await begin(app, "Serve the site", [question, { text: "Then 8080 it is." }, { text: "Friday, then." }]);
  const card = page.role("group", "Builder asks");
  await card.text("Which port?").shows();
  await page.isAccessible();
  await card.button("8080").click();
  await page.conversation.text("Then 8080 it is.").shows();
  await card.button("80").isGone();

  await page.css('[data-message="4"]').button("Show the request").click();
  await page.dialog.css("pre").says(/8080$/);
  await page.dialog.button("System prompt").click();
  await page.dialog.text(/You are Builder/).shows();
  await page.isAccessible();
  await page.dialog.button("Close").click();

  await page.button(/^Model and effort/).click();
  await page.role("combobox", "Model").fill("local/scripted-small");
  await page.press(Key.TAB);
  await page.button(/Effort/).click();
  await page.role("option", "High").click();
  await page.role("option").isGone();
  await page.press(Key.ESCAPE);
  await page.button("Model and effort: scripted-small · High").shows();
  await page.css('[data-message="4"]').button("Quote").click();
  await page.role("group", "Quote").says("Then 8080 it is.");
  await page.attach(app.desktop.write("notes 1.txt", "Ship on Friday"));
  await page.text("notes 1.txt").shows();
  await say(page, "From when?");
  await page.conversation.text("Friday, then.").shows();
  const { model, reasoning_effort, messages } = JSON.parse(app.model.heard.at(-1) ?? "");
  assert.deepEqual([model, reasoning_effort], ["scripted-small", "high"]);
  for (const words of ["Then 8080 it is.", "From when?", "Ship on Friday"])
    assert.ok(JSON.stringify(messages.at(-1)).includes(words), words);
  const asked = page.css('[data-message="5"]');
  await asked.button("Then 8080 it is.").shows();
  await asked.button(/notes 1.txt/).click();
  await page.dialog.text("Ship on Friday").shows();
  await page.dialog.button("Close").click();

  await page.button(/^Usage: .* tokens/).click();
  await page.role("row", /Requests/).says(/\s3$/);
  await page.press(Key.ESCAPE);
  await asked.button("Edit as new").click();
  await page.field("Message").says("From when?");
  await page.css(".composer").text("notes 1.txt").shows();
  await page.css('[data-message="6"]').button("Copy").click();
  await page.text("Copied").shows();
  await page.field("Message").fill("");
  await page.press(Key.CONTROL, "v");
  await page.field("Message").says("Friday, then.");
});

scenario(
  "a message in mid-turn is heard, Stop keeps what was said, and a draft outlasts the page",
  async (app, page) => {
    const reading = gate();
    const lines = [{ ...bash("true", "First I look."), until: reading.opened }, bash("ls"), forever("So far, so good")];
    await begin(app, "Tidy the folder", lines);
    await page.conversation.text("First I look.").shows();
    await say(page, "Leave the greeting alone");
    reading.open();
    await page.css('[data-message="4"]').text("So far, so good").shows();
    await page.conversation.text(/Goes on below/).shows();
    assert.ok(app.model.heard.at(-1)?.includes("Leave the greeting alone"));

    await page.button("Stop").click();
    await page.conversation.text("Stopped").shows();
    await page.type("Half a thought");
    await page.reload();
    await page.field("Message").says("Half a thought");
    await page.conversation.button(/^Bash ls/).shows();
    await page.conversation.text("So far, so good").shows();

    const asked = app.model.heard.length;
    await page.button("Resume").click();
    await eventually(async () => assert.equal(app.model.heard.length, asked + 1));
    await page.role("list", "At work").shows();
  },
);

scenario(
  "a reply shows its reasoning, plan, checklist and sub-agent, and its task is orphaned by a crash",
  async (app, page) => {
    const [thought, task] = [gate(), "Look through the greetings"];
    const todos = (status: string) =>
      call("TodoWrite", {
        todos: [
          { content: "Ask a helper", status },
          { content: "Report", status: "pending" },
        ],
      });
    app.model.play(task, { others: { [task]: [{ text: "There is one greeting." }] } });
    await begin(app, "Watch the site", [
      {
        ...call("DiscoverTools", { query: "SpawnAgent WaitAgent StartPlan TodoWrite" }),
        reasoning: "A helper could look.",
        until: thought.opened,
      },
      call("StartPlan", { goal: "Know the greetings", approach: "Delegate, then watch." }),
      todos("in_progress"),
      call("SpawnAgent", { task }),
      call("WaitAgent", { agent: 1 }),
      todos("completed"),
      call("Bash", { command: "echo listening; sleep 600", background: true }),
      { text: "It is watched." },
      call("Bash", { command: "sleep 601", background: true }, "One more."),
      forever(),
    ]);
    const { conversation, dialog } = page;
    await conversation.text("Thinking…").shows();
    thought.open();
    await conversation.text("It is watched.").shows();
    await conversation.text("A helper could look.").isGone();
    await conversation.button("Reasoning").click();
    await conversation.text("A helper could look.").shows();
    await conversation.role("group", "Plan").says(/Know the greetings[^]*Delegate, then watch/);
    await conversation.role("group", "Checklist").says(/1 of 2 done\s+Ask a helper\s+Report/);
    await page.isAccessible();
    await conversation.button(/^Sub-agents/).click();
    await dialog.button(/^Completed ?Look through/).click();
    await dialog.text("There is one greeting.").shows();
    await dialog.button("Close").click();

    await page.button("1 task running").click();
    await dialog.css("pre").says(/\nlistening$/);
    await dialog.button("Cancel task").click();
    await dialog.text(/^Cancelled/).shows();
    await dialog.button("Close").click();

    await say(page, "Start another");
    await page.button("1 task running").shows();
    await eventually(() => assert.equal(app.model.heard.length, 11));
    const place = await page.evaluate<string>("location.hash");
    await app.closeWindow();
    const again = await app.openWindow();
    await again.go(place);
    await again.css('[data-message="4"]').says(/One more\.[^]*Interrupted/);
    await again.conversation.text("Start another").shows();
    await again.button("2 tasks").click();
    await again.dialog.text(/^Orphaned/).shows();
  },
);
