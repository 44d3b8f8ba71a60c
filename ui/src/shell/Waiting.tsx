import type { ReactNode } from "react";
import { useLane } from "../board/view";
import { useText } from "../i18n";

/** How many items and schedules are blocked on the user. */
export function Waiting(): ReactNode {
  return <WaitingCount total={useLane("needs_attention").total ?? 0} />;
}

export function WaitingCount({ total }: { total: number }): ReactNode {
  const t = useText();
  return (
    total > 0 && (
      <span className="waiting" role="img" aria-label={t.sidebar.waiting(total)} title={t.sidebar.waiting(total)}>
        {t.format.compact(total)}
      </span>
    )
  );
}
