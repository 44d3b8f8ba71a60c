import { useCallback, useEffect, useMemo, useRef, useState, type ReactNode } from "react";
import type { SessionView, Upload } from "../api/generated";
import { usePosts } from "../api/posts";
import { changeSession } from "../api/sessions";
import type { Place } from "../components/Feed";
import { LocalLinks, type OpenerOf } from "../components/Link";
import { useText } from "../i18n";
import { fileOfLink } from "../workbench/files/paths";
import { useSessionChange } from "./changing";
import { AccessChoice } from "./choices";
import { Composer } from "./Composer";
import { chatDrafts } from "./drafts";
import { askerOf, lastReplies } from "./replies";
import { StatusLine } from "./StatusLine";
import { Tasks } from "./Tasks";
import { places, Transcript } from "./Transcript";
import { SessionUsage } from "./usage";
import { WorktreeNote } from "./WorktreeNote";

/** In pixels: how much of what came before shows above a message that was sought. */
const LEAD = 48;

export interface ChatProps {
  session: SessionView;
  /** A message to scroll to and mark. */
  at?: number;
  onCreateItem: (text: string, attachments: Upload[]) => void;
  onOpenFile: (path: string, line?: number) => void;
}

interface View {
  /** Rises with each jump, which opens the transcript anew. */
  count: number;
  start?: Place;
  marked?: number;
}

function viewOf(count: number, message?: number): View {
  return { count, marked: message, start: message ? { row: String(message), offset: -LEAD } : undefined };
}

export function Chat(props: ChatProps): ReactNode {
  return <OneChat key={props.session.id} {...props} />;
}

function OneChat({ session, at: sought, onCreateItem, onOpenFile }: ChatProps): ReactNode {
  const t = useText();
  const { id, roster, working, folder } = session;
  const at = sought && sought <= session.messages ? sought : undefined;
  const { change } = useSessionChange(id);
  const { data: posts } = usePosts(id);
  const latest = useMemo(() => lastReplies(posts ?? [], roster), [posts, roster]);
  const asker = askerOf(latest, session);

  const [view, setView] = useState<View>(() => (at ? viewOf(0, at) : { count: 0, start: places.get(id) }));
  const jump = useCallback((message?: number) => setView(({ count }) => viewOf(count + 1, message)), []);
  const [lastAt, setLastAt] = useState(at);
  if (at !== lastAt) {
    setLastAt(at);
    if (at) jump(at);
  }

  // A text that has become an item is no longer a draft. One whose dialog was closed still is.
  const handedOver = posts?.findLast(({ body }) => body.type === "item" && body.vp === null)?.number ?? 0;
  useEffect(() => {
    if ((chatDrafts.read(id).offeredAt ?? Infinity) < handedOver) chatDrafts.discard(id);
  }, [id, handedOver]);
  const offer = (text: string, attachments: Upload[]): void => {
    chatDrafts.edit(id, { offeredAt: session.messages });
    onCreateItem(text, attachments);
  };

  // Every link is rendered again when its opener changes.
  const open = useRef(onOpenFile);
  useEffect(() => void (open.current = onOpenFile));
  const openerOf = useCallback<OpenerOf>(
    (href) => {
      const file = fileOfLink(href, folder);
      return file && (() => open.current(file.path, file.line));
    },
    [folder],
  );

  const usualHint = working.length > 0 ? t.chat.hint.working : roster.length > 1 ? t.chat.hint.many : t.chat.hint.one;
  const stop = { label: working.length > 1 ? t.chat.stopAll : t.way.stop, run: () => change({ type: "stop" }) };
  return (
    <div className="chat">
      <LocalLinks value={openerOf}>
        <Transcript
          key={view.count}
          session={session}
          latest={latest}
          asker={asker}
          start={view.start}
          marked={view.marked}
          onJump={jump}
        />
      </LocalLinks>
      <div className="composer column">
        <StatusLine session={session} latest={latest} />
        <WorktreeNote session={session} />
        <Composer
          draftKey={id}
          roster={roster}
          asker={asker}
          hint={session.archived ? t.chat.hint.archived : asker ? t.chat.hint.answer(asker) : usualHint}
          model={session.model}
          effort={session.effort}
          onRoster={(names) => change({ type: "roster", roster: names })}
          onModel={({ model, effort }) =>
            change({ type: "model", model: model ?? undefined, effort: effort ?? undefined })
          }
          onSend={async (message) => void (await changeSession(id, message))}
          onSent={() => places.has(id) && jump()}
          stop={working.length > 0 ? stop : undefined}
          onCreateItem={offer}
        />
        <div className="chat-foot">
          <AccessChoice
            access={session.access}
            isHeld={working.length > 0}
            onChange={(access) => change({ type: "access", access })}
          />
          <Tasks session={id} />
          <span className="spring" />
          <SessionUsage session={session} />
        </div>
      </div>
    </div>
  );
}
