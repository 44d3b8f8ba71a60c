import { useState, type ReactNode } from "react";
import type { SessionView } from "../api/generated";
import { Button } from "../components/Button";
import { Confirm } from "../components/Confirm";
import { Note } from "../components/feedback";
import { useText } from "../i18n";
import { useSessionChange } from "./changing";

export function WorktreeNote({ session: { id, worktree, working } }: { session: SessionView }): ReactNode {
  const t = useText();
  const words = t.chat.worktree;
  const [isAsking, setAsking] = useState(false);
  const { change, isPending, isDisabled } = useSessionChange(id);
  if (!worktree) return null;
  const isHeld = isDisabled || isPending || working.length > 0;
  const ways = (
    <div className="buttons">
      <Button look="quiet" isDisabled={isHeld} onPress={() => setAsking(true)}>
        {words.discard}
      </Button>
      <Button isDisabled={isHeld} onPress={() => change({ type: "leaveWorktree" })}>
        {words.merge}
      </Button>
    </div>
  );
  return (
    <>
      <Note tone="info" aside={ways}>
        <span title={worktree.folder}>{worktree.entered ? words.entered : words.kept}</span>
      </Note>
      {isAsking && (
        <Confirm
          title={words.discardTitle}
          yes={words.discard}
          no={t.item.keep}
          onYes={() => change({ type: "leaveWorktree", discard: true })}
          onClose={() => setAsking(false)}
        >
          <p>{words.discardHelp}</p>
        </Confirm>
      )}
    </>
  );
}
