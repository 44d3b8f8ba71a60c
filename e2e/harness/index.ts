import { join } from "node:path";
import { test } from "node:test";
import { App, ROOT, type Options } from "./app";
import type { Page } from "./page";

export { default as assert } from "node:assert/strict";
export { Key } from "selenium-webdriver";
export type { App } from "./app";
export type { Page } from "./page";
export * from "./schedules";
export * from "./script";
export { eventually } from "./wait";

/**
 * A test with a desktop, an app and a model of its own. If it fails, it prints what the programs said, and the window's
 * picture is kept in e2e/failures.
 */
export function scenario(name: string, body: (app: App, page: Page) => Promise<void>, options: Options = {}): void {
  void test(name, { timeout: 600_000 }, async (context) => {
    const app = new App();
    context.after(() => app.close());
    await app.start(options);
    try {
      await body(app, app.page);
    } catch (thrown) {
      for (const account of [...app.desktop.accounts(), app.log()]) context.diagnostic(account);
      const picture = join(ROOT, "e2e/failures", `${name.replace(/\W+/g, "-").slice(0, 60)}.png`);
      await app.page.photograph(picture).catch(() => context.diagnostic("The window could not be photographed."));
      throw thrown;
    }
  });
}
