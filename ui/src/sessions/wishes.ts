// Commands that lead to a field, which takes the focus as soon as it shows.
import { selected, statePerAgent } from "../api/selection";
import { focusChatComposer, NEW_CHAT } from "../chat/drafts";
import { layoutNow } from "../shell/layout";
import { closeOverlay, openOverlay } from "../shell/overlay";
import { usePreferences } from "../shell/preferences";
import { currentRoute, go, showsSessions, type SessionRoute } from "../shell/route";
import { lastPage, routeTo } from "./memory";

interface Wishes {
  /** What the search holds. It stays while a result is read. */
  typed: string;
  wantsSearch: boolean;
  /** The Session whose title is being edited. */
  renamed: string | null;
}

export const useWishes = statePerAgent<Wishes>({ typed: "", wantsSearch: false, renamed: null });

/** Closes a Workbench that would cover the Session's title and composer. */
function uncover(route: SessionRoute): void {
  go(layoutNow().doesBenchFill ? { ...route, bench: undefined } : route);
}

/** By then the field is uncovered, and a menu that closed has given the focus back. */
function afterPaint(run: () => void): void {
  requestAnimationFrame(() => setTimeout(run));
}

export function beginSearch(): void {
  if (!showsSessions(currentRoute())) go(lastPage(selected()));
  if (layoutNow().hasDrawer) openOverlay({ type: "drawer" });
  else usePreferences.setState({ isRail: false });
  useWishes.setState({ wantsSearch: true });
}

export function beginRenaming(id: string): void {
  closeOverlay();
  uncover(routeTo(id));
  afterPaint(() => useWishes.setState({ renamed: id }));
}

export function beginWriting(): void {
  const route = currentRoute();
  if (route.page === "session") uncover(route);
  afterPaint(() => focusChatComposer(route.page === "session" ? route.id : NEW_CHAT));
}
