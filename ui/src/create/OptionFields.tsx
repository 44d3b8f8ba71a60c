import type { ReactNode } from "react";
import type { Defaults } from "../api/generated";
import { Field, Switch } from "../components/fields";
import { Fold } from "../components/Fold";
import { LimitFields } from "../components/limits";
import { useText } from "../i18n";
import { repeats, unattendedOf, type Edit, type ItemDraft } from "./draft";

interface Props {
  draft: ItemDraft;
  edit: Edit;
}

/** Folded, it still says what is chosen. It opens with Schedule, which turns it on. */
export function UnattendedField({ draft, edit }: Props): ReactNode {
  const t = useText();
  const isOn = unattendedOf(draft) ?? false;
  const isScheduled = draft.timing === "schedule";
  const summary = (
    <>
      {t.create.unclear} <span className="end">{isOn ? t.create.assumes : t.create.asks}</span>
    </>
  );
  return (
    <Fold key={String(isScheduled)} summary={summary} startsOpen={isScheduled}>
      <div className="options">
        <Switch
          label={t.create.unattended}
          help={t.create.unattendedHelp}
          isOn={isOn}
          onChange={(unattended) => edit({ unattended })}
        />
      </div>
    </Fold>
  );
}

export function OptionFields({ draft, defaults, edit }: Props & { defaults: Defaults | undefined }): ReactNode {
  const t = useText();
  const limits = defaults?.[draft.overnight ? "overnightLimits" : "limits"];
  const hasOptions =
    draft.overnight || draft.memory !== null || [draft.title, ...Object.values(draft.limits)].some(Boolean);
  return (
    <Fold summary={t.create.more} startsOpen={hasOptions}>
      <div className="stack options">
        <Field
          label={t.create.name}
          hint={repeats(draft) ? t.schedule.nameHint : t.create.nameHint}
          value={draft.title}
          onChange={(title) => edit({ title })}
        />
        <Switch
          label={t.create.overnight}
          help={t.create.overnightHelp}
          isOn={draft.overnight}
          onChange={(overnight) => edit({ overnight })}
        />
        <LimitFields
          typed={draft.limits}
          hint={(name) => (limits ? t.format.number(limits[name]) : "")}
          onChange={(typed) => edit({ limits: typed })}
        />
        <Switch
          label={t.create.memory}
          help={t.create.memoryHelp}
          isOn={draft.memory ?? defaults?.memory ?? true}
          onChange={(memory) => edit({ memory })}
        />
      </div>
    </Fold>
  );
}
