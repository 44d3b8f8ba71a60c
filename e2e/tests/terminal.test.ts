import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { TerminalView } from "../../ui/src/api/generated";
import { assert, bash, eventually, finish, gate, Key, scenario, type App } from "../harness";
import { enter, screenOf } from "../harness/terminal";

const read = (app: App, name: string) => readFileSync(join(app.project, name), "utf8");
const holds = (app: App, name: string, text: string) => eventually(() => assert.equal(read(app, name), text));

scenario(
  "a terminal gets its keys, pastes in brackets, and outlives the window without answering twice",
  async (app, first) => {
    let page = first;
    const route = `#/item/${await app.add("Look around", {}, "--draft")}`;
    app.desktop.write("greeter/ask", "stty raw -echo; printf '\\033[c'; head -c 7 > answer; stty sane; echo asked");
    app.desktop.write("greeter/keys", "stty raw; printf '\\033[?2004hlistening'; head -c 20 > got; stty sane; echo");
    app.desktop.write("greeter/wide.txt", "\x1b[31m汉字\x1b[0m|\r\x1b[5C<\n");
    await page.go(route);
    await page.button("Workbench").shows();
    await page.press(Key.CONTROL, "9");
    await enter(page, "cat wide.txt; sh ask");
    await screenOf(page).says(/汉字\|<\nasked/);
    assert.equal(read(app, "answer"), "\x1b[?1;2c");

    await page.press(Key.CONTROL, Key.SHIFT, "f");
    await page.role("textbox", "Find in the terminal").fill("ASKED");
    await page.role("search").text("1 of 1").shows();
    await page.isAccessible();
    await page.press(Key.ESCAPE);
    await page.field(/^Terminal input/).isFocused();
    await page.press(Key.CONTROL, Key.SHIFT, "c");
    await page.text("Copied").shows();
    await enter(page, "sh keys");
    await screenOf(page).says(/listening/);
    for (const key of "knb") await page.press(Key.CONTROL, key);
    await page.press(Key.CONTROL, Key.SHIFT, "v");
    await holds(app, "got", "\x0b\x0e\x02\x1b[200~asked\x1b[201~");

    await enter(page, "stty size > wide");
    await screenOf(page).says(/> wide\n.*[$#]$/);
    await page.resize(420);
    await page.fits();
    await enter(page, "clear; stty size > narrow; echo $((6*7)); cat > later");
    const columns = (name: string) => Number(read(app, name).split(" ")[1]);
    await eventually(() => assert.ok(columns("narrow") > 40 && columns("narrow") < columns("wide")));

    await app.closeWindow();
    page = await app.openWindow();
    await page.go(`${route}?bench=terminal`);
    await page.field(/^Terminal input/).isFocused();
    await screenOf(page).says("42");
    await page.driver.actions().sendKeys("only this", Key.ENTER).perform();
    await holds(app, "later", "only this\n");

    await page.press(Key.CONTROL, Key.SHIFT, "t");
    await page.tab("sh 2").has("aria-selected", "true");
    await enter(page, "exit");
    await page.tab("sh 2").isGone();
    await screenOf(page).says(/only this/);
    await page.field(/^Terminal input/).isFocused();
    await page.press(Key.SHIFT, Key.ESCAPE);
    await page.tab("sh 1").isFocused();
    await page.button("Close this terminal").click();
    await page.dialog.button("End it and close").click();
    await page.text("No terminal is open.").shows();
    await eventually(async () => assert.deepEqual(await app.command<TerminalView[]>("terminal", "list"), []));
  },
  { prepare: async (app) => void (await app.serve()) },
);

scenario(
  "an Action's worktree stays under its terminal when it is merged, and then has a way out",
  async (app, page) => {
    const held = gate();
    const lines = [bash("echo hello > greeting.txt"), { ...finish(), until: held.opened }];
    const id = await app.open("Greet apart", {
      parts: [
        { objective: "Say hello", workspace: "isolated-write", lines },
        { objective: "Bring it in", type: "integrate", workspace: "integrate", sources: [1], lines: [finish()] },
      ],
    });
    await page.pane.button(/Say hello/).click();
    await page.pane.button(/^Bash/).shows();
    await page.button("Open its worktree in the Workbench").click();
    const bench = page.role("region", "Workbench");
    await bench.tab("Terminal").click();
    await enter(page, "pwd");
    await screenOf(page).says(/\/action-1\/greeter\n/);
    held.open();
    await app.reaches(id, "done");
    await bench.text(/^This worktree has been merged/).shows();
    await enter(page, "cat greeting.txt");
    await screenOf(page).says(/\nhello\n/);
    await bench.button("Close this terminal").click();
    await bench.text(/was merged and then removed/).shows();
    await page.isAccessible();
    await bench.button("Open the item's folder").click();
    await enter(page, "pwd");
    await screenOf(page).says(/\/home\/greeter\n/);
  },
);
