import { assert, CHECK, complete, finish, forever, Key, MEND, scenario, solo } from "../harness";

scenario("Info's tabs follow the keyboard, and each proof leads to its Action", async (app, page) => {
  const checks = [
    { criterion: 1, status: "passed" },
    { criterion: 2, status: "passed" },
    { criterion: 3, status: "passed", note: "It is one friendly word." },
  ];
  const lines = [...MEND.slice(0, -1), finish({ files: ["greeting.txt"], checks })];
  await app.open(
    "Mend the greeting",
    solo(lines),
    "--check",
    CHECK,
    "--check",
    "true",
    "--criterion",
    "It is friendly",
  );
  await page.status.says("Done");
  await page.field("Message").fill("A draft");
  await page.tab("Requirement").click();
  for (const [key, tab, content] of [
    [Key.ARROW_RIGHT, "Progress", /3 of 3 verified/],
    [Key.ARROW_RIGHT, "Outputs", /greeting\.txt/],
    [Key.END, "Usage", /5 sent over/],
    [Key.HOME, "Requirement", /Mend the greeting/],
  ] as const) {
    await page.press(key);
    await page.tab(tab).has("aria-selected", "true");
    await page.info.says(content);
    await page.isAccessible();
  }

  await page.tab("Goals").click();
  await page.info.text("Proven").counts(2);
  await page.info.text("Passed before any work").counts(1);
  await page.info.says(/It is friendly[^]*Attested[^]*It is one friendly word\./);
  await page.info.button(/^Before the work.*exit 1/).click();
  await page.info.text(/It printed nothing/).shows();
  await page.isAccessible();
  await page.info.button(/^Action 1 ?Correct the spelling/).click();
  await page.pane.role("heading", "Action 1").shows();
  await page.field("Message").says("A draft");
  await page.role("navigation", "Breadcrumb").link("Work items").click();
  await page.lane("Closed").shows();
});

scenario("the user chooses the delivery, and the response names its source", async (app, page) => {
  const response = "Use this:\n\n```js\nconst greeting = 'hello';\n```";
  await app.open("Explain the greeting", solo([finish({ response })], "Study it"), "--deliver", "ask");
  await page.button("Deliver response").click();
  await page.conversation.text("Delivered response").shows();
  await page.conversation.css(".hljs-keyword").says("const");
  await page.conversation.button("Source and evidence").click();
  await page.isAccessible();
  await page.conversation
    .css(".record")
    .button(/^Action 1/)
    .click();
  await page.pane.role("heading", "Action 1").shows();
});

scenario("a budget is extended with a confirmation, and resuming is a step of its own", async (app, page) => {
  const id = await app.open("Mend it cheaply", solo(MEND), "--check", CHECK, "--max-requests", "2");
  await page.text("The request limit is reached").shows();
  await page.button("See usage").click();
  await page.info.role("meter", "Requests").has("aria-valuetext", "2 of 2");
  await page.info.role("img", /^2 sent over/).shows();
  await page.button("Breakdown and limits").click();
  await page.info.role("row", /^Requests/).says(/Requests\s+1\s+1/);

  await page.button("Extend budget").click();
  await page.dialog.field("Requests").fill("1.5");
  await page.button("Review").click();
  await page.dialog.role("alert").says("Requests must be a whole number above 0.");
  await page.isAccessible();
  await page.dialog.field("Requests").fill("10");
  await page.button("Review").click();
  await page.dialog.says(/2 \+ 10 = 12/);
  await page.button("Confirm addition").click();
  await page.text("The budget has room to go on").shows();
  assert.deepEqual((await app.reaches(id, "needs_attention")).budget.requests, { used: 2, limit: 12 });

  await page.button("Resume").click();
  await page.status.says("Done");
  await page.info.role("img", /^5 sent over/).shows();
});

scenario(
  "work is stopped and resumed, and a long rate limit shows its time and can be cut short",
  async (app, page) => {
    const limited = { refusal: { status: 429, headers: { "retry-after": "86400" } } };
    await app.open("Take a while", { ...solo([limited, forever("Back at work.")]), coordinator: [complete()] });
    await page.text(/^Goes on by itself at/).shows();
    await page.pane.button(/Correct the spelling/).click();
    await page.button("Go on now").click();
    await page.pane.text("Back at work.").shows();
    await page.button("Stop").click();
    await page.text("You stopped this item").shows();
    await page.button("Resume").click();
    await page.status.says("Running");
  },
);

scenario("full access is given after a question, and the Run says that it has no sandbox", async (app, page) => {
  const id = await app.open("Take a while", solo([forever("At work.")]));
  await page.pane.button(/Correct the spelling/).click();
  await page.pane.text("At work.").shows();
  await page.choose(page.info.button(/Access/), "Full access");
  await page.dialog.text(/Running Actions are interrupted/).shows();
  await page.isAccessible();
  assert.equal((await app.command("show", id)).access, "workspace");
  await page.dialog.button("Give full access").click();
  await page.pane.button(/^1 warning.*no sandbox/).click();
  await page.pane.css(".warnings").says(/^Access is full/);
  await page.isAccessible();
  assert.equal((await app.command("show", id)).actions[0].runs.at(-1)?.access, "full");
});
