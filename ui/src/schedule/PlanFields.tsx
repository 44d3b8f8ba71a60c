import type { ReactNode } from "react";
import type { Plan } from "../api/generated";
import { usePreview, useZones } from "../api/schedules";
import { Note } from "../components/feedback";
import { Field, Segments, Toggles } from "../components/fields";
import { readWhole } from "../components/limits";
import { optionsOf, Picker } from "../components/pickers";
import { useText } from "../i18n";
import { DayField } from "./DayField";
import { firstDay, whenOf, type PlanDraft, type When } from "./plan";
import { Runs } from "./Runs";
import { todayIn, weekdayName, WEEKDAYS } from "./times";
import { ZoneField } from "./ZoneField";
import { zoneOf } from "./zones";

/** Every month has this many days. */
export const SHORTEST_MONTH = 28;

interface Props {
  draft: PlanDraft;
  onChange: (draft: PlanDraft) => void;
  /** An item has one time only. */
  isOnce?: boolean;
  /** The schedule that is being edited. It goes on repeating, and its first day may have passed. */
  edited?: { id: string; plan: Plan };
}

export function PlanFields({ draft, onChange, isOnce, edited }: Props): ReactNode {
  const t = useText();
  const zones = useZones();
  const edit = (edits: Partial<PlanDraft>): void => onChange({ ...draft, ...edits });
  const zone = zoneOf(draft.zone, zones.data);
  const [today, day] = [todayIn(zone), firstDay(draft, zone)];
  const repeats = draft.repeat !== "once";
  return (
    <div className="plan-fields">
      {!isOnce && (
        <Segments
          label={t.schedule.repeat}
          options={{ ...t.schedule.repeats, ...(edited && { once: undefined }) }}
          value={draft.repeat}
          onChange={(repeat) => edit({ repeat })}
        />
      )}
      <div className="plan-grid">
        <div className="stack">
          {draft.repeat === "week" && (
            <Toggles
              className="tiles weekdays"
              label={t.schedule.days}
              all={WEEKDAYS}
              nameOf={(day) => weekdayName(t, day, "short")}
              chosen={draft.weekdays}
              onChange={(weekdays) => edit({ weekdays })}
            />
          )}
          {draft.repeat === "month" && (
            <div className="month-day">
              <Field
                label={t.schedule.monthDay}
                help={(readWhole(draft.monthDay) ?? 0) > SHORTEST_MONTH ? t.schedule.shorter : t.schedule.monthDayHelp}
                inputMode="numeric"
                value={draft.monthDay}
                onChange={(monthDay) => edit({ monthDay })}
              />
            </div>
          )}
          <div className="beside time-and-zone">
            <Field label={t.schedule.time} hint="09:00" value={draft.time} onChange={(time) => edit({ time })} />
            <ZoneField typed={draft.zone} zones={zones.data} onChange={(typed) => edit({ zone: typed })} />
          </div>
          {draft.repeat === "weekdays" && <p className="help">{t.schedule.weekdaysHelp}</p>}
          {repeats && <Ending draft={draft} edit={edit} />}
        </div>
        <div className="stack plan-days">
          <DayField
            label={repeats ? t.schedule.firstDay : t.schedule.day}
            value={day}
            earliest={edited && edited.plan.from < today ? edited.plan.from : today}
            today={today}
            onChange={(chosen) => edit({ day: chosen })}
          />
          {repeats && draft.end === "date" && (
            <DayField
              label={t.schedule.lastDay}
              value={draft.until}
              earliest={today}
              today={today}
              onChange={(until) => edit({ until })}
            />
          )}
        </div>
        <NextRuns when={zones.isPending ? null : whenOf(t, draft, zones.data)} schedule={edited?.id} />
      </div>
    </div>
  );
}

function Ending({ draft, edit }: { draft: PlanDraft; edit: (edits: Partial<PlanDraft>) => void }): ReactNode {
  const t = useText();
  const options = optionsOf(t.schedule.endings);
  return (
    <div className="field">
      <div className="beside ending">
        <Picker label={t.schedule.ends} options={options} value={draft.end} onChange={(end) => edit({ end })} />
        {draft.end === "count" && (
          <Field
            label={t.schedule.count}
            inputMode="numeric"
            value={draft.count}
            onChange={(count) => edit({ count })}
          />
        )}
      </div>
      {draft.end !== "never" && <p className="help">{t.schedule.endingHelp[draft.end]}</p>}
    </div>
  );
}

function NextRuns({ when, schedule }: { when: When | string | null; schedule?: string }): ReactNode {
  const t = useText();
  const asked = typeof when === "string" ? null : when;
  const { data, error } = usePreview(
    asked && ("plan" in asked ? { type: "preview", ...asked, schedule } : { type: "previewOnce", ...asked }),
  );
  const isEmpty = data?.due.length === 0;
  const problem = typeof when === "string" ? when : (error?.message ?? (isEmpty ? t.schedule.neverDue : null));
  const label = asked && "at" in asked ? t.schedule.startsIn : t.schedule.nextRunsIn;
  return (
    <div className="field plan-preview">
      {problem !== null ? (
        <Note tone="warning">{problem}</Note>
      ) : (
        data && (
          <>
            <span className="label">{label(data.zone)}</span>
            <Runs preview={data} label={label(data.zone)} />
          </>
        )
      )}
    </div>
  );
}
