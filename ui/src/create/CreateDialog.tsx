import type { ReactNode } from "react";
import { switchTo } from "../agents/switching";
import { keepItem, keys, refresh } from "../api/cache";
import { ask } from "../api/client";
import { once } from "../api/once";
import { useItem } from "../api/queries";
import { keepSchedule } from "../api/schedules";
import type { Agent } from "../api/selection";
import { Note } from "../components/feedback";
import { useText } from "../i18n";
import { messageDrafts } from "../item/drafts";
import { continuedBy } from "../pull/state";
import type { Overlay } from "../shell/overlay";
import { go, goToItem } from "../shell/route";
import { moveDraft } from "./carrying";
import { NEW, type ItemDraft } from "./draft";
import { DraftSheet } from "./DraftSheet";
import type { Order } from "./order";

/** Creates the item or the schedule, and opens it. */
export async function place(key: string, order: Order): Promise<void> {
  const { item, plan, onlyIf } = order;
  if (plan) {
    const schedule = await once(`createSchedule/${key}`, order, (requestId) =>
      ask("schedule", { type: "createSchedule", requestId, plan, item, onlyIf }),
    );
    keepSchedule(schedule);
    go({ page: "schedule", id: schedule.id });
  } else {
    const made = await once(`create/${key}`, item, (requestId) => ask("item", { type: "create", requestId, item }));
    keepItem(made);
    goToItem(made.id);
  }
  void refresh(keys.settings);
}

function moveTo(agent: Agent): void {
  moveDraft(agent);
  switchTo(agent, { type: "create" });
}

export function CreateDialog({ follows }: Pick<Extract<Overlay, { type: "create" }>, "follows">): ReactNode {
  const t = useText();
  const key = follows?.id ?? NEW;
  const followed = useItem(follows?.id ?? "").data;
  const send = async (order: Order, { goal }: ItemDraft): Promise<void> => {
    await place(key, order);
    if (follows && goal.includes(messageDrafts.read(key).text)) messageDrafts.discard(key);
  };
  return (
    <DraftSheet
      title={follows ? t.create.followUp : t.create.title}
      draftKey={key}
      follows={follows}
      continued={continuedBy(followed)}
      send={send}
      onAgent={follows ? undefined : moveTo}
    >
      {follows && <p className="soft">{t.create.follows(follows.title.slice(0, 120))}</p>}
      {followed?.unapplied && <Note tone="warning">{t.create.followsUnapplied}</Note>}
    </DraftSheet>
  );
}
