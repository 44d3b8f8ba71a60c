import type { ReactNode } from "react";
import type { ItemSummary } from "../api/generated";
import { useText } from "../i18n";

/** Flags that only say that a schedule found all in order are no warning. */
export function FlagCount({ item }: { item: ItemSummary }): ReactNode {
  const t = useText();
  if (item.nothingToDo) return <span>{t.item.nothingToDo}</span>;
  return item.flagged > 0 && <span className="tone-warning">{t.item.flagged(item.flagged)}</span>;
}
