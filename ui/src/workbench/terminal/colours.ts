import type { ITheme } from "@xterm/xterm";

const HUES = ["Black", "Red", "Green", "Yellow", "Blue", "Magenta", "Cyan", "White"];

/** xterm.js wants plain colours, and the tokens are `light-dark()`, which only an element can resolve. */
export function colourOf(token: string): string {
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.color = `var(--${token})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

export function currentTheme(): ITheme {
  const hues = HUES.flatMap((hue) => [
    [hue.toLowerCase(), `ansi-${hue.toLowerCase()}`],
    [`bright${hue}`, `ansi-bright-${hue.toLowerCase()}`],
  ]);
  const tokens = {
    ...(Object.fromEntries(hues) as Record<string, string>),
    background: "ground",
    foreground: "text",
    cursor: "accent",
    cursorAccent: "ground",
    selectionBackground: "terminal-selection",
    scrollbarSliderBackground: "line-strong",
  };
  return Object.fromEntries(Object.entries(tokens).map(([name, token]) => [name, colourOf(token)]));
}

/** For as long as the page lives. */
export function watchTheme(changed: () => void): void {
  new MutationObserver(changed).observe(document.documentElement, { attributeFilter: ["data-theme"] });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", changed);
}
