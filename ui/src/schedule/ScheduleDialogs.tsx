import { Paperclip, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Failure } from "../api/client";
import type { Attachment, ScheduleView } from "../api/generated";
import { useSettings } from "../api/queries";
import { changeSchedule, useSchedule } from "../api/schedules";
import { IconButton } from "../components/Button";
import { Note } from "../components/feedback";
import { announce } from "../components/toast";
import { place } from "../create/CreateDialog";
import { draftOfWork, itemDrafts, type ItemDraft } from "../create/draft";
import { DraftSheet } from "../create/DraftSheet";
import type { Order } from "../create/order";
import { useText } from "../i18n";
import { draftOfPlan } from "./plan";
import { explainOfSchedule } from "./state";
import { todayIn } from "./times";

interface Props {
  /** As it was when the dialog was opened. */
  schedule: ScheduleView;
}

const editKey = (id: string): string => `edit/${id}`;
const againKey = (id: string): string => `again/${id}`;

export function forgetDrafts(id: string): void {
  for (const key of [editKey(id), againKey(id)]) itemDrafts.discard(key);
}

function useDraftOf({ item, plan, onlyIf }: ScheduleView): ItemDraft {
  const work = draftOfWork(item, useSettings().data?.defaults);
  return { ...work, timing: "schedule", plan: draftOfPlan(plan), onlyIf: onlyIf ?? "" };
}

export function EditDialog({ schedule }: Props): ReactNode {
  const t = useText();
  const { id, attachments } = schedule;
  const latest = useSchedule(id).data ?? schedule;
  // Once the user has been told that it changed, saving again is meant for the schedule as it now is.
  const [isWarned, setWarned] = useState(false);
  const save = async ({ item, plan, onlyIf = "" }: Order, { dropped }: ItemDraft): Promise<void> => {
    const keepAttachments = attachments.map((one) => one.id).filter((one) => !dropped.includes(one));
    try {
      await changeSchedule(isWarned ? latest : schedule, { type: "edit", plan, item, onlyIf, keepAttachments });
    } catch (thrown) {
      if (Failure.of(thrown).code === "stale") setWarned(true);
      throw thrown;
    }
    announce(t.schedule.saved);
  };
  return (
    <DraftSheet
      title={t.schedule.editTitle}
      draftKey={editKey(id)}
      start={useDraftOf(schedule)}
      edited={schedule}
      send={save}
      explain={explainOfSchedule}
      held={(draft, edit) => (
        <Held
          attachments={attachments.filter((one) => !draft.dropped.includes(one.id))}
          onDrop={(one) => edit({ dropped: [...draft.dropped, one] })}
        />
      )}
    >
      <p className="soft">{t.schedule.editHelp}</p>
    </DraftSheet>
  );
}

function Held({ attachments, onDrop }: { attachments: Attachment[]; onDrop: (id: string) => void }): ReactNode {
  const t = useText();
  return (
    attachments.length > 0 && (
      <ul className="chips" aria-label={t.schedule.heldFiles}>
        {attachments.map(({ id, name, bytes }) => (
          <li key={id + name} className="chip">
            <Paperclip />
            <bdi className="clip">{name}</bdi>
            <span className="faint">{t.format.bytes(bytes)}</span>
            <IconButton label={t.common.remove(name)} icon={X} onPress={() => onDrop(id)} />
          </li>
        ))}
      </ul>
    )
  );
}

/** A new schedule that begins as a copy of a closed one. */
export function AgainDialog({ schedule }: Props): ReactNode {
  const t = useText();
  const copy = useDraftOf(schedule);
  const { until, zone } = schedule.plan;
  const plan = { ...copy.plan, day: null, until: until !== null && until > todayIn(zone) ? until : null };
  const [key, names] = [againKey(schedule.id), schedule.attachments.map(({ name }) => name)];
  return (
    <DraftSheet title={t.schedule.again} draftKey={key} start={{ ...copy, plan }} send={(order) => place(key, order)}>
      {names.length > 0 && <Note tone="warning">{t.schedule.attachAgain(t.format.list(names))}</Note>}
    </DraftSheet>
  );
}
