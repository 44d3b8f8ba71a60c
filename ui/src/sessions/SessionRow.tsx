import { LoaderCircle, MessageCircleQuestionMark } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { SessionHit, SessionView } from "../api/generated";
import { Ago } from "../components/Ago";
import { useText } from "../i18n";
import { closeOverlay } from "../shell/overlay";
import { href } from "../shell/route";
import { panels } from "./memory";
import { SessionMenu } from "./SessionMenu";

/** A question comes first, since it waits for the user. */
export function SessionMark({ session: { asking, working } }: { session: SessionView }): ReactNode {
  const t = useText();
  if (asking)
    return (
      <MessageCircleQuestionMark className="session-mark tone-warning" role="img" aria-label={t.sessions.asking} />
    );
  return (
    working.length > 0 && (
      <LoaderCircle className="session-mark spin tone-accent" role="img" aria-label={t.sessions.working} />
    )
  );
}

/** The text, with the searched words marked. */
function Marked({ text, search }: { text: string; search: string }): ReactNode {
  const words = search.split(/\s+/).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const pieces = search ? text.split(new RegExp(`(${words.join("|")})`, "iu")) : [text];
  return pieces.map((piece, place) => (place % 2 === 1 ? <mark key={place}>{piece}</mark> : piece));
}

interface Props {
  session: SessionView;
  isOpen: boolean;
  /** What it was found by. */
  search?: string;
  hit?: SessionHit;
}

export const SessionRow = memo(function SessionRow({ session, isOpen, search = "", hit }: Props): ReactNode {
  const t = useText();
  const { id, asking, working } = session;
  const title = session.title ?? t.sessions.untitled;
  const { bench } = panels.use(id);
  return (
    <li className="session-row" data-current={isOpen || undefined}>
      <a
        href={href({ page: "session", id, ...(hit ? { at: hit.message } : { bench }) })}
        aria-current={isOpen ? "page" : undefined}
        onClick={closeOverlay}
      >
        <span className="session-line">
          <span className="clip" dir="auto" title={title}>
            <Marked text={title} search={search} />
          </span>{" "}
          {asking || working.length > 0 ? <SessionMark session={session} /> : <Ago at={session.activeAt} />}
        </span>{" "}
        {hit && (
          <span className="clamp help" dir="auto">
            <Marked text={hit.excerpt} search={search} />
          </span>
        )}{" "}
        {search && session.archived && <span className="tag">{t.sessions.archived}</span>}
      </a>
      <SessionMenu label={t.sessions.moreFor(title)} session={session} />
    </li>
  );
});
