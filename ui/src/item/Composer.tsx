import { ArrowUp, CornerDownRight } from "lucide-react";
import { useEffect, useRef, type KeyboardEvent, type ReactNode } from "react";
import { useChange } from "../api/change";
import type { ItemView } from "../api/generated";
import { useAttaching, withUploads } from "../components/attaching";
import { AttachButton, Uploads } from "../components/Attachments";
import { Button, IconButton } from "../components/Button";
import { addedSince } from "../components/drafts";
import { explain, Note } from "../components/feedback";
import { GrowingText, isEnter } from "../components/fields";
import { Picker } from "../components/pickers";
import { beginFollowUp } from "../create/draft";
import { useText, type Text } from "../i18n";
import { messageDrafts, useWantedComposer, type MessageDraft } from "./drafts";

const COORDINATOR = "coordinator";

/** What becomes of a message to an item that is not at work. */
function fateOf(t: Text, { need, status, parked }: ItemView): string | undefined {
  const cause = need?.cause.type;
  if (cause === "stopped" || cause === "fault") return t.talk.resumes;
  return cause === "budget" || status === "scheduled" || parked ? t.talk.waits : undefined;
}

export function Composer({ item, isShown }: { item: ItemView; isShown: boolean }): ReactNode {
  const t = useText();
  const { text, attachments, action } = messageDrafts.use(item.id);
  const edit = (edits: Partial<MessageDraft>): void => messageDrafts.edit(item.id, edits);
  const { send, isDisabled, error } = useChange();
  const attaching = useAttaching((more) =>
    edit({ attachments: withUploads(messageDrafts.read(item.id).attachments, more) }),
  );
  const area = useRef<HTMLTextAreaElement>(null);
  const isWanted = useWantedComposer((wanted) => wanted.item === item.id);
  useEffect(() => {
    if (!isWanted || !isShown) return;
    area.current?.focus();
    area.current?.setSelectionRange(area.current.value.length, area.current.value.length);
    useWantedComposer.setState({ item: null });
  }, [isWanted, isShown]);

  const isClosed = item.lane === "closed";
  const target = item.actions.find(({ number }) => number === action);
  const hasEnded = !isClosed && action !== null && !target?.eligible;
  const canSend = !isDisabled && !hasEnded && (text.trim() !== "" || attachments.length > 0);

  const submit = async (): Promise<void> => {
    if (isClosed) return beginFollowUp(item, text, attachments);
    if (!canSend) return;
    if (
      !(await send(item, { type: "reply", text, attachments, action: target?.number, generation: target?.generation }))
    )
      return;
    const rest = addedSince({ text, attachments }, messageDrafts.read(item.id));
    if (rest) edit(rest);
    else messageDrafts.discard(item.id);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!isEnter(event) || event.shiftKey) return;
    event.preventDefault();
    void submit();
  };
  const recipients = [
    { id: COORDINATOR, name: t.speaker.coordinator },
    ...item.actions
      .filter((one) => one.eligible || one === target)
      .map(({ number, objective }) => ({
        id: String(number),
        name: `${t.common.action(number)} · ${objective.slice(0, 80)}`,
      })),
  ];
  const hint = isClosed ? t.talk.toClosed : action === null ? t.talk.toCoordinator : t.talk.toAction(action);
  const fate = text !== "" || attachments.length > 0 ? fateOf(t, item) : undefined;
  return (
    <div className="composer column">
      {error && <Note tone="bad">{explain(t, error)}</Note>}
      {hasEnded && <Note tone="warning">{t.talk.ended(action)}</Note>}
      {item.status === "draft" && (text !== "" || item.messages > 0) && <p className="help">{t.talk.toDraft}</p>}
      {fate && <p className="help">{fate}</p>}
      <div className="writing">
        <GrowingText
          ref={area}
          rows={1}
          aria-label={t.talk.message}
          placeholder={hint}
          value={text}
          onChange={(event) => edit({ text: event.target.value })}
          onKeyDown={onKeyDown}
          onPaste={attaching.onPaste}
        />
        <Uploads uploads={attachments} onChange={(kept) => edit({ attachments: kept })} />
        <div className="writing-tools">
          <AttachButton attaching={attaching} />
          {isClosed ? (
            <Button icon={CornerDownRight} onPress={() => void submit()}>
              {t.item.followUp}
            </Button>
          ) : (
            <>
              <Picker
                isQuiet
                label={t.talk.to}
                options={recipients}
                value={String(action ?? COORDINATOR)}
                onChange={(id) => edit({ action: id === COORDINATOR ? null : Number(id) })}
              />
              <IconButton
                look="primary"
                label={t.talk.send}
                icon={ArrowUp}
                isDisabled={!canSend}
                onPress={() => void submit()}
              />
            </>
          )}
        </div>
      </div>
    </div>
  );
}
