import { Key } from "selenium-webdriver";
import type { Locator } from "./locator";
import type { Page } from "./page";

/** The rows that the terminal in front shows. */
export const screenOf = (page: Page): Locator => page.css(".xterm-rows");

/** Types a line into the terminal, once that has the focus and a prompt. */
export async function enter(page: Page, line: string): Promise<void> {
  await page.field(/^Terminal input/).isFocused();
  await screenOf(page).says(/[$#]$/);
  await page.driver.actions().sendKeys(line, Key.ENTER).perform();
}
