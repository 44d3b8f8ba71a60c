import { Check, ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { Button, ListBox, ListBoxItem, Popover, Select, SelectValue } from "react-aria-components";
import type { ActionType, Settings } from "../api/generated";
import { optionsOf, type Option } from "../components/pickers";
import { useText, type Text } from "../i18n";
import { ChoiceControl, ModelControl, Problem, type ControlProps } from "./controls";
import { useSaver } from "./saving";
import { valueAt } from "./values";

export const TYPES: ActionType[] = ["research", "implement", "test", "review", "integrate", "deliver"];
export const UNSET = "unset";
const AUTO = "auto";

export function effortsOf(t: Text): Option[] {
  return optionsOf({ [UNSET]: t.settings.work.usual, ...t.action.efforts });
}

/** The names in an assignment's `vp`. With none, the choice is automatic. */
export function namesIn(choice: unknown): string[] {
  return [choice ?? []]
    .flat()
    .map(String)
    .filter((name) => name.toLowerCase() !== AUTO);
}

export const choiceOf = (names: string[]): unknown => (names.length > 1 ? names : (names[0] ?? null));

export const isSameName = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();

/** The VP, model and effort for the Coordinator and for each type of Action. */
export function Assignment({ settings }: { settings: Settings }): ReactNode {
  const t = useText();
  const { vp, model, effort } = t.action;
  const rows = [
    { name: t.speaker.coordinator, table: ["coordinator"], hint: "primary", hasVp: false },
    ...TYPES.map((type) => ({
      name: t.action.type[type],
      table: ["assignment", type],
      hint: t.settings.work.inherit,
      hasVp: true,
    })),
  ];
  return (
    <div className="setting-grid assignment">
      <div className="heads" aria-hidden>
        <span />
        <span>{vp}</span>
        <span>{model}</span>
        <span>{effort}</span>
      </div>
      {rows.map(({ name, table, hint, hasVp }) => {
        const cell = (key: string, head: string): ControlProps => ({
          settings,
          path: [...table, key],
          label: `${name}, ${head}`,
        });
        return (
          <div key={name}>
            <span className="setting-name">{name}</span>
            {hasVp ? <VpControl {...cell("vp", vp)} /> : <span />}
            <ModelControl {...cell("model", model)} hint={hint} takesRoles />
            <ChoiceControl {...cell("effort", effort)} options={effortsOf(t)} usual={UNSET} />
            {["vp", "model", "effort"].map((key) => (
              <Problem key={key} path={[...table, key]} />
            ))}
          </div>
        );
      })}
    </div>
  );
}

/** One VP is a fixed assignment, and several are a pool. */
function VpControl({ settings, path, label }: ControlProps): ReactNode {
  const t = useText();
  const { save, pending } = useSaver(path);
  const roster = settings.vps.map(({ name }) => name);
  const chosen = namesIn(pending === undefined ? valueAt(settings, path) : pending).map(
    (written) => roster.find((name) => isSameName(name, written)) ?? written,
  );
  const nameOf = (id: string): string =>
    id === AUTO ? t.settings.work.auto : roster.includes(id) ? id : t.settings.work.missing(id);
  const value = chosen.length > 0 ? chosen : [AUTO];
  const choose = (ids: unknown[]): void =>
    save(() => (ids.includes(AUTO) && chosen.length > 0 ? null : choiceOf(namesIn(ids))));
  return (
    <Select className="field" aria-label={label} selectionMode="multiple" value={value} onChange={choose}>
      <Button className="input picker">
        <SelectValue className="clip">{value.map(nameOf).join(", ")}</SelectValue>
        <ChevronDown />
      </Button>
      <Popover className="popover" offset={4}>
        <ListBox escapeKeyBehavior="none">
          {[...new Set([AUTO, ...roster, ...chosen])].map((id) => (
            <ListBoxItem key={id} id={id} className="option" textValue={nameOf(id)}>
              <bdi className="clip">{nameOf(id)}</bdi>
              <Check className="tick" />
            </ListBoxItem>
          ))}
        </ListBox>
      </Popover>
    </Select>
  );
}
