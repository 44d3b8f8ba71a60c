import { useSyncExternalStore } from "react";
import { usePreferences } from "./preferences";

const SIDEBAR = 232;
const RAIL = 52;
const DRAWER_BELOW = 720;
const NARROW_BELOW = 760;

export interface Layout {
  hasDrawer: boolean;
  sidebarWidth: number;
  /** What is left beside the sidebar. */
  width: number;
  /** There is room for one lane or pane only. */
  isNarrow: boolean;
}

function layoutOf(windowWidth: number, isRail: boolean): Layout {
  const hasDrawer = windowWidth < DRAWER_BELOW;
  const sidebarWidth = hasDrawer ? 0 : isRail ? RAIL : SIDEBAR;
  const width = windowWidth - sidebarWidth;
  return { hasDrawer, sidebarWidth, width, isNarrow: width < NARROW_BELOW };
}

function watch(notify: () => void): () => void {
  addEventListener("resize", notify);
  return () => removeEventListener("resize", notify);
}

export function useLayout(): Layout {
  return layoutOf(
    useSyncExternalStore(watch, () => innerWidth),
    usePreferences(({ isRail }) => isRail),
  );
}

export function isNarrowNow(): boolean {
  return layoutOf(innerWidth, usePreferences.getState().isRail).isNarrow;
}
