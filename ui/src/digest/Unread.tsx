import type { ReactNode } from "react";
import { useOverview } from "../api/overview";
import { useText } from "../i18n";

export function UnreadMark(): ReactNode {
  const t = useText();
  return <span className="unread" role="img" aria-label={t.away.unread} title={t.away.unread} />;
}

export function UnreadCount(): ReactNode {
  const t = useText();
  const count = useOverview().data?.unread ?? 0;
  const name = t.away.unreadCount(count);
  return (
    count > 0 && (
      <span className="waiting news" role="img" aria-label={name} title={name}>
        {t.format.compact(count)}
      </span>
    )
  );
}
