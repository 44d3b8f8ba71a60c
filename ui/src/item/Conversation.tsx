import { ArrowRight, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { ActionLink, ActionRow } from "../action/ActionRow";
import { useChange } from "../api/change";
import type { ItemView, Message, Wording } from "../api/generated";
import { useMessages } from "../api/queries";
import { useStream } from "../api/streams";
import { Ago } from "../components/Ago";
import { Attachments } from "../components/Attachments";
import { Button } from "../components/Button";
import { Feed } from "../components/Feed";
import { Working } from "../components/feedback";
import { Markdown } from "../components/Markdown";
import { complain } from "../components/toast";
import { Written } from "../components/Written";
import { useText } from "../i18n";
import { ItemLinks } from "../workbench/files/links";
import { DeliveredResponse } from "./DeliveredResponse";
import { MessageTools } from "./MessageTools";
import { speakerOf } from "./speaker";

/** It ends in the response, unless Outputs shows that above it. */
export function Conversation({ item, hasResponse }: { item: ItemView; hasResponse: boolean }): ReactNode {
  const t = useText();
  const query = useMessages(item.id);
  const latestRefinement = query.data?.findLast(({ topic }) => topic.type === "refinement");
  const rows = (query.data ?? []).map((message) => (
    <Entry
      key={message.number}
      item={item}
      message={message}
      canUndo={item.canUndoRefinement && message === latestRefinement}
    />
  ));
  return (
    <Feed label={t.talk.label} query={query} rows={rows}>
      {query.data?.length === 0 && !item.occupation && <p className="empty">{t.talk.empty}</p>}
      {hasResponse && <DeliveredResponse item={item} />}
      <Occupation item={item} />
    </Feed>
  );
}

function Occupation({ item }: { item: ItemView }): ReactNode {
  const t = useText();
  const retrying = useStream(item.id, null)?.retrying;
  return item.occupation && <Working>{retrying ? t.talk.retrying(retrying) : t.occupation[item.occupation]}</Working>;
}

function Entry({ item, message, canUndo }: { item: ItemView; message: Message; canUndo: boolean }): ReactNode {
  const t = useText();
  const { from, action, text, topic } = message;
  const writer = from === "executor" ? item.actions.find(({ number }) => number === action) : undefined;
  return (
    <article className={`message from-${from}`}>
      <div className="message-head">
        <strong>{speakerOf(t, item, message)}</strong>
        {action !== null && (
          <>
            {(from === "user" || from === "caller") && <ArrowRight />}
            <ActionLink item={item.id} number={action} />
          </>
        )}
        <Ago at={message.at} />
        <MessageTools item={item} text={text} isOwn={from === "user"} />
      </div>
      <ItemLinks item={item} action={writer}>
        {text && (from === "user" ? <Written text={text} /> : <Markdown text={text} />)}
      </ItemLinks>
      <Attachments item={item.id} attachments={message.attachments} />
      {topic.type === "plan" && (
        <ul className="action-rows">
          {item.actions
            .filter(({ number }) => topic.actions.includes(number))
            .map((one) => (
              <ActionRow key={one.number} item={item.id} action={one} />
            ))}
        </ul>
      )}
      {topic.type === "refinement" && (
        <div className="refinement">
          <Side name={t.talk.before} wording={topic.before} other={topic.after} mark="del" />
          <Side name={t.talk.after} wording={topic.after} other={topic.before} mark="ins" />
        </div>
      )}
      {canUndo && <Undo item={item} />}
    </article>
  );
}

function Side({
  name,
  wording,
  other,
  mark: Mark,
}: {
  name: string;
  wording: Wording;
  other: Wording;
  mark: "del" | "ins";
}): ReactNode {
  return (
    <div role="group" aria-label={name}>
      <span className="label">{name}</span>
      <p className="prose" dir="auto">
        {wording.goal === other.goal ? wording.goal : <Mark>{wording.goal}</Mark>}
      </p>
      <ul>
        {wording.criteria.map((text, place) => (
          <li key={place} dir="auto">
            {other.criteria.includes(text) ? text : <Mark>{text}</Mark>}
          </li>
        ))}
      </ul>
    </div>
  );
}

function Undo({ item }: { item: ItemView }): ReactNode {
  const t = useText();
  const { send, isDisabled } = useChange(complain);
  return (
    <div>
      <Button icon={Undo2} isDisabled={isDisabled} onPress={() => void send(item, { type: "undoRefinement" })}>
        {t.talk.undo}
      </Button>
    </div>
  );
}
