// Who answers in a Session, with which model, and with what access.
import { Cpu, Shield, ShieldOff, Users } from "lucide-react";
import { useState, type ReactNode } from "react";
import { EFFORTS } from "../action/RetryDialog";
import { useIsLive } from "../api/agents";
import type { Access, Effort } from "../api/generated";
import { useSettings } from "../api/queries";
import { Button } from "../components/Button";
import { explain, Note } from "../components/feedback";
import { Segments } from "../components/fields";
import { Panel, Picker } from "../components/pickers";
import { useText } from "../i18n";
import { ModelBox, modelCodec } from "../settings/ModelBox";
import { read } from "../settings/values";
import { Face } from "./Face";

const OWN = "-";

export const isSameName = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();

interface RosterProps {
  roster: string[];
  /** Whom the message that is being written would go to. */
  to: string[];
  onChange: (roster: string[]) => void;
}

export function RosterChoice({ roster, to, onChange }: RosterProps): ReactNode {
  const isLive = useIsLive();
  const t = useText();
  const library = useSettings().data?.vps;
  const known = (library ?? []).map(({ name }) => roster.find((member) => isSameName(member, name)) ?? name);
  const names = [...new Set([...known, ...roster])];
  return (
    <Panel isDisabled={!isLive} label={t.talk.to} icon={Users} value={to.join(", ")}>
      <ul className="roster" aria-label={t.chat.roster.label}>
        {names.map((name) => {
          const others = roster.filter((member) => member !== name);
          const isIn = others.length < roster.length;
          return (
            <li key={name}>
              <label>
                <input
                  type="checkbox"
                  checked={isIn}
                  disabled={others.length === 0}
                  onChange={() => onChange(isIn ? others : [...roster, name])}
                />
                <Face vp={name} />
                <bdi className="clip">{name}</bdi>
                {library && !known.includes(name) && <span className="help tone-warning">{t.chat.roster.deleted}</span>}
              </label>
              <Button
                look="quiet"
                aria-label={t.chat.roster.defaultOf(name)}
                aria-pressed={name === roster[0]}
                onPress={() => name !== roster[0] && onChange([name, ...others])}
              >
                {t.chat.roster.default}
              </Button>
            </li>
          );
        })}
      </ul>
      <p className="help">{t.chat.roster.help}</p>
    </Panel>
  );
}

export interface Chosen {
  model: string | null;
  effort: Effort | null;
}

interface ModelProps extends Chosen {
  onChange: (chosen: Chosen) => void;
}

export function ModelChoice(props: ModelProps): ReactNode {
  const isLive = useIsLive();
  const t = useText();
  const { model, effort } = props;
  const said = [model?.replace(/^[^/]*\//, "") ?? t.chat.model.own, effort && t.action.efforts[effort]];
  return (
    <Panel isDisabled={!isLive} label={t.chat.model.label} icon={Cpu} value={said.filter(Boolean).join(" · ")}>
      <ModelFields {...props} />
    </Panel>
  );
}

function ModelFields({ model, effort, onChange }: ModelProps): ReactNode {
  const t = useText();
  const { data: settings } = useSettings();
  const [typed, setTyped] = useState(model ?? "");
  const [problem, setProblem] = useState<string | null>(null);
  if (!settings) return null;
  const commit = (text: string): void => {
    try {
      const named = read(modelCodec(settings, true), text, t) as string | null;
      const chosen = named === "inherit" ? null : named;
      setProblem(null);
      if (chosen !== model) onChange({ model: chosen, effort });
    } catch (thrown) {
      setProblem(explain(t, thrown));
    }
  };
  const efforts = EFFORTS.map((id) => ({ id, name: t.action.efforts[id] }));
  const reset = (): void => {
    setTyped("");
    setProblem(null);
    onChange({ model: null, effort: null });
  };
  return (
    <>
      <ModelBox
        settings={settings}
        label={t.action.model}
        hint={t.chat.model.each}
        takesRoles
        value={typed}
        onChange={setTyped}
        onCommit={commit}
      />
      {problem && <Note tone="bad">{problem}</Note>}
      <Picker<Effort | typeof OWN>
        label={t.action.effort}
        options={[{ id: OWN, name: t.chat.model.each }, ...efforts]}
        value={effort ?? OWN}
        onChange={(id) => onChange({ model, effort: id === OWN ? null : id })}
      />
      <div className="toolbar">
        <p className="help">{t.chat.model.help}</p>
        <Button look="quiet" onPress={reset}>
          {t.chat.model.reset}
        </Button>
      </div>
    </>
  );
}

interface AccessProps {
  access: Access;
  /** A reply is under way, whose sandbox cannot change. */
  isHeld?: boolean;
  onChange: (access: Access) => void;
}

export function AccessChoice({ access, isHeld, onChange }: AccessProps): ReactNode {
  const isLive = useIsLive();
  const t = useText();
  const isFull = access === "full";
  return (
    <Panel
      isDisabled={!isLive}
      label={t.create.access}
      icon={isFull ? ShieldOff : Shield}
      value={t.create.accesses[access]}
      tone={isFull ? "warning" : undefined}
    >
      {!isHeld && <Segments label={t.create.access} options={t.create.accesses} value={access} onChange={onChange} />}
      <p className="help">{t.create.accessHelp[access]}</p>
      {isHeld && <p className="help">{t.chat.accessHeld}</p>}
    </Panel>
  );
}
