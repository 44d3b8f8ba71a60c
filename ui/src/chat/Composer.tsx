import { useMutation, useQuery } from "@tanstack/react-query";
import { SquareKanban, Square, X } from "lucide-react";
import { useEffect, useRef, type ReactNode } from "react";
import { useCanChange } from "../api/change";
import type { Address, SessionChange, Upload } from "../api/generated";
import { addressIn, addressInNew } from "../api/posts";
import { useSettings } from "../api/queries";
import { Button, IconButton } from "../components/Button";
import { addedSince, isSendable } from "../components/drafts";
import { explain, Note } from "../components/feedback";
import { catchFocus, focusAtEnd } from "../components/focus";
import { Excerpt } from "../components/Markdown";
import { MessageBox, SendButton } from "../components/MessageBox";
import { useSettled } from "../components/settled";
import { useText } from "../i18n";
import { openOverlay } from "../shell/overlay";
import { isSameName, ModelChoice, RosterChoice, type Chosen } from "./choices";
import { useCompleting } from "./completing";
import { attach, chatDrafts, NEW_CHAT, useWantedComposer, type ChatDraft } from "./drafts";

export type Sending = Extract<SessionChange, { type: "send" }>;

const AT_SIGN = /[@＠]/;
/** Long enough for a name to be finished before it is called unknown. */
const CHECK_MILLIS = 300;

interface Props extends Chosen {
  /** The Session's id, or `NEW_CHAT`. */
  draftKey: string;
  roster: string[];
  /** The VP whose question a message answers, unless it mentions others. */
  asker?: string;
  hint: string;
  onRoster: (roster: string[]) => void;
  onModel: (chosen: Chosen) => void;
  onSend: (message: Sending) => Promise<void>;
  /** After the draft has given up what was sent. */
  onSent: () => void;
  /** Given while a reply is under way. */
  stop?: { label: string; run: () => void };
  onCreateItem: (text: string, attachments: Upload[]) => void;
}

