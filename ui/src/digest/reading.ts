import { useEffect } from "react";
import { useIsLive } from "../api/agents";
import { keys, refresh } from "../api/cache";
import { ask } from "../api/client";
import type { ItemSummary } from "../api/generated";

/** Takes the unread mark from the open item, once the user can be looking at it. */
export function useMarkRead(item: ItemSummary | undefined): void {
  const isLive = useIsLive();
  const [id, version] = item?.unread && isLive ? [item.id, item.version] : [];
  useEffect(() => {
    if (id === undefined) return;
    const mark = (): void => {
      if (document.visibilityState !== "visible" || !document.hasFocus()) return;
      // If it fails the mark stays, and the next look tries again.
      ask("done", { type: "markRead", item: id }).then(
        () => refresh(keys.item(id)),
        () => undefined,
      );
    };
    mark();
    addEventListener("focus", mark);
    document.addEventListener("visibilitychange", mark);
    return () => {
      removeEventListener("focus", mark);
      document.removeEventListener("visibilitychange", mark);
    };
  }, [id, version]);
}
