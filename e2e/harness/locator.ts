import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Key, type WebDriver, type WebElement } from "selenium-webdriver";
import { eventually } from "./wait";

type Name = string | RegExp;
type Step = { role: string; name?: Name } | { label: Name } | { text: Name } | { css: string };

const LIBRARY = readFileSync(
  createRequire(import.meta.url).resolve("@testing-library/dom/dist/@testing-library/dom.umd.min.js"),
  "utf8",
);

/** Runs in the page. Its answer is null until the library has been put there. */
const FIND = `
  const library = window.TestingLibraryDom;
  if (!library) return null;
  const name = (given) => (given?.pattern ? new RegExp(given.pattern, given.flags) : given ?? undefined);
  const within = (root, step) =>
    step.role ? library.queryAllByRole(root, step.role, { name: name(step.name), hidden: true })
    : step.label ? library.queryAllByLabelText(root, name(step.label))
    : step.text ? library.queryAllByText(root, name(step.text))
    : [...root.querySelectorAll(step.css)];
  const isShown = (element) =>
    !element.closest("[inert]") && element.getClientRects().length > 0 && getComputedStyle(element).visibility !== "hidden";
  return JSON.parse(arguments[0]).reduce(
    (roots, step) => [...new Set(roots.flatMap((root) => within(root, step)))].filter(isShown),
    [document.body],
  );`;

/** A menu or a tab acts as the mouse goes down. A plain button acts only if it is still there as that comes up. */
const AIM = `
  const [element] = arguments;
  const moments = element.matches("button:not([aria-haspopup], [role]), a") ? ["pointerdown", "click"] : ["pointerdown"];
  const due = (window.dueHits = new Set(moments));
  for (const moment of moments)
    addEventListener(moment, ({ target }) => element.contains(target) && due.delete(moment), { capture: true, once: true });`;

const serialise = (steps: Step[]): string =>
  JSON.stringify(steps, (_, value) =>
    value instanceof RegExp ? { pattern: value.source, flags: value.flags } : value,
  );

/**
 * A way to something that the user can see, by role and name as a screen reader would find it. It is looked for anew
 * at each use, and every use waits. What lies behind a dialog is not found.
 */
export class Locator {
  constructor(
    protected readonly driver: WebDriver,
    private readonly steps: Step[] = [],
  ) {}

  role(role: string, name?: Name): Locator {
    return this.and({ role, name });
  }
  button(name: Name): Locator {
    return this.role("button", name);
  }
  link(name: Name): Locator {
    return this.role("link", name);
  }
  tab(name: Name): Locator {
    return this.role("tab", name);
  }
  field(label: Name): Locator {
    return this.and({ label });
  }
  text(text: Name): Locator {
    return this.and({ text });
  }
  css(css: string): Locator {
    return this.and({ css });
  }

  /** What matches now, without waiting. */
  async all(): Promise<WebElement[]> {
    const found = await this.driver.executeScript<WebElement[] | null>(FIND, serialise(this.steps));
    if (found) return found;
    await this.driver.executeScript(`(function () { ${LIBRARY}\n }).call(window)`);
    return this.all();
  }

  /** Repeats `act` on the first match until it succeeds. */
  use<Value>(act: (element: WebElement) => Promise<Value>): Promise<Value> {
    return eventually(async () => {
      const [element] = await this.all();
      assert.ok(element, `Nothing shows for ${serialise(this.steps)}`);
      return act(element);
    });
  }

  async shows(): Promise<void> {
    await this.use(async () => undefined);
  }

  isGone(): Promise<void> {
    return this.counts(0);
  }

  counts(count: number): Promise<void> {
    return eventually(async () => assert.equal((await this.all()).length, count, `Count of ${serialise(this.steps)}`));
  }

  /** A field's value, or else the text. */
  says(expected: Name): Promise<void> {
    return this.use(async (element) => {
      const read = "const [it] = arguments; return it.matches('input, textarea') ? it.value : it.innerText.trim()";
      const text = await this.driver.executeScript<string>(read, element);
      if (typeof expected === "string") assert.equal(text, expected);
      else assert.match(text, expected);
    });
  }

  has(attribute: string, value: string): Promise<void> {
    return this.use(async (element) => assert.equal(await element.getAttribute(attribute), value, attribute));
  }

  isFocused(): Promise<void> {
    return this.use(async (element) =>
      assert.ok(await this.driver.executeScript("return arguments[0] === document.activeElement", element), "No focus"),
    );
  }

  /** The page may move between aiming, pressing and letting go. A click that missed is made again. */
  click(): Promise<void> {
    return this.use(async (element) => {
      assert.ok(await element.isEnabled(), `${serialise(this.steps)} is disabled`);
      await this.driver.executeScript(AIM, element);
      await element.click();
      const wasHit = await this.driver.executeScript("return window.dueHits.size === 0");
      assert.ok(wasHit, `The click missed ${serialise(this.steps)}`);
    });
  }

  /** Replaces what the field holds. WebDriver's own `clear` does not reach React. */
  fill(text: string): Promise<void> {
    return this.use(async (element) => {
      await this.driver.executeScript("arguments[0].focus(); arguments[0].select()", element);
      await this.driver.actions().sendKeys(Key.BACK_SPACE).perform();
      if (text) await element.sendKeys(text);
      assert.equal(await element.getAttribute("value"), text);
    });
  }

  private and(step: Step): Locator {
    return new Locator(this.driver, [...this.steps, step]);
  }
}
