import { ask, finish, forever, gate, Key, scenario, solo } from "../harness";

scenario("the sidebar follows unfinished Actions, newest first, whatever the board shows", async (app, page) => {
  const reading = gate();
  await app.add("Survey the parser", {
    parts: [
      {
        objective: "Read the lexer",
        type: "research",
        workspace: "read",
        lines: [{ ...finish(), until: reading.opened }],
      },
      { objective: "Read the grammar", type: "research", workspace: "read", lines: [ask("Which dialect?")] },
    ],
  });
  const twigs = page.sidebar.css(".twigs");
  await twigs.says(/^Read the grammar\s+Waiting\s+Researcher\s+.+\s+Read the lexer\s+Running\s+Researcher/);

  await page.role("searchbox").fill("nothing has this name");
  await page.css(".card").isGone();
  await page.sidebar.button(/^Actions of Survey/).click();
  await twigs.isGone();
  await page.sidebar.button(/^Actions of Survey/).click();
  await twigs.link(/Read the lexer/).click();
  await page.pane.role("heading", "Action 1").shows();

  reading.open();
  await twigs.role("link").counts(1);
  await page.choose(page.button("More"), "Cancel item");
  await page.isAccessible();
  await page.dialog.button("Cancel item").click();
  await page.sidebar.text("Nothing is under way.").shows();
});

scenario("the sidebar collapses to a rail that is remembered, and is a drawer when narrow", async (app, page) => {
  await app.add("Keep working", solo([forever()]));
  await page.button("Collapse sidebar").click();
  await page.reload();
  await page.sidebar.button("Expand sidebar").shows();
  await page.sidebar.link(/Keep working/).isGone();
  await page.sidebar.button("New work item").shows();
  await page.isAccessible();

  await page.resize(420);
  await page.button("Open navigation").click();
  await page.isAccessible();
  await page.dialog.link(/Keep working/).click();
  await page.dialog.isGone();
  await page.role("heading", "Keep working").shows();
  await page.button("Open navigation").click();
  await page.dialog.shows();
  await page.press(Key.ESCAPE);
  await page.dialog.isGone();
});
