// Photographs every screen in both themes and at three widths, and copies those that the docs show.
// Given the names of screens, it photographs only those.
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { assert, eventually, finish, gate, Key, solo, type Page } from "../harness";
import { App, ROOT, type Options } from "../harness/app";
import { Gitea } from "../harness/gitea";
import { OF_AGENTS, photographAgents, prepareAgents } from "./agents";
import { stagePlans } from "./plans";
import { OF_SESSIONS, stageSessions } from "./sessions";
import { forgeOf, stagePull } from "./pulls";
import { enter, screenOf } from "../harness/terminal";
import { stage } from "./stage";

const ALL = join(ROOT, "e2e/pictures");
const DOCS = join(ROOT, "docs/images");
const IN_DOCS = {
  item: "item-light-1440",
  board: "board-dark-1440",
  create: "create-light-1024",
  changes: "changes-dark-1440",
  workbench: "workbench-terminal-dark-1440",
  settings: "settings-work-light-1024",
  plan: "plan-light-1024",
  away: "away-light-1024",
  session: "session-light-1440",
  pull: "pull-light-1024",
  agents: "agents-light-1024",
};

const WANTED = process.argv.slice(2);
const isWanted = (name: string): boolean => WANTED.length === 0 || WANTED.includes(name);

const IN_CHINESE = `localStorage.setItem("preferences", '{"state":{"language":"zh-CN"},"version":0}')`;

const SETTINGS = { general: "General", providers: /^Providers/, work: "Work", vps: "VPs", tools: /^(MCP|Tools)/ };

async function photograph(page: Page, name: string, arrange: (width: number) => Promise<void>): Promise<void> {
  if (!isWanted(name)) return;
  for (const width of [1440, 1024, 420]) {
    await page.resize(width, width === 420 ? 760 : 860);
    await page.reload();
    await arrange(width);
    // Off whatever was clicked.
    await page.driver.actions().move({ x: 4, y: 700 }).move({ x: 5, y: 701 }).perform();
    await page.fits();
    for (const theme of ["light", "dark"] as const) {
      await page.paint(theme);
      await page.photograph(join(ALL, `${name}-${theme}-${width}.png`));
    }
  }
}

async function withApp(options: Options, use: (app: App, page: Page) => Promise<void>): Promise<void> {
  const app = new App();
  try {
    await app.start(options);
    await use(app, app.page);
  } finally {
    await app.close();
  }
}

if (isWanted("first-run"))
  await withApp({ isFirstRun: true }, (_, page) => photograph(page, "first-run", () => page.field("API key").shows()));

if (isWanted("first-run-other"))
  await withApp({ isFirstRun: true }, (_, page) =>
    photograph(page, "first-run-other", () => page.role("radio", "Other").click()),
  );

if (isWanted("takeover")) {
  const [goal, reply] = ["Update the install guide", gate()];
  let run: Promise<unknown>;
  const runFirst = async (app: App): Promise<void> => {
    app.model.play(goal, solo([{ ...finish(), until: reply.opened }], "Read the guide against version 4"));
    run = app.command("run", "--dir", app.project, goal);
    await eventually(() => assert.equal(app.model.heard.length, 2));
  };
  await withApp({ prepare: runFirst }, async (_, page) => {
    await photograph(page, "takeover", () => page.text(/^Taking over/).shows());
    reply.open();
    await run;
  });
}

/** A shell as a user would have it. */
async function prepare({ desktop }: App): Promise<void> {
  desktop.env.SHELL = "/bin/bash";
  desktop.write(".bashrc", String.raw`unset HISTFILE; PS1='\[\e[34m\]\w\[\e[0m\] $ '`);
  await desktop.run("git", "config", "--global", "user.name", "Work Center");
  await desktop.run("git", "config", "--global", "user.email", "pictures@example.invalid");
}

