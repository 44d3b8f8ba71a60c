// What the page and the desktop program tell each other about the window. src-tauri/src/page.rs is the other end.
import type { Mutation } from "@tanstack/react-query";
import { Channel } from "@tauri-apps/api/core";
import { useAgents } from "../api/agents";
import { cacheOf, refresh } from "../api/cache";
import { command } from "../api/client";
import { currentText } from "../i18n";
import { closeOverlay, useOverlay } from "./overlay";
import { usePreferences } from "./preferences";
import { href, NEW_ITEM } from "./route";

export type Call = { type: "go"; route: string } | { type: "closing" } | { type: "changed" };

export interface Standing {
  startsAtLogin: boolean;
  hasTray: boolean;
  notificationProblem: string | null;
}

export const STANDING = ["desktop"];
const RESIZE_PAUSE_MILLIS = 400;

export const standing = (): Promise<Standing> => command("desktop");
export const startAtLogin = (on: boolean): Promise<void> => command("start_at_login", { on });
export const quit = (): Promise<void> => command("quit");

let reported: Promise<unknown> = Promise.resolve();

/** One at a time, so that an earlier report cannot overtake a later one. */
function report(): Promise<unknown> {
  const send = (): Promise<void> => {
    const language = currentText().locale === "zh-CN" ? "zh-CN" : "en";
    return command("report", { sight: { route: location.hash || "#/", language, size: [innerWidth, innerHeight] } });
  };
  return (reported = reported.then(send, send));
}

/** Of an Agent that is not selected only settings count, since all else waits for the user's return. */
function isSaving(): boolean {
  const isOfSettings = ({ options }: Mutation): boolean => options.scope?.id === "configure";
  const others = useAgents.getState().rows.map(({ name }) => cacheOf(name).isMutating({ predicate: isOfSettings }));
  return cacheOf().isMutating() > 0 || others.some(Boolean);
}

/** Drafts are stored at each key. A setting is saved when its field is left, which closing the window does not do. */
async function settle(): Promise<void> {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  do await new Promise((resolve) => setTimeout(resolve, 20));
  while (isSaving());
  await report().finally(() => command("settled"));
}

function hear(call: Call): void {
  switch (call.type) {
    case "go":
      if (call.route === NEW_ITEM && useOverlay.getState().overlay?.type === "create") return;
      closeOverlay();
      location.hash = call.route === NEW_ITEM ? href({ page: "new" }) : call.route;
      return;
    case "closing":
      return void settle();
    case "changed":
      return void refresh(STANDING);
  }
}

/** For as long as the page lives. */
export async function attendDesktop(): Promise<void> {
  let resizing: ReturnType<typeof setTimeout> | undefined;
  addEventListener("hashchange", () => void report());
  addEventListener("resize", () => {
    clearTimeout(resizing);
    resizing = setTimeout(() => void report(), RESIZE_PAUSE_MILLIS);
  });
  usePreferences.subscribe((now, before) => now.language !== before.language && void report());
  await Promise.all([command("attend", { channel: new Channel<Call>(hear) }), report()]);
}
