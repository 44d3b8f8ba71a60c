import { join } from "node:path";
import { call, type App } from "../harness";

/** Holds Sessions in the window, after `stage`, and leaves the one open that has drafted an item. */
export async function stageSessions(app: App): Promise<string> {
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
  await app.talk("Tax on credit notes", [{ text: "Tell me more." }], billing);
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
  const id = await app.talk(
    "Where should discounts go?",
    [
      call("FileRead", { file_path: "invoice.mjs" }),
      { text: advice.join("\n\n") },
      call("CreateWorkItem", draft),
      { text: "I have drafted it. It starts once you confirm its check." },
    ],
    billing,
  );
  await page.conversation.text(/error of a cent/).shows();
  await page.field("Message").fill("Agreed. Make that a work item.");
  await page.button("Send").click();
  await page.conversation.text(/I have drafted it/).shows();
  return id;
}
