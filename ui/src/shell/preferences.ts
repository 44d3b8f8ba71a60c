import { create } from "zustand";
import { persist } from "zustand/middleware";

export type Theme = "system" | "light" | "dark";
export type Language = "system" | "en" | "zh-CN";

interface Preferences {
  theme: Theme;
  language: Language;
  isRail: boolean;
  /** In pixels. `null` until the user moves the divider. */
  paneWidth: number | null;
  benchWidth: number | null;
  /** The Workbench fills the window even where it would fit beside the work. */
  isBenchWide: boolean;
  /** The Sessions' sidebar has the icon that leads to Work Center. */
  hasEntry: boolean;
}

export const usePreferences = create<Preferences>()(
  persist(
    (): Preferences => ({
      theme: "system",
      language: "system",
      isRail: false,
      paneWidth: null,
      benchWidth: null,
      isBenchWide: false,
      hasEntry: true,
    }),
    {
      name: "preferences",
    },
  ),
);
