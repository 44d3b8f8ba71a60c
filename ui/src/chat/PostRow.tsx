import { ArrowRight, Braces, Info } from "lucide-react";
import { memo, useRef, useState, type ReactNode } from "react";
import { Button as AriaButton } from "react-aria-components";
import { Warnings } from "../action/remarks";
import type { Post, Reply } from "../api/generated";
import { Ago } from "../components/Ago";
import { Attachments } from "../components/Attachments";
import { IconButton } from "../components/Button";
import { Excerpt, Markdown } from "../components/Markdown";
import { Written } from "../components/Written";
import { useText } from "../i18n";
import { TextTools } from "../item/MessageTools";
import { beginQuote, editAsNew } from "./drafts";
import { Ending } from "./Ending";
import { Face } from "./Face";
import { ItemCard } from "./ItemCard";
import { SentSheet } from "./SentSheet";
import { spendOf } from "./usage";
import { Work } from "./Work";

interface Props {
  session: string;
  title: string;
  post: Post;
  isMarked: boolean;
  /** It is the latest reply of its VP. */
  isLast: boolean;
  isAsker: boolean;
  hasWarnings: boolean;
  onJump: (message: number) => void;
}

function textOf({ body }: Post): string {
  if (body.type === "item") return "";
  const question = body.type === "reply" && body.state.type === "asking" ? body.state.question : "";
  return [body.text, question].filter(Boolean).join("\n\n");
}

/** One message of the transcript. */
export const PostRow = memo(function PostRow(props: Props): ReactNode {
  const { session, title, post, isMarked, isLast, isAsker, hasWarnings, onJump } = props;
  const t = useText();
  const element = useRef<HTMLElement>(null);
  const { number: message, body } = post;
  const text = textOf(post);
  const vp = body.type === "handover" ? body.from : body.type === "reply" || body.type === "item" ? body.vp : null;
  const name = vp ?? (body.type === "note" ? t.speaker.agent : t.speaker.user);
  const to = body.type === "user" ? body.to.join(", ") : body.type === "handover" ? body.to : "";
  const frame = { "aria-label": name, "aria-current": isMarked || undefined, "data-message": message };
  if (body.type === "note")
    return (
      <article className="message post ending" {...frame}>
        <Info />
        <Markdown text={text} />
      </article>
    );
  return (
    <article ref={element} className={`message post from-${body.type}`} {...frame}>
      <div className="message-head">
        {vp !== null && <Face vp={vp} />}
        <strong className="clip">{name}</strong>
        {body.type === "handover" && <span>{t.chat.handsOver}</span>}
        {body.type === "item" && <span>{vp === null ? t.chat.created : t.chat.proposed}</span>}
        {to && (
          <>
            <ArrowRight role="img" aria-label={t.chat.to} />
            <bdi className="clip soft">{to}</bdi>
          </>
        )}
        <Ago at={post.at} />
        {body.type === "reply" && <Spent reply={body} />}
        <TextTools
          title={title}
          text={text}
          onQuote={() => beginQuote(session, { message, text }, element.current)}
          onEdit={body.type === "user" ? () => editAsNew(session, post) : undefined}
        >
          {body.type === "reply" && body.window !== null && <Debug session={session} message={message} reply={body} />}
        </TextTools>
      </div>
      {body.type === "user" && (
        <>
          {body.quote && (
            <AriaButton className="quoted" onPress={() => body.quote && onJump(body.quote.message)}>
              <bdi className="clamp">
                <Excerpt text={body.quote.text} />
              </bdi>
            </AriaButton>
          )}
          {text && <Written text={text} />}
          <Attachments session={session} message={message} attachments={body.attachments} />
        </>
      )}
      {body.type === "reply" && (
        <>
          {hasWarnings && <Warnings warnings={body.warnings} />}
          <Work session={session} message={message} reply={body} />
          {body.state.type === "done" && !body.worked && !text && <p className="faint">{t.chat.silent}</p>}
          <Ending session={session} reply={body} isLast={isLast} isAsker={isAsker} />
        </>
      )}
      {body.type === "handover" && <Markdown text={text} />}
      {body.type === "item" && <ItemCard id={body.item} title={body.title} />}
    </article>
  );
});

function Spent({ reply: { model, effort, spend } }: { reply: Reply }): ReactNode {
  const t = useText();
  const parts = [model, effort && t.action.efforts[effort], spend.requests > 0 && spendOf(t, spend)];
  return <span className="spent clip">{parts.filter(Boolean).join(" · ")}</span>;
}

function Debug(props: { session: string; message: number; reply: Reply }): ReactNode {
  const t = useText();
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <IconButton label={t.chat.sent.show} icon={Braces} onPress={() => setOpen(true)} />
      {isOpen && <SentSheet {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
