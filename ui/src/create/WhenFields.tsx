import { useRef, type ReactNode } from "react";
import type { Plan } from "../api/generated";
import { useListing } from "../api/queries";
import { Field, Segments } from "../components/fields";
import { Picker } from "../components/pickers";
import { useText } from "../i18n";
import { PlanFields } from "../schedule/PlanFields";
import { repeats, type Edit, type ItemDraft } from "./draft";

interface Props {
  draft: ItemDraft;
  /** It comes after no other item. */
  isFollowUp: boolean;
  /** It is one item, and no schedule. */
  isOnce: boolean;
  edited?: { id: string; plan: Plan };
  edit: Edit;
}

export function WhenFields({ draft, isFollowUp, isOnce, edited, edit }: Props): ReactNode {
  const t = useText();
  const group = useRef<HTMLDivElement>(null);
  const choose = (timing: ItemDraft["timing"]): void => {
    edit({ timing });
    // What unfolds would lie below the dialog's edge.
    if (timing === "schedule") requestAnimationFrame(() => group.current?.scrollIntoView({ block: "start" }));
  };
  return (
    <div className="when" ref={group}>
      {!edited && (
        <Segments
          label={t.create.when}
          options={{ ...t.create.timing, ...(isFollowUp && { after: undefined }) }}
          value={draft.timing}
          onChange={choose}
        />
      )}
      {draft.timing === "after" && <AfterPicker value={draft.after} onChange={(after) => edit({ after })} />}
      {draft.timing === "schedule" && (
        <PlanFields draft={draft.plan} isOnce={isOnce} edited={edited} onChange={(plan) => edit({ plan })} />
      )}
      {repeats(draft) && (
        <>
          <p className="help">{t.schedule.spends}</p>
          <Field
            isCode
            label={t.schedule.onlyIf}
            hint={t.schedule.onlyIfHint}
            help={t.schedule.onlyIfHelp}
            value={draft.onlyIf}
            onChange={(onlyIf) => edit({ onlyIf })}
          />
        </>
      )}
    </div>
  );
}

function AfterPicker({ value, onChange }: { value: string | null; onChange: (id: string) => void }): ReactNode {
  const t = useText();
  const lanes = [useListing({ lane: "in_progress", limit: 200 }), useListing({ lane: "needs_attention", limit: 200 })];
  const titles = new Map(
    lanes.flatMap((lane) => lane.data?.items ?? []).map(({ id, title }) => [id, title.slice(0, 120)]),
  );
  return (
    <Picker
      label={t.create.after}
      hint={t.create.afterHint}
      options={[...titles].map(([id, name]) => ({ id, name }))}
      value={value}
      onChange={onChange}
    />
  );
}
