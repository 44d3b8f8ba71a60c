import { create } from "zustand";
import type { ItemSummary, Project, ScheduleView, SessionView } from "../api/generated";

export const SETTINGS_TABS = [
  "general",
  "providers",
  "work",
  "vps",
  "tools",
  "forges",
  "agents",
  "upkeep",
  "desktop",
] as const;
export type SettingsTab = (typeof SETTINGS_TABS)[number];

/** What lies over the page. There is one at a time. */
export type Overlay =
  | { type: "drawer" }
  | { type: "palette" }
  | { type: "create"; follows?: { id: string; title: string; workspace: string } }
  | { type: "settings"; tab: SettingsTab; back?: Overlay }
  | { type: "reschedule"; item: ItemSummary }
  | { type: "editSchedule" | "scheduleAgain"; schedule: ScheduleView }
  | { type: "extend"; item: string }
  /** With no `project` it creates one, and puts the Session `adopts` into it. */
  | { type: "project"; project?: Project; adopts?: string }
  | { type: "deleteProject"; project: Project }
  | { type: "moveSession" | "deleteSession"; session: SessionView }
  /** An item from a composer, which before its first message has no Session. */
  | { type: "handOver"; session?: string };

interface Overlays {
  overlay: Overlay | null;
  /** The one that is to stay open through a switch of Agents, or that did. */
  carried?: Overlay;
}

export const useOverlay = create<Overlays>(() => ({ overlay: null }));

export function openOverlay(overlay: Overlay): void {
  useOverlay.setState({ overlay });
}

/** For a setting that a dialog needs. Closing Settings leads back to that dialog. */
export function visitSettings(tab: SettingsTab): void {
  useOverlay.setState(({ overlay }) => ({ overlay: { type: "settings", tab, back: overlay ?? undefined } }));
}

export function closeOverlay(): void {
  useOverlay.setState({ overlay: null });
}
