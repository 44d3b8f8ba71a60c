import {
  useId,
  useLayoutEffect,
  useRef,
  useState,
  type ComponentProps,
  type KeyboardEvent,
  type ReactNode,
  type RefObject,
} from "react";
import {
  Input,
  Label,
  Text,
  TextField,
  ToggleButton,
  ToggleButtonGroup,
  type TextFieldProps,
} from "react-aria-components";

interface FieldProps extends Omit<TextFieldProps, "className" | "children"> {
  label?: string;
  hint?: string;
  help?: string;
  isCode?: boolean;
}

export function Field({ label, hint, help, isCode, ...props }: FieldProps): ReactNode {
  return (
    <TextField {...props} className="field" autoComplete="off" spellCheck="false">
      {label && <Label className="label">{label}</Label>}
      <Input className={isCode ? "input code" : "input"} placeholder={hint} dir="auto" />
      {help && (
        <Text slot="description" className="help">
          {help}
        </Text>
      )}
    </TextField>
  );
}

/** A text area that is as tall as its text, up to the height that its style allows. */
export function GrowingText({
  ref,
  ...props
}: Omit<ComponentProps<"textarea">, "ref"> & { ref?: RefObject<HTMLTextAreaElement | null> }): ReactNode {
  const own = useRef<HTMLTextAreaElement>(null);
  const area = ref ?? own;
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry?.target.getBoundingClientRect().width ?? 0));
    if (area.current) observer.observe(area.current);
    return () => observer.disconnect();
  }, [area]);
  useLayoutEffect(() => {
    const element = area.current;
    element?.style.removeProperty("height");
    // Measuring forces a layout, which an empty one does not need.
    if (props.value && element?.scrollHeight) element.style.setProperty("height", `${element.scrollHeight}px`);
  }, [area, props.value, width]);
  return <textarea {...props} ref={area} dir="auto" />;
}

/** WebKit ends a composition before it reports the Enter that confirmed it, and marks that key with the code 229. */
export function isEnter(event: KeyboardEvent): boolean {
  return event.key === "Enter" && !event.nativeEvent.isComposing && event.keyCode !== 229;
}

/** Sends from a text area in which Shift+Enter begins a line. */
export const isUnshiftedEnter = (event: KeyboardEvent): boolean => isEnter(event) && !event.shiftKey;

/** Sends from where Enter has another use: with Ctrl, or with Command on a Mac. */
export const isCtrlEnter = (event: KeyboardEvent): boolean => isEnter(event) && (event.ctrlKey || event.metaKey);

/** A field whose control no `label` element can name. `children` is given the id of the words that do. */
export function Labelled({ label, children }: { label: string; children: (id: string) => ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <span className="label" id={id}>
        {label}
      </span>
      {children(id)}
    </div>
  );
}

interface TogglesProps<Id extends string> {
  label: string;
  /** What is chosen is reported in this order. */
  all: readonly Id[];
  nameOf: (id: Id) => string;
  chosen: Id[];
  onChange: (chosen: Id[]) => void;
  className?: string;
}

/** Any number of a few choices. */
export function Toggles<Id extends string>({
  label,
  all,
  nameOf,
  chosen,
  onChange,
  className = "tiles",
}: TogglesProps<Id>): ReactNode {
  return (
    <Labelled label={label}>
      {(id) => (
        <ToggleButtonGroup
          className={className}
          aria-labelledby={id}
          selectionMode="multiple"
          selectedKeys={chosen}
          onSelectionChange={(keys) => onChange(all.filter((one) => keys.has(one)))}
        >
          {all.map((one) => (
            <ToggleButton key={one} id={one}>
              {nameOf(one)}
            </ToggleButton>
          ))}
        </ToggleButtonGroup>
      )}
    </Labelled>
  );
}

interface SegmentsProps<Id extends string> {
  label: string;
  /** One with no name is not offered. */
  options: Record<Id, string | undefined>;
  value: Id;
  onChange: (id: Id) => void;
  look?: "segments" | "tiles";
}

export function Segments<Id extends string>({
  label,
  options,
  value,
  onChange,
  look = "segments",
}: SegmentsProps<Id>): ReactNode {
  return (
    <Labelled label={label}>
      {(id) => (
        <ToggleButtonGroup
          className={look}
          aria-labelledby={id}
          selectionMode="single"
          disallowEmptySelection
          selectedKeys={[value]}
          onSelectionChange={([key]) => onChange(key as Id)}
        >
          {Object.entries<string | undefined>(options).map(
            ([key, name]) =>
              name && (
                <ToggleButton key={key} id={key}>
                  {name}
                </ToggleButton>
              ),
          )}
        </ToggleButtonGroup>
      )}
    </Labelled>
  );
}

export function Switch({
  label,
  help,
  isOn,
  isDisabled,
  onChange,
}: {
  label: string;
  help?: ReactNode;
  isOn: boolean;
  isDisabled?: boolean;
  onChange: (isOn: boolean) => void;
}): ReactNode {
  const id = useId();
  return (
    <div className="switch">
      <input
        id={id}
        type="checkbox"
        role="switch"
        aria-describedby={help ? `${id}-help` : undefined}
        disabled={isDisabled}
        checked={isOn}
        onChange={(event) => onChange(event.target.checked)}
      />
      <label htmlFor={id}>{label}</label>
      {help && (
        <span className="help" id={`${id}-help`}>
          {help}
        </span>
      )}
    </div>
  );
}