export function Composer(props: Props): ReactNode {
  const { draftKey: key, roster, asker, hint, model, effort, stop } = props;
  const t = useText();
  const draft = chatDrafts.use(key);
  const { text, attachments, quote } = draft;
  const { data: settings } = useSettings();
  const canChange = useCanChange();
  const area = useRef<HTMLTextAreaElement>(null);
  const isWanted = useWantedComposer(({ session }) => session === key);
  useEffect(() => {
    if (!isWanted) return catchFocus(area.current);
    focusAtEnd(area.current);
    useWantedComposer.setState({ session: null });
  }, [isWanted]);

  const addressOf = (words: string): Promise<Address> =>
    key === NEW_CHAT ? addressInNew(words, roster) : addressIn(key, words, asker);
  const unmentioned: Address = { to: asker ? [asker] : roster.slice(0, 1), unknown: [] };
  const settled = useSettled(AT_SIGN.test(text) ? text : "", CHECK_MILLIS);
  const checked = useQuery({
    queryKey: ["address", key, settled, roster, asker],
    queryFn: () => addressOf(settled),
    enabled: settled !== "" && roster.length > 0,
    placeholderData: (previous) => previous,
    gcTime: 0,
  });
  const sending = useMutation({
    /** Its answer is the address that kept the message back, if one did. */
    mutationFn: async ([sent, isPlain]: [ChatDraft, boolean]): Promise<Address | null> => {
      const address = AT_SIGN.test(sent.text) ? await addressOf(sent.text) : unmentioned;
      if (address.unknown.length > 0 && !isPlain) return address;
      const to = isPlain || asker ? address.to : undefined;
      await props.onSend({
        type: "send",
        text: sent.text,
        to,
        quote: sent.quote ?? undefined,
        attachments: sent.attachments,
      });
      const now = chatDrafts.read(key);
      const rest = addedSince(sent, now);
      chatDrafts.discard(key);
      if (rest || now.quote !== sent.quote)
        chatDrafts.edit(key, { ...rest, quote: now.quote === sent.quote ? null : now.quote });
      props.onSent();
      return null;
    },
  });
  const edit = (edits: Partial<ChatDraft>): void => {
    chatDrafts.edit(key, { ...edits, offeredAt: null });
    // That an answer was lost stays true, whatever is edited.
    if (!sending.isPending && sending.error?.code !== "disconnected") sending.reset();
  };
  const completing = useCompleting(area, text, roster, (completed) => edit({ text: completed }));
  const address = sending.data ?? (AT_SIGN.test(text) && settled !== "" ? checked.data : undefined) ?? unmentioned;
  const unknown = completing.list
    ? []
    : address.unknown.filter((name) => text.includes(name) && !roster.some((vp) => isSameName(vp, name)));
  const addable = (settings?.vps ?? []).filter(({ name }) => unknown.some((one) => isSameName(one, name)));

  const canSend = canChange && roster.length > 0 && isSendable(draft);
  const submit = (isPlain = false): void => {
    if (canSend && !sending.isPending) sending.mutate([draft, isPlain]);
    area.current?.focus();
  };
  const add = (name: string): void => {
    props.onRoster([...roster, name]);
    sending.reset();
    area.current?.focus();
  };
  const unquote = (): void => {
    edit({ quote: null });
    area.current?.focus();
  };
  const mends = (
    <div className="buttons">
      {addable.map(({ name }) => (
        <Button key={name} onPress={() => add(name)}>
          {t.chat.add(name)}
        </Button>
      ))}
      <Button isDisabled={!canSend} onPress={() => submit(true)}>
        {t.chat.sendPlain}
      </Button>
    </div>
  );
  const connect = (
    <Button onPress={() => openOverlay({ type: "settings", tab: "providers" })}>{t.board.connect}</Button>
  );
  return (
    <>
      {settings?.models.primary === null && model === null && (
        <Note tone="warning" aside={connect}>
          {t.chat.noModel}
        </Note>
      )}
      {sending.error && <Note tone="bad">{explain(t, sending.error)}</Note>}
      {unknown.length > 0 && (
        <Note tone="warning" aside={mends}>
          {t.chat.unknown(t.format.list(unknown.map((name) => `@${name}`)), unknown.length)}
          {sending.data && ` ${t.chat.notSent}`}
        </Note>
      )}
      <MessageBox
        area={area}
        draft={draft}
        hint={hint}
        onEdit={edit}
        onAttach={(more) => attach(key, more)}
        onSubmit={submit}
        above={
          <>
            {completing.list}
            {quote && <Quoting text={quote.text} onRemove={unquote} />}
          </>
        }
        field={completing.field}
        takesKey={completing.takes}
      >
        <div className="choices">
          {roster.length > 0 && <RosterChoice roster={roster} to={address.to} onChange={props.onRoster} />}
          <ModelChoice model={model} effort={effort} onChange={props.onModel} />
        </div>
        <Button
          look="quiet"
          icon={SquareKanban}
          aria-label={t.chat.createItem}
          onPress={() => props.onCreateItem(text, attachments)}
        >
          <span className="roomy">{t.chat.createItem}</span>
        </Button>
        {stop && (
          <IconButton
            look="plain"
            label={stop.label}
            icon={Square}
            isDisabled={!canChange}
            onPress={() => (stop.run(), area.current?.focus())}
          />
        )}
        <SendButton isDisabled={!canSend || sending.isPending} onPress={() => submit()} />
      </MessageBox>
    </>
  );
}

function Quoting({ text, onRemove }: { text: string; onRemove: () => void }): ReactNode {
  const t = useText();
  return (
    <div className="quoting" role="group" aria-label={t.talk.quote}>
      <p className="quoted">
        <bdi className="clamp">
          <Excerpt text={text} />
        </bdi>
      </p>
      <IconButton label={t.chat.unquote} icon={X} onPress={onRemove} />
    </div>
  );
}
