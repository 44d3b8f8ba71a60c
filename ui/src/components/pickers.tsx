import { Check, ChevronDown, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import {
  Button,
  ComboBox,
  Dialog,
  DialogTrigger,
  Group,
  Input,
  Label,
  ListBox,
  ListBoxItem,
  Menu,
  MenuItem,
  MenuTrigger,
  Popover,
  Select,
  SelectValue,
} from "react-aria-components";
import { useText } from "../i18n";
import { Button as NamedButton, IconButton } from "./Button";

export interface Option<Id extends string = string> {
  id: Id;
  name: string;
}

export function optionsOf<Id extends string>(names: Record<Id, string>): Option<Id>[] {
  return Object.entries<string>(names).map(([id, name]) => ({ id: id as Id, name }));
}

interface PickerProps<Id extends string> {
  label: string;
  options: Option<Id>[];
  value: Id | null;
  onChange: (id: Id) => void;
  hint?: string;
  /** With no frame and no visible label. */
  isQuiet?: boolean;
  isDisabled?: boolean;
}

export function Picker<Id extends string>({
  label,
  options,
  value,
  onChange,
  hint,
  isQuiet,
  isDisabled,
}: PickerProps<Id>): ReactNode {
  return (
    <Select
      className="field"
      aria-label={isQuiet ? label : undefined}
      placeholder={hint}
      isDisabled={isDisabled}
      value={value}
      onChange={(id) => id !== null && onChange(id as Id)}
    >
      {!isQuiet && <Label className="label">{label}</Label>}
      <Button className={isQuiet ? "button quiet picker" : "input picker"}>
        <SelectValue className="clip">{({ selectedText }) => selectedText || hint}</SelectValue>
        <ChevronDown />
      </Button>
      <Popover className="popover" offset={4}>
        <ListBox items={options}>
          {({ name }) => (
            <ListBoxItem className="option" textValue={name}>
              <span className="clip" dir="auto">
                {name}
              </span>
              <Check className="tick" />
            </ListBoxItem>
          )}
        </ListBox>
      </Popover>
    </Select>
  );
}

interface SuggestProps {
  label: string;
  hint: string;
  suggestions: string[];
  value: string;
  onChange: (value: string) => void;
  /** A button beside the field. */
  children?: ReactNode;
}

/** Any text, with suggestions. */
export function Suggest({ label, hint, suggestions, value, onChange, children }: SuggestProps): ReactNode {
  const t = useText();
  const options = [...new Set(suggestions)].map((id) => ({ id }));
  return (
    <div className="beside">
      <ComboBox className="field" allowsCustomValue defaultItems={options} inputValue={value} onInputChange={onChange}>
        <Label className="label">{label}</Label>
        <Group className="suggest">
          <Input className="input" placeholder={hint} />
          <Button className="button square quiet" aria-label={t.common.choices} isDisabled={options.length === 0}>
            <ChevronDown />
          </Button>
        </Group>
        <Popover className="popover" offset={4}>
          <ListBox<{ id: string }>>
            {({ id }) => (
              <ListBoxItem className="option" textValue={id}>
                <span className="clip">{id}</span>
              </ListBoxItem>
            )}
          </ListBox>
        </Popover>
      </ComboBox>
      {children}
    </div>
  );
}

export interface Command {
  name: string;
  icon: LucideIcon;
  run: () => void;
  isDisabled?: boolean;
}

export function CommandMenu({
  label,
  icon,
  commands,
  isNamed,
}: {
  label: string;
  icon: LucideIcon;
  /** The label is written beside the icon. */
  isNamed?: boolean;
  commands: Command[];
}): ReactNode {
  return (
    <MenuTrigger>
      {isNamed ? (
        <NamedButton look="quiet" icon={icon}>
          {label}
        </NamedButton>
      ) : (
        <IconButton label={label} icon={icon} />
      )}
      <Popover className="popover" placement="bottom end" offset={4}>
        <Menu>
          {commands.map(({ name, icon: Icon, run, isDisabled }) => (
            <MenuItem key={name} className="option" textValue={name} onAction={run} isDisabled={isDisabled}>
              <Icon />
              {name}
            </MenuItem>
          ))}
        </Menu>
      </Popover>
    </MenuTrigger>
  );
}

interface PanelProps {
  label: string;
  icon?: LucideIcon;
  /** What the button says: the present choice. */
  value: string;
  tone?: "warning";
  isDisabled?: boolean;
  placement?: "top start" | "top end";
  children: ReactNode;
}

/** A quiet button, and above it a small panel of fields. */
export function Panel({
  label,
  icon,
  value,
  tone,
  isDisabled,
  placement = "top start",
  children,
}: PanelProps): ReactNode {
  return (
    <DialogTrigger>
      <NamedButton look="quiet" icon={icon} aria-label={`${label}: ${value}`} data-tone={tone} isDisabled={isDisabled}>
        <bdi className="clip">{value}</bdi>
      </NamedButton>
      <Popover className="popover" placement={placement} offset={6}>
        <Dialog className="panel stack" aria-label={label}>
          {children}
        </Dialog>
      </Popover>
    </DialogTrigger>
  );
}
