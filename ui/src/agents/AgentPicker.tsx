import { Check, ChevronDown, ChevronsUpDown, Laptop, Server, Settings2 } from "lucide-react";
import { useEffect, useRef, type ReactNode } from "react";
import {
  Button as AriaButton,
  Label,
  ListBox,
  ListBoxItem,
  Menu,
  MenuItem,
  MenuSection,
  MenuTrigger,
  Popover,
  Select,
  SelectValue,
  Separator,
} from "react-aria-components";
import { create } from "zustand";
import { useAgentRow, useAgents } from "../api/agents";
import type { AgentRow } from "../api/client";
import { selected, type Agent } from "../api/selection";
import { IconButton } from "../components/Button";
import { useText } from "../i18n";
import { openOverlay } from "../shell/overlay";
import { Dot, idOf, nameOf, Needs, stateOf } from "./parts";
import { switchTo } from "./switching";

/** The page is drawn anew for the Agent that was chosen, and its picker takes the focus again. */
const useFocusWish = create(() => ({ isWished: false }));

export const manageAgents = (): void => openOverlay({ type: "settings", tab: "agents" });

interface Props {
  isRail?: boolean;
  /** A dot says that another Agent needs the user, where nothing else does. */
  isBadged?: boolean;
}

/** Switches the whole window. With only the local Agent there is none. */
export function AgentPicker({ isRail, isBadged }: Props): ReactNode {
  const t = useText();
  const rows = useAgents((agents) => agents.rows);
  const row = useAgentRow();
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!useFocusWish.getState().isWished) return;
    frame.current?.querySelector("button")?.focus();
    useFocusWish.setState({ isWished: false });
  }, []);
  if (!row || rows.length < 2) return null;
  const choose = (agent: Agent): void => {
    useFocusWish.setState({ isWished: agent !== row.name });
    switchTo(agent);
  };
  const label = t.agents.picker(nameOf(t, row.name), stateOf(t, row));
  const Icon = row.name === null ? Laptop : Server;
  return (
    <div className="agent-picker badged" ref={frame}>
      <MenuTrigger>
        {isRail ? (
          <IconButton label={label} icon={Icon} />
        ) : (
          <AriaButton className="button plain" aria-label={label}>
            <Face row={row} isTerse />
            <ChevronsUpDown />
          </AriaButton>
        )}
        <Popover className="popover agent-menu" placement={isRail ? "end top" : "bottom start"} offset={4}>
          <Menu>
            <MenuSection aria-label={t.agents.all} selectionMode="single" selectedKeys={[idOf(row.name)]}>
              {rows.map((one) => (
                <MenuItem
                  key={idOf(one.name)}
                  id={idOf(one.name)}
                  className="option"
                  textValue={nameOf(t, one.name)}
                  onAction={() => choose(one.name)}
                >
                  <Face row={one} />
                  <Needs agent={one.name} />
                  <Check className="tick" />
                </MenuItem>
              ))}
            </MenuSection>
            <Separator />
            <MenuItem className="option" textValue={t.agents.manage} onAction={manageAgents}>
              <Settings2 />
              {t.agents.manage}
            </MenuItem>
          </Menu>
        </Popover>
      </MenuTrigger>
      {isRail && <Dot row={row} />}
      {isBadged && rows.map(({ name }) => name !== row.name && <Needs key={idOf(name)} agent={name} />)}
    </div>
  );
}

/** A terse one does not say that it is online. */
function Face({ row, isTerse }: { row: AgentRow; isTerse?: boolean }): ReactNode {
  const t = useText();
  return (
    <>
      <Dot row={row} />
      <span className="clip">{nameOf(t, row.name)}</span>{" "}
      {!(isTerse && row.state === "online") && <span className="help agent-state">{stateOf(t, row)}</span>}
    </>
  );
}

interface FieldProps {
  label: string;
  /** Only those that are online can be chosen. */
  needsLink?: boolean;
  isDisabled?: boolean;
  onChange: (agent: Agent) => void;
}

/** The selected Agent, as a field of a dialog. With only the local Agent there is none. */
export function AgentField({ label, needsLink, isDisabled, onChange }: FieldProps): ReactNode {
  const t = useText();
  const rows = useAgents((agents) => agents.rows);
  const row = useAgentRow();
  if (!row || rows.length < 2) return null;
  const choose = (id: unknown): void => {
    const chosen = rows.find(({ name }) => idOf(name) === id);
    if (chosen && chosen.name !== selected()) onChange(chosen.name);
  };
  return (
    <Select className="agent-field" value={idOf(row.name)} isDisabled={isDisabled} onChange={choose}>
      <Label className="label">{label}</Label>
      <AriaButton className="button plain">
        <SelectValue className="agent-face">{() => <Face row={row} isTerse />}</SelectValue>
        <ChevronDown />
      </AriaButton>
      <Popover className="popover agent-menu" placement="bottom start" offset={4}>
        <ListBox>
          {rows.map((one) => (
            <ListBoxItem
              key={idOf(one.name)}
              id={idOf(one.name)}
              className="option"
              textValue={nameOf(t, one.name)}
              isDisabled={needsLink && one.state !== "online"}
            >
              <Face row={one} />
              <Check className="tick" />
            </ListBoxItem>
          ))}
        </ListBox>
      </Popover>
    </Select>
  );
}