async function photographDelivery(app: App, page: Page, gitea: Gitea): Promise<void> {
  const id = await stagePull(app, gitea);
  const showPull = async (width: number): Promise<void> => {
    await page.go(`#/item/${id}?tab=progress&actions=closed`);
    if (width === 420) await page.css(".pull .fold-head").shows();
    else await page.text("This matches the terms.").shows();
  };
  await photograph(page, "pull", showPull);
  await photograph(page, "pull-crowded", async () => {
    await page.go(`#/item/${id}`);
    await page.button("Approve…").shows();
  });
  await photograph(page, "pull-create", async () => {
    await page.go("#/new");
    await page.field("Goal").fill("Show the shipping cost in the basket");
    await page.choose(page.dialog.button(/Delivery/), "Merge an approved pull request");
    await page.text(/^Goes to/).click();
  });
  await photograph(page, "settings-forges", () => page.openSettings("Forges"));
  await page.evaluate(IN_CHINESE);
  await photograph(page, "pull-chinese", showPull);
}

if (OF_AGENTS.some(isWanted))
  await withApp({ prepare: prepareAgents }, (app, page) =>
    photographAgents(app, page, (name, arrange) => photograph(page, name, arrange), IN_CHINESE),
  );

const OF_DELIVERY = ["pull", "pull-crowded", "pull-create", "settings-forges", "pull-chinese"];

if (OF_DELIVERY.some(isWanted)) {
  const gitea = new Gitea();
  try {
    await gitea.start();
    const withToken = async ({ desktop }: App): Promise<void> => void (desktop.env.WORK_TOKEN = gitea.tokens.author);
    await withApp({ config: forgeOf(gitea), prepare: withToken }, (app, page) => photographDelivery(app, page, gitea));
  } finally {
    await gitea.close();
  }
}

async function photographWork(app: App, page: Page): Promise<void> {
  const { nightly, timed } = await stagePlans(app);
  const { proven, running, asking } = await stage(app);
  await photograph(page, "board", () => page.link("Add CSV export to reports").shows());
  app.desktop.write("code/billing/package.json", JSON.stringify({ scripts: { test: "node --test", lint: "eslint" } }));
  await photograph(page, "create", async () => {
    await page.press(Key.CONTROL, "n");
    await page.field("Goal").fill("Make the failing test pass");
    await page.role("combobox", "Folder").fill("~/code/billing");
    await page.field("Check 1").fill("npm test");
  });
  await photograph(page, "filters", async () => {
    await page.button(/^(Search and f|F)ilter$/).click();
    await page.button(/Status/).shows();
  });
  for (const [name, tab] of Object.entries(SETTINGS))
    await photograph(page, `settings-${name}`, () => page.openSettings(tab));
  await photograph(page, "settings-data", async () => {
    await page.openSettings(/^Data/);
    await page.button("Check now").click();
    await page.text(/is sound\. Items/).shows();
  });
  await photograph(page, "away", async () => {
    await page.go("#/away");
    await page.role("region", "Finished").shows();
  });
  await photograph(page, "schedule", async () => {
    await page.go(`#/schedule/${nightly}`);
    await page.role("region", "History").text("Skipped").shows();
  });
  await photograph(page, "timed", async () => {
    await page.go(`#/item/${timed}?actions=closed`);
    await page.button("Start now").shows();
  });
  await photograph(page, "plan", async () => {
    await page.go("#/new");
    await page.role("radio", "Start now").click();
    await page.role("radio", "Schedule").click();
    await page.role("radio", "Every week").click();
    const thursday = page.css(".weekdays :nth-child(4)[aria-pressed=false]");
    if ((await thursday.all()).length > 0) await thursday.click();
    await page.role("combobox", "Time zone").fill("berlin");
    await page.press(Key.TAB);
    await page.role("list", "Next runs, in Europe/Berlin").click();
  });
  await photograph(page, "item", async (width) => {
    await page.go(`#/item/${proven}?tab=goals${width > 420 ? "&actions=1" : ""}`);
    await page.info.button(/^Latest/).click();
    await page.conversation.text(/Totals are right/).shows();
  });
  await photograph(page, "changes", async () => {
    await page.go(`#/item/${proven}?tab=changes&actions=closed`);
    await page.info.text(/invoice\.mjs/).shows();
    await page.info.text(/reduce/).shows();
  });
  const bench = (view: string): Promise<void> => page.go(`#/item/${proven}?tab=changes&bench=${view}`);
  await photograph(page, "workbench-files", async () => {
    await bench("files&file=invoice.mjs");
    await page.role("textbox", "invoice.mjs").says(/reduce/);
  });
  await photograph(page, "workbench-git", async () => {
    await bench("git");
    await page.role("region", "Not staged").css("ins").shows();
  });
  await photograph(page, "workbench-terminal", async (width) => {
    await bench("terminal");
    for (const command of ["clear", "node test.mjs", "git status --short", "git --no-pager diff"])
      await enter(page, command);
    await screenOf(page).says(/Math\.round[^]*\$$/);
    if (width === 1440) await page.conversation.text(/Totals are right/).shows();
  });
  await photograph(page, "toast", async () => {
    await page.go(`#/item/${proven}?tab=goals&actions=closed`);
    await page.button("Run again").click();
    await page.css(".toast").says(/^The checks have run/);
  });
  await photograph(page, "usage", async () => {
    await page.go(`#/item/${proven}?tab=usage`);
    await page.info.role("img").counts(2);
  });
  await photograph(page, "palette", async () => {
    await page.conversation.shows();
    await page.press(Key.CONTROL, "k");
    await page.role("option", /CSV/).shows();
  });
  await photograph(page, "question", async () => {
    await page.go(`#/item/${asking}?tab=progress`);
    await page.button("Reply to this Action").shows();
  });
  await photograph(page, "question-chosen", async () => {
    await page.go(`#/item/${asking}?tab=progress`);
    await page.button("Keep them valid").click();
    await page.text(/^It is in the message box/).shows();
  });
  await photograph(page, "action", async () => {
    await page.go(`#/item/${running}?actions=1`);
    await page.pane.button(/^Bash/).click();
  });
  if (OF_SESSIONS.some(isWanted)) await photographSessions(app, page);
}

