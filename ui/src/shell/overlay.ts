import { create } from "zustand";

export type SettingsTab = "general" | "providers" | "work" | "vps";

/** What lies over the page. There is one at a time. */
export type Overlay =
  | { type: "drawer" }
  | { type: "palette" }
  | { type: "create"; follows?: { id: string; title: string; workspace: string } }
  | { type: "settings"; tab: SettingsTab }
  | { type: "extend"; item: string };

export const useOverlay = create<{ overlay: Overlay | null }>(() => ({ overlay: null }));

export function openOverlay(overlay: Overlay): void {
  useOverlay.setState({ overlay });
}

export function closeOverlay(): void {
  useOverlay.setState({ overlay: null });
}
