import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { ask, forever, solo, type App, type Page } from "../harness";

export const OF_AGENTS = [
  "agents",
  "agents-create",
  "agents-folders",
  "agents-settings",
  "agents-form",
  "agents-alerts",
  "agents-callers",
  "agents-first-run",
  "agents-unreached",
  "agents-lost",
  "agents-chinese",
];

type Photograph = (name: string, arrange: (width: number) => Promise<void>) => Promise<void>;

/** One machine at work, one with no model yet, and one that lacks the program. */
export async function prepareAgents(app: App): Promise<void> {
  const [build, fresh] = [await app.addMachine("build"), await app.addMachine("studio")];
  fresh.write("agent/config.toml", "");
  build.write("agent/config.toml", app.configOf('[callers]\nfolders = ["~/src/billing"]'));
  for (const folder of ["billing/.git", "handbook", "reports/.git", "search/.git", "website"])
    mkdirSync(join(build.home, "src", folder), { recursive: true });
  const lacking = build.table.replace("agents.build", "agents.lab").replace(build.program, "/opt/workcenter");
  app.configure([build.table, fresh.table, lacking].join("\n\n"));
}

export async function photographAgents(app: App, page: Page, photograph: Photograph, toChinese: string): Promise<void> {
  const [build] = app.machines;
  await page.sidebar.role("group", "build").text("Nothing is under way.").shows();
  await app.add("Add CSV export to reports", solo([forever()], "Write the exporter and its tests"));
  const there = [
    ["Speed up the search index", "handbook", solo([forever()], "Profile a full rebuild")],
    [
      "Move sessions from cookies to tokens",
      "website",
      solo([ask("May everyone be signed out once?")], "Issue tokens"),
    ],
  ] as const;
  for (const [goal, folder, script] of there) {
    app.model.play(goal, script);
    await build.command("add", "--dir", join(build.home, "src", folder), goal);
  }
  const show = async (route: string, what = ".card"): Promise<void> => {
    await page.go(route);
    await page.css(what).shows();
  };
  const openPicker = async (width: number): Promise<void> => {
    await show("#/@build/", ".board-bar");
    if (width < 720) await page.css(".board-bar > button").click();
    await page.css(".agent-picker button").click();
    await page.css(".agent-menu .waiting").shows();
  };
  const openSettings = async (tab: RegExp): Promise<void> => {
    await show("#/@build/", ".board-bar");
    await page.css(".board-bar").button("Settings").click();
    await page.tab(tab).click();
  };
  await photograph("agents", openPicker);
  await photograph("agents-create", () => show("#/@build/new", ".agent-field"));
  await photograph("agents-folders", async () => {
    await show("#/@build/new", ".agent-field");
    await page.button("Browse…").click();
    await page.text("There is no folder in this one.").shows();
    await page.button("Parent folder").click();
    await page.role("option", /billing/).shows();
  });
  await photograph("agents-settings", () => openSettings(/^Agents/));
  await photograph("agents-form", async () => {
    await openSettings(/^Agents/);
    await page.button("Edit lab").click();
    await page.button("Test connection").click();
    await page.dialog.role("alert").shows();
  });
  await photograph("agents-alerts", () => openSettings(/alerts$/i));
  await photograph("agents-callers", async () => {
    await openSettings(/^(MCP|Tools)/);
    await page.button("Add a folder").shows();
    await page.evaluate("document.querySelector('.settings > .sheet-body').scrollTo(0, 9999)");
  });
  await photograph("agents-first-run", () => show("#/@studio/", ".first-run"));
  await photograph("agents-unreached", () => show("#/@lab/", ".link-banner"));
  const lose = async (): Promise<void> => {
    build.link.mend();
    await show("#/@build/");
    build.link.cut();
    await page.css(".link-banner").shows();
  };
  await photograph("agents-lost", lose);
  await page.evaluate(toChinese);
  await photograph("agents-chinese", async (width) => {
    await lose();
    await openPicker(width);
  });
}
