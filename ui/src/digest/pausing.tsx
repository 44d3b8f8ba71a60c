import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { keys, refresh } from "../api/cache";
import { useCanChange } from "../api/change";
import { ask } from "../api/client";
import { useOverview } from "../api/overview";
import { Button } from "../components/Button";
import { Note } from "../components/feedback";
import { announce, complain, warn } from "../components/toast";
import { currentText, useText } from "../i18n";

/** Pauses or resumes all, and says what that came to. */
export async function sweep(type: "pauseAll" | "resumeAll"): Promise<void> {
  const t = currentText();
  try {
    const { items, schedules, sessions, left } = await ask("swept", { type });
    const counts = t.away.swept[type](items.length, schedules.length);
    const stopped = t.away.stopped(sessions.length);
    const done =
      sessions.length === 0 ? counts : items.length + schedules.length > 0 ? `${counts} ${stopped}` : stopped;
    if (left.length === 0) announce(done);
    else warn(`${done} ${t.away.left(t.format.list(left.map(({ title }) => `“${title.slice(0, 60)}”`)))}`);
  } catch (thrown) {
    complain(thrown);
  }
  void refresh(keys.overview);
}

export function PausedBanner(): ReactNode {
  const t = useText();
  const canChange = useCanChange();
  const { mutate, isPending } = useMutation({ mutationFn: () => sweep("resumeAll") });
  const resume = (
    <Button isPending={isPending} isDisabled={!canChange} onPress={() => mutate()}>
      {t.away.resumeAll}
    </Button>
  );
  return (
    useOverview().data?.allPaused && (
      <div className="paused-banner">
        <Note tone="info" aside={resume}>
          {t.away.allPaused}
        </Note>
      </div>
    )
  );
}
