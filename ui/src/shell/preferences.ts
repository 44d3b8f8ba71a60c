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
}

export const usePreferences = create<Preferences>()(
  persist((): Preferences => ({ theme: "system", language: "system", isRail: false, paneWidth: null }), {
    name: "preferences",
  }),
);
