import { useSyncExternalStore } from "react";
import { usePreferences } from "./preferences";

const SIDEBAR = 232;
const RAIL = 52;
const DRAWER_BELOW = 720;
const NARROW_BELOW = 760;
const BENCH_BESIDE_FROM = 1000;

export interface Layout {
  hasDrawer: boolean;
  sidebarWidth: number;
  /** What is left beside the sidebar. */
  width: number;
  /** There is room for one lane or pane only. */
  isNarrow: boolean;
  /** The Workbench fits beside the work. */
  hasRoomForBench: boolean;
  doesBenchFill: boolean;
}

function layoutOf(windowWidth: number, isRail: boolean, isBenchWide: boolean): Layout {
  const hasDrawer = windowWidth < DRAWER_BELOW;
  const sidebarWidth = hasDrawer ? 0 : isRail ? RAIL : SIDEBAR;
  const width = windowWidth - sidebarWidth;
  const hasRoomForBench = width >= BENCH_BESIDE_FROM;
  const doesBenchFill = isBenchWide || !hasRoomForBench;
  return { hasDrawer, sidebarWidth, width, isNarrow: width < NARROW_BELOW, hasRoomForBench, doesBenchFill };
}

function watch(notify: () => void): () => void {
  addEventListener("resize", notify);
  return () => removeEventListener("resize", notify);
}

export function useLayout(): Layout {
  return layoutOf(
    useSyncExternalStore(watch, () => innerWidth),
    usePreferences(({ isRail }) => isRail),
    usePreferences(({ isBenchWide }) => isBenchWide),
  );
}

export function layoutNow(): Layout {
  const { isRail, isBenchWide } = usePreferences.getState();
  return layoutOf(innerWidth, isRail, isBenchWide);
}
