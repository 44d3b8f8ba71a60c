import { CornerDownRight } from "lucide-react";
import { useEffect, useLayoutEffect, useRef, type ReactNode } from "react";
import { useChange } from "../api/change";
import type { ItemView, Upload } from "../api/generated";
import { withUploads } from "../components/attaching";
import { Button } from "../components/Button";
import { addedSince, isSendable } from "../components/drafts";
import { explain, Note } from "../components/feedback";
import { focusAtEnd } from "../components/focus";
import { MessageBox, SendButton } from "../components/MessageBox";
import { Picker } from "../components/pickers";
import { beginFollowUp } from "../create/carrying";
import { useText, type Text } from "../i18n";
import { soleAsker } from "./asking";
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
  const draft = messageDrafts.use(item.id);
  const { text, attachments, action } = draft;
  const edit = (edits: Partial<MessageDraft>): void => messageDrafts.edit(item.id, edits);
  const { send, isDisabled, error } = useChange();
  const attach = (more: Upload[]): void =>
    edit({ attachments: withUploads(messageDrafts.read(item.id).attachments, more) });
  const area = useRef<HTMLTextAreaElement>(null);
  const isWanted = useWantedComposer((wanted) => wanted.item === item.id);
  useEffect(() => {
    if (!isWanted || !isShown) return;
    focusAtEnd(area.current);
    useWantedComposer.setState({ item: null });
  }, [isWanted, isShown]);

  const isEmpty = text === "" && attachments.length === 0;
  const due = isEmpty && !draft.isChosen ? soleAsker(item) : action;
  useLayoutEffect(() => {
    if (due !== action) messageDrafts.edit(item.id, { action: due });
  }, [item.id, due, action]);

  const isClosed = item.lane === "closed";
  const target = item.actions.find(({ number }) => number === action);
  const hasEnded = !isClosed && action !== null && !target?.eligible;
  const canSend = !isDisabled && !hasEnded && isSendable(draft);

  const submit = async (): Promise<void> => {
    if (isClosed) return beginFollowUp(item, text, attachments);
    if (!canSend) return;
    const to = { action: target?.number, generation: target?.generation };
    if (!(await send(item, { type: "reply", text, attachments, ...to }))) return;
    const rest = addedSince(draft, messageDrafts.read(item.id));
    if (rest) edit(rest);
    else messageDrafts.discard(item.id);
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
  const fate = isEmpty ? undefined : fateOf(t, item);
  return (
    <div className="composer column">
      {error && <Note tone="bad">{explain(t, error)}</Note>}
      {hasEnded && <Note tone="warning">{t.talk.ended(action)}</Note>}
      {item.status === "draft" && (text !== "" || item.messages > 0) && <p className="help">{t.talk.toDraft}</p>}
      {fate && <p className="help">{fate}</p>}
      <MessageBox area={area} draft={draft} hint={hint} onEdit={edit} onAttach={attach} onSubmit={() => void submit()}>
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
              onChange={(id) => edit({ action: id === COORDINATOR ? null : Number(id), isChosen: true })}
            />
            <SendButton isDisabled={!canSend} onPress={() => void submit()} />
          </>
        )}
      </MessageBox>
    </div>
  );
}
