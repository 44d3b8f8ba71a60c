import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { assert, CHECK, complete, eventually, Key, MEND, scenario, solo, type App, type Page } from "../harness";
import { ROOT } from "../harness/app";
import { pdfOf } from "../harness/pdf";

const put = (app: App, path: string, content: string | Buffer) => app.desktop.write(`greeter/${path}`, content);
const holds = (app: App, path: string, text: string) =>
  eventually(async () => assert.equal(readFileSync(join(app.project, path), "utf8"), text));
const row = (page: Page, name: string | RegExp) => page.role("treeitem", name);
const editor = (page: Page) => page.css(".cm-content");

async function openFiles(app: App, file?: string): Promise<string> {
  const id = await app.add("Look around", solo(MEND), "--draft");
  await app.page.go(`#/item/${id}?bench=files${file ? `&file=${encodeURIComponent(file)}` : ""}`);
  return id;
}

async function typeAtTheStart(page: Page, text: string): Promise<void> {
  await editor(page).click();
  await page.press(Key.CONTROL, Key.HOME);
  await page.driver.actions().sendKeys(text).perform();
}

scenario("unsaved edits outlive the window, and meet a change on disk with both versions", async (app, page) => {
  put(app, "my 笔记.txt", "\ufeffone\r\ntwo\nthree");
  const id = await openFiles(app, "my 笔记.txt");
  await page.text("Mixed line ends · BOM").shows();
  await typeAtTheStart(page, "A ");
  await page.press(Key.CONTROL, "s");
  await holds(app, "my 笔记.txt", "\ufeffA one\r\ntwo\nthree");
  await page.role("img", "Not saved").isGone();
  put(app, "my 笔记.txt", "one\r\ntwo\r\n");
  await editor(page).says("one\ntwo");

  await typeAtTheStart(page, "mine ");
  await row(page, "greeting.txt").click();
  await editor(page).says("helo");
  await app.closeWindow();
  put(app, "my 笔记.txt", "theirs\r\ntwo\r\n");
  page = await app.openWindow();
  await page.go(`#/item/${id}?bench=files`);
  await page.button(/my 笔记\.txt ?Not saved/).click();
  await page.css(".cm-deletedLine").says("theirs");
  await page.css(".cm-changedLine").says("mine one");
  await page.isAccessible();
  await page.press(Key.CONTROL, "s");
  await holds(app, "my 笔记.txt", "theirs\r\ntwo\r\n");
  await page.button("Save my version").click();
  await holds(app, "my 笔记.txt", "mine one\r\ntwo\r\n");

  await page.role("img", "Not saved").isGone();
  await typeAtTheStart(page, "again ");
  rmSync(join(app.project, "my 笔记.txt"));
  await page.text(/^This file is gone from the disk/).shows();
  put(app, "my 笔记.txt", "back\n");
  await page.button("Use the disk's version").click();
  await editor(page).says("back");
  await page.role("img", "Not saved").isGone();
});

