import { Columns2 } from "lucide-react";
import type { ReactNode } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { IconButton } from "../components/Button";
import { useText } from "../i18n";

/** One choice for every diff in the window. */
export const useDiffLayout = create<{ isSplit: boolean }>()(
  persist((): { isSplit: boolean } => ({ isSplit: false }), { name: "diffs" }),
);

export function LayoutButton(): ReactNode {
  const t = useText();
  const { isSplit } = useDiffLayout();
  return (
    <IconButton
      label={t.diff.sideBySide}
      icon={Columns2}
      aria-pressed={isSplit}
      onPress={() => useDiffLayout.setState({ isSplit: !isSplit })}
    />
  );
}
