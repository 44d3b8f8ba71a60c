import { LoaderCircle, Square } from "lucide-react";
import type { ReactNode } from "react";
import { VisuallyHidden } from "react-aria-components";
import { CallCounts } from "../action/remarks";
import { useCounters } from "../api/counters";
import type { Post, SessionView } from "../api/generated";
import { useStream } from "../api/streams";
import { IconButton } from "../components/Button";
import { useText } from "../i18n";
import { useSessionChange } from "./changing";
import { focusChatComposer } from "./drafts";

/** Who is at work, and how far each has come. `latest` has each VP's latest reply. */
export function StatusLine({ session, latest }: { session: SessionView; latest: Post[] }): ReactNode {
  const t = useText();
  const replies = latest.flatMap(({ number, turn, body }) => (body.type === "reply" ? { ...body, number, turn } : []));
  return (
    <>
      {(session.working.length > 0 || session.recapping) && (
        <ul className="status-line" aria-label={t.chat.atWork}>
          {session.working.map((vp) => (
            <Worker
              key={vp}
              session={session.id}
              vp={vp}
              message={replies.find((reply) => reply.vp === vp)?.number ?? 0}
              isAlone={session.working.length === 1}
            />
          ))}
          {session.recapping && (
            <li className="meta">
              <LoaderCircle className="spin" />
              <span className="clip">{t.chat.recapping}</span>
            </li>
          )}
        </ul>
      )}
      <VisuallyHidden role="status" aria-atomic={false}>
        {replies
          .filter(({ turn }) => turn === session.turn)
          .map(({ vp, number, state }) => (
            <p key={`${number} ${state.type}`}>{t.chat.said(vp, t.chat.state[state.type])}</p>
          ))}
      </VisuallyHidden>
    </>
  );
}

interface WorkerProps {
  session: string;
  vp: string;
  message: number;
  /** The composer's Stop is then its own. */
  isAlone: boolean;
}

function Worker({ session, vp, message, isAlone }: WorkerProps): ReactNode {
  const t = useText();
  const counters = useCounters(session, message);
  const retrying = useStream(session, message)?.retrying;
  const { change, isDisabled } = useSessionChange(session);
  const stop = (): void => {
    change({ type: "stop", vp });
    focusChatComposer(session);
  };
  return (
    <li className="meta counters">
      <LoaderCircle className="spin" />
      <strong className="clip">{vp}</strong>
      <span className="clip tally">
        {retrying && (
          <span className="tone-warning" title={retrying}>
            {t.talk.retrying(retrying)}
          </span>
        )}
        <span>{counters?.requests ? t.action.requests(counters.requests) : t.chat.state.working}</span>
        {counters && <CallCounts counters={counters} />}
      </span>
      {!isAlone && <IconButton label={t.chat.stopOne(vp)} icon={Square} isDisabled={isDisabled} onPress={stop} />}
    </li>
  );
}
