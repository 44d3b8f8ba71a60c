import { useState, type FormEvent, type ReactNode } from "react";
import { useChange } from "../api/change";
import type { ItemSummary } from "../api/generated";
import { useItem } from "../api/queries";
import { useZones } from "../api/schedules";
import { Button } from "../components/Button";
import { explain, Note } from "../components/feedback";
import { Sheet } from "../components/Sheet";
import { useText } from "../i18n";
import { closeOverlay } from "../shell/overlay";
import { BLANK_PLAN, draftOfStart, whenOf } from "./plan";
import { PlanFields } from "./PlanFields";

/** A time for a draft, or a new one for an item that waits for its own. */
export function RescheduleDialog({ item }: { item: ItemSummary }): ReactNode {
  const t = useText();
  const latest = useItem(item.id).data ?? item;
  const zones = useZones();
  const [draft, setDraft] = useState(() => (item.start ? draftOfStart(item.start) : BLANK_PLAN));
  const { send, isDisabled, error, forgetError } = useChange();
  const when = whenOf(t, draft, zones.data);
  const time = typeof when !== "string" && "at" in when ? when : null;
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    if (time) void send(latest, { type: "reschedule", ...time }).then((isMade) => isMade && closeOverlay());
  };
  return (
    <Sheet title={item.start ? t.start.newTimeTitle : t.start.giveTimeTitle} onClose={closeOverlay}>
      <form onSubmit={submit}>
        <div className="sheet-body">
          <p className="soft clip" dir="auto">
            {item.title}
          </p>
          <PlanFields
            isOnce
            draft={draft}
            onChange={(next) => {
              setDraft(next);
              forgetError();
            }}
          />
        </div>
        <div className="sheet-foot">
          {error && <Note tone="bad">{explain(t, error)}</Note>}
          <Button onPress={closeOverlay}>{t.common.cancel}</Button>
          <Button look="primary" type="submit" isDisabled={isDisabled || !time || zones.isPending}>
            {t.start.set}
          </Button>
        </div>
      </form>
    </Sheet>
  );
}
