import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import axe from "axe-core";
import type { WebDriver } from "selenium-webdriver";
import { Locator } from "./locator";
import { eventually } from "./wait";

const AXE = `
  const done = arguments[0];
  axe.run({ resultTypes: ["violations"] }).then(({ violations }) => done(
    violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map((node) => id + ": " + node.html.slice(0, 200) + " " + node.failureSummary)),
  ), (error) => done([String(error)]));`;

const AT_REST = `
  const done = arguments[0];
  const ending = document.getAnimations().filter((one) => one.effect.getTiming().iterations !== Infinity);
  Promise.allSettled([document.fonts.ready, ...ending.map((one) => one.finished)])
    .then(() => requestAnimationFrame(() => requestAnimationFrame(() => done())));`;

/** Under the plain renderer, WebKit's screenshot waits for the next paint. One pixel that cannot be seen supplies it. */
const KEEP_PAINTING = `
  const dot = document.body.appendChild(document.createElement("div"));
  Object.assign(dot.style, { position: "fixed", inset: "0 auto auto 0", width: "1px", height: "1px", zIndex: 9999 });
  const timer = setInterval(() => (dot.style.background = dot.style.background ? "" : "#00000001"), 50);
  window.stopPainting = () => (clearInterval(timer), dot.remove());`;

/** The whole window. */
export class Page extends Locator {
  declare readonly driver: WebDriver;

  readonly dialog = this.css("[role$=dialog]");
  readonly sidebar = this.role("navigation", "Navigation");
  readonly conversation = this.role("log", "Conversation");
  readonly info = this.role("tabpanel");
  readonly pane = this.role("region", "Actions");
  readonly status = this.css("header [role=status]");

  lane(name: "In progress" | "Needs attention" | "Closed"): Locator {
    return this.role("region", name);
  }

  async openSettings(tab: string | RegExp): Promise<void> {
    await this.button("Settings").click();
    await this.tab(tab).click();
  }

  /** Presses the keys together, in whatever has the focus. */
  async press(...keys: string[]): Promise<void> {
    const actions = this.driver.actions();
    for (const key of keys) actions.keyDown(key);
    for (const key of keys.toReversed()) actions.keyUp(key);
    await actions.perform();
  }

  async type(text: string): Promise<void> {
    await this.driver.switchTo().activeElement().sendKeys(text);
  }

  /** Opens a menu or a list, and picks from it. */
  async choose(opener: Locator, name: string | RegExp): Promise<void> {
    await opener.click();
    await this.css(".popover").text(name).click();
    await this.css(".popover").isGone();
  }

  /** Gives files to the Attach button that is in front. */
  async attach(...paths: string[]): Promise<void> {
    await this.button("Attach files").shows();
    const inputs = await this.driver.findElements({ css: "input[type=file]" });
    await inputs[inputs.length - 1].sendKeys(paths.join("\n"));
  }

  evaluate<Value>(expression: string): Promise<Value> {
    return this.driver.executeScript(`return ${expression}`);
  }

  async go(route: string): Promise<void> {
    await this.driver.executeScript("location.hash = arguments[0]", route);
  }

  async reload(): Promise<void> {
    await this.driver.navigate().refresh();
    await this.css("main").shows();
  }

  /** The size is the page's, without the window's frame. */
  async resize(width: number, height = 860): Promise<void> {
    await this.driver.manage().window().setRect({ width, height });
    await eventually(async () => assert.deepEqual(await this.evaluate("[innerWidth, innerHeight]"), [width, height]));
  }

  /** Paints the page as the setting would, and leaves the open screen as it is. */
  async paint(theme: "light" | "dark"): Promise<void> {
    await this.driver.executeScript("document.documentElement.dataset.theme = arguments[0]", theme);
    await this.driver.executeAsyncScript(AT_REST);
  }

  /** axe-core finds nothing serious on this screen, in either theme. */
  async isAccessible(): Promise<void> {
    if (!(await this.evaluate("'axe' in window"))) await this.driver.executeScript(axe.source);
    for (const theme of ["dark", "light"] as const) {
      await this.paint(theme);
      assert.deepEqual(await this.driver.executeAsyncScript(AXE), [], `axe-core, in the ${theme} theme`);
    }
  }

  /** It is neither scrolled away nor covered. */
  inSight(locator: Locator): Promise<void> {
    const isOnTop = `const { x, y, height } = arguments[0].getBoundingClientRect();
      return arguments[0].contains(document.elementFromPoint(x + 2, y + height / 2))`;
    return locator.use(async (it) => assert.ok(await this.driver.executeScript(isOnTop, it), "It is out of sight."));
  }

  /** No part of the frame is wider than its place. */
  async fits(): Promise<void> {
    const frame =
      "body, main, .sidebar, .bar, .cards, .item-main, .info-panel, .feed-scroll, .pane, .workbench, .sheet-body, .page-scroll, .session-list";
    const spilling = `[...document.querySelectorAll("${frame}")]
      .filter((part) => part.scrollWidth > part.clientWidth + 1).map((part) => part.className || part.tagName)`;
    await eventually(async () => assert.deepEqual(await this.evaluate(spilling), []));
  }

  async photograph(path: string): Promise<void> {
    await this.driver.executeAsyncScript(AT_REST);
    mkdirSync(dirname(path), { recursive: true });
    await this.driver.executeScript(KEEP_PAINTING);
    writeFileSync(path, await this.driver.takeScreenshot(), "base64");
    await this.driver.executeScript("window.stopPainting()");
  }
}