async function photographSessions(app: App, page: Page): Promise<void> {
  const { drafted, busy } = await stageSessions(app);
  const show = async (id: string): Promise<void> => {
    await page.go(`#/session/${id}`);
    await page.conversation.text(id === busy ? /^Which rate/ : /^It starts once/).shows();
  };
  await photograph(page, "session", () => show(drafted));
  await photograph(page, "session-busy", () => show(busy));
  await photograph(page, "session-tasks", async () => {
    await show(busy);
    await page.button("1 task running").click();
    await page.dialog.css("pre").says(/ok/);
  });
  await photograph(page, "session-model", async () => {
    await show(drafted);
    await page.button(/^Model and effort/).click();
  });
  await photograph(page, "session-request", async () => {
    await show(drafted);
    await page.css('[data-message="5"]').button("Show the request").click();
    await page.dialog.button("System prompt").shows();
  });
  await photograph(page, "session-workbench", async () => {
    await page.go(`#/session/${drafted}?bench=files&file=invoice.mjs`);
    await page.role("textbox", "invoice.mjs").says(/reduce/);
  });
  await photograph(page, "session-new", async () => {
    await page.go("#/session");
    await page.role("combobox", "Folder").shows();
  });
  await photograph(page, "session-mention", async () => {
    await page.go("#/session");
    await page.field("Message").fill("@Desinger what do you think?");
    await page.button("Send as plain text").shows();
  });
  await photograph(page, "proposal", async () => {
    await show(drafted);
    await page.conversation.button("Review and confirm").click();
    await page.field("Check 1").shows();
  });
  await page.evaluate(IN_CHINESE);
  await photograph(page, "session-chinese", async () => {
    await page.go(`#/session/${busy}`);
    await page.text(/^Which rate/).shows();
  });
}

if (
  WANTED.length === 0 ||
  WANTED.some((name) => !["first-run", "first-run-other", "takeover", ...OF_DELIVERY, ...OF_AGENTS].includes(name))
)
  await withApp({ prepare }, photographWork);

mkdirSync(DOCS, { recursive: true });
for (const [name, picture] of Object.entries(IN_DOCS))
  if (isWanted(picture.replace(/-\w+-\d+$/, ""))) copyFileSync(join(ALL, `${picture}.png`), join(DOCS, `${name}.png`));
console.log(`All pictures are in ${ALL}, and those of the docs in ${DOCS}.`);
