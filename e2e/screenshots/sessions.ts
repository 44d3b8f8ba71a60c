import { join } from "node:path";
import { bash, call, forever, Key, type App, type Page } from "../harness";

export const OF_SESSIONS = [
  "session",
  "session-busy",
  "session-new",
  "session-mention",
  "session-model",
  "session-request",
  "session-tasks",
  "session-workbench",
  "proposal",
  "session-chinese",
];

/** Holds Sessions in the window, after `stage`, and gives one that has drafted an item and one that is at work. */
export async function stageSessions(app: App): Promise<{ drafted: string; busy: string }> {
  const { page } = app;
  const billing = join(app.desktop.home, "billing");
  await page.resize(1440);
  for (const [opening, folder] of [
    ["Release checklist", "handbook"],
    ["Why is the index slow?", "search"],
    ["Names for the new plans", "website"],
  ]) {
    await page.go("#/session");
    await app.talk(opening, [{ text: "Tell me more." }], join(app.desktop.home, folder));
    await page.conversation.text("Tell me more.").shows();
  }
  await page.choose(page.sidebar.button("More for Release checklist"), "Pin");
  await page.sidebar.button("New Project").click();
  await page.field("Name").fill("Billing");
  await page.button("Create Project").click();

  await page.button("New Session in Billing").click();
  const busy = await stageBusy(app, billing);
  await page.button("New Session in Billing").click();
  const draft = {
    title: "Add discounts to invoices",
    goal: "An invoice can have a percentage discount. It is taken off the sum, and the total is rounded once, at the end.",
    criteria: [
      { text: "The tests pass, with a new one for discounts", check: "node test.mjs" },
      { text: "Callers that give no discount need no change" },
    ],
  };
  const advice = [
    "`total` sums the lines and rounds **once**. A discount fits between those two steps:",
    "```js\nconst sum = lines.reduce(add, 0);\nreturn Math.round(sum * (1 - discount));\n```",
    "Taking it off each line would bring back the error of a cent.",
  ];
  const drafted = await app.talk(
    "@Builder @Reviewer where should discounts go?",
    {
      Builder: [
        call("FileRead", { file_path: "invoice.mjs" }),
        { text: advice.join("\n\n") },
        call("CreateWorkItem", draft),
        { text: "It starts once you confirm its check." },
      ],
      Reviewer: [{ text: "Make it optional, so that no caller has to change. No test covers a discount yet." }],
    },
    billing,
  );
  await page.conversation.text(/error of a cent/).shows();
  await page.conversation.text(/Make it optional/).shows();
  await page.field("Message").fill("Agreed. Make that a work item.");
  await page.button("Send").click();
  await page.conversation.text(/once you confirm/).shows();
  await rename(page, "Discounts on invoices");
  return { drafted, busy };
}

async function stageBusy(app: App, folder: string): Promise<string> {
  const task = "List every caller of total()";
  const todos = [
    { content: "Find the callers", status: "completed" },
    { content: "Carry the tax rate over to the credit note", status: "in_progress" },
    { content: "Add a test", status: "pending" },
  ];
  app.model.play(task, { others: { [task]: [{ text: "Only test.mjs calls it." }] } });
  const id = await app.talk(
    "@Builder @Reviewer credit notes refund too little tax.",
    {
      Builder: [
        {
          ...call("DiscoverTools", { query: "SpawnAgent WaitAgent StartPlan TodoWrite" }),
          reasoning: "The callers come first.",
        },
        call("StartPlan", {
          goal: "A credit note refunds the tax that was charged.",
          approach: "Store the rate on the invoice.",
        }),
        call("SpawnAgent", { task }),
        call("WaitAgent", { agent: 1 }),
        call("Bash", { command: "node --watch test.mjs", background: true }),
        bash("cat tax.mjs"),
        call("TodoWrite", { todos }),
        forever("There is no tax module yet, so I begin with"),
      ],
      Reviewer: [
        call("AskUser", {
          question: "Which rate holds if it has changed since?",
          options: ["The invoice's", "Today's"],
        }),
      ],
    },
    folder,
  );
  await app.page.conversation.text(/no tax module/).shows();
  await rename(app.page, "Tax on credit notes");
  return id;
}

async function rename(page: Page, title: string): Promise<void> {
  await page.role("heading").role("button").click();
  await page.field("Session title").fill(title);
  await page.press(Key.ENTER);
  await page.role("heading", title).shows();
}