scenario(
  "the tree follows the disk and Git, and files are made, renamed, found and trashed by keyboard",
  async (app, page) => {
    put(app, "src/main.rs", "// First\nfn needle() {}\n");
    await app.desktop.run(
      "sh",
      "-c",
      "cd greeter && git init -q && git add . && git -c user.name=T -c user.email=t@example.invalid commit -qm First",
    );
    await openFiles(app);
    await row(page, "src").click();
    await row(page, "main.rs").shows();
    put(app, "src/-two\nlines", "");
    put(app, "greeting.txt", "hello\n");
    await row(page, /^-two↵lines ?Untracked/).shows();
    await row(page, /^greeting\.txt ?Changed/).shows();
    await page.isAccessible();

    await page.press(Key.SHIFT, Key.F10);
    await page.role("menuitem", "New file").click();
    await page.dialog.field("Name").fill("../../out.txt");
    await page.press(Key.ENTER);
    await page.dialog.role("alert").says(/outside the workspace/);
    await page.dialog.field("Name").fill("deep/new.txt");
    await page.press(Key.ENTER);
    await page.role("textbox", "src/deep/new.txt").isFocused();
    await page.driver.actions().sendKeys("is", Key.ENTER, "kept").perform();
    await row(page, /^new\.txt/).click();
    await page.press(Key.F2);
    await page.dialog.field("Name").fill("新.txt");
    await page.press(Key.ENTER);
    await page.role("textbox", "src/deep/新.txt").says("is\nkept");
    await page.button("Save").click();
    await holds(app, "src/deep/新.txt", "is\nkept");
    await row(page, /^新\.txt/).click();
    await page.press(Key.DELETE);
    await page.dialog.button("Move to trash").click();
    await row(page, /^新\.txt/).isGone();
    assert.ok(existsSync(join(app.desktop.home, ".local/share/Trash/files/新.txt")));

    await page.press(Key.CONTROL, "p");
    await page.role("option", /main\.rs/).shows();
    await page.isAccessible();
    await page.type(`grtg${Key.ENTER}`);
    await page.role("textbox", "greeting.txt").isFocused();
    await page.press(Key.CONTROL, "f");
    await page.css(".cm-search").field("Find").isFocused();
    await page.press(Key.ESCAPE);
    await page.press(Key.CONTROL, Key.SHIFT, "f");
    await page.role("textbox", "Search in files").isFocused();
    await page.type("NEEDLE");
    await page.text("1 line in 1 file.").shows();
    await page.press(Key.ARROW_DOWN);
    await page.press(Key.ENTER);
    await page.css(".cm-activeLine .hljs-keyword").says("fn");
    await page.isAccessible();
  },
);

scenario("outputs and links open in the viewer, which previews what it can and damages nothing", async (app, page) => {
  put(app, "docs/read me.md", "# Title\n\n![Logo](../logo.png) [Paper](paper.pdf) [Up](../../x) <script>1</script>\n");
  put(app, "logo.png", readFileSync(join(ROOT, "icons/32x32.png")));
  put(app, "docs/paper.pdf", pdfOf("First page", "第二页"));
  put(app, "latin.txt", Buffer.from("caf\xe9", "latin1"));
  put(app, "data.bin", "a\0b");
  symlinkSync(app.desktop.write("secret.txt", "secret"), join(app.project, "leak"));
  const told = join(app.desktop.root, "told");
  writeFileSync(join(app.desktop.root, "bin/code"), `#!/bin/sh\necho "$@" >'${told}'\n`, { mode: 0o755 });
  const links = `[Notes](docs/read%20me.md), [Hosts](/etc/hosts), [Site](https://example.invalid/)`;
  await app.open("Mend the greeting", { ...solo(MEND), coordinator: [complete(links)] }, "--check", CHECK);
  await page.status.says("Done");
  await page.tab(/^Outputs/).click();
  await page.info.button("greeting.txt").click();
  await editor(page).says("hello");
  await page.button("Open in your editor").click();
  await eventually(async () => assert.equal(readFileSync(told, "utf8"), `--goto ${app.project}/greeting.txt:1\n`));
  await typeAtTheStart(page, "oh ");
  await page.button("Save").click();
  await page.text("Done, with 0 of 1 criterion verified").shows();

  await page.conversation.text("Hosts").shows();
  await page.link("Hosts").isGone();
  await page.link("Site").click();
  await eventually(async () => assert.deepEqual(app.desktop.opened(), ["https://example.invalid/"]));
  await page.link("Notes").click();
  await page.role("heading", "Title").shows();
  await page.role("img", "Logo").has("naturalWidth", "32");
  await page.role("article", "docs/read me.md").says(/Up <script>1<\/script>/);
  await page.link("Up").isGone();
  await page.isAccessible();
  await page.link("Paper").click();
  await page.role("document", "paper.pdf").says(/First page\s+第二页/);
  await page.isAccessible();

  await row(page, "logo.png").click();
  await page.text("32 × 32").shows();
  await row(page, "data.bin").click();
  await page.text(/^This is a binary file/).shows();
  await row(page, "leak").click();
  await page.role("alert").says(/outside the workspace/);
  await row(page, "latin.txt").click();
  await page.text(/^Read-only: the file is not UTF-8/).shows();
  await typeAtTheStart(page, "x");
  await editor(page).says("caf\ufffd");

  await page.resize(420);
  await page.button("Show the list of files").click();
  await page.role("tree").isFocused();
  await editor(page).isGone();
  await page.fits();
});
