// Controls that each save one key of config.toml: a choice at once, and text when it is left or Enter is pressed.
import type { KeyboardEvent, ReactNode } from "react";
import type { Settings } from "../api/generated";
import { selected, type Agent } from "../api/selection";
import { GrowingText, isEnter } from "../components/fields";
import { Picker, type Option } from "../components/pickers";
import { useText } from "../i18n";
import { ModelBox, modelCodec } from "./ModelBox";
import { keyOf, unsaved, useSaver, type Saver } from "./saving";
import { read, show, valueAt, type Codec, type Path } from "./values";

export interface ControlProps {
  /** Whose `settings` these are, if not the selected Agent's. */
  agent?: Agent;
  settings: Settings;
  path: Path;
  label: string;
}

const problemId = (path: Path): string => `problem-${encodeURIComponent(keyOf(path))}`;

/** Why the key was not saved. */
export function Problem({ path, agent = selected() }: Pick<ControlProps, "path" | "agent">): ReactNode {
  const { problem } = unsaved.of(agent).use(keyOf(path));
  return (
    problem && (
      <p className="help tone-bad problem" role="alert" id={problemId(path)}>
        {problem}
      </p>
    )
  );
}

interface Typing {
  saver: Saver;
  text: string;
  commit: (text: string) => void;
  /** Escape takes back what was typed, and only then closes the dialog. */
  takeBack: (event: KeyboardEvent) => void;
}

function useTyping({ agent, settings, path }: ControlProps, codec: Codec): Typing {
  const t = useText();
  const saver = useSaver(path, agent);
  const saved = show(codec, valueAt(settings, path), t);
  return {
    saver,
    text: saver.typed ?? saved,
    commit: (text) => (text === saved ? saver.revert() : saver.save(() => read(codec, text, t))),
    takeBack: (event) => {
      if (event.key !== "Escape" || saver.typed === null || event.nativeEvent.isComposing) return;
      if ((event.target as Element).getAttribute("aria-expanded") === "true") return;
      event.stopPropagation();
      saver.revert();
    },
  };
}

export function TextControl(props: ControlProps & { codec: Codec; hint: string }): ReactNode {
  const t = useText();
  const { path, label, codec, hint } = props;
  const { saver, text, commit, takeBack } = useTyping(props, codec);
  const shared = {
    "aria-label": label,
    "aria-invalid": saver.problem !== null,
    "aria-describedby": saver.problem ? problemId(path) : undefined,
    placeholder: hint,
    spellCheck: false,
    value: text,
    onChange: ({ target }: { target: { value: string } }) => saver.type(target.value),
    onBlur: () => commit(text),
  };
  if (codec.isLines)
    return (
      <GrowingText
        {...shared}
        placeholder={t.settings.example(hint)}
        className="input lines code"
        rows={2}
        onKeyDown={takeBack}
      />
    );
  const onKeyDown = (event: KeyboardEvent): void => (isEnter(event) ? commit(text) : takeBack(event));
  return <input {...shared} className="input figure" inputMode="decimal" autoComplete="off" onKeyDown={onKeyDown} />;
}

export function ModelControl(props: ControlProps & { hint: string; takesRoles?: boolean }): ReactNode {
  const { settings, path, label, hint, takesRoles = false } = props;
  const { saver, text, commit, takeBack } = useTyping(props, modelCodec(settings, takesRoles));
  return (
    <div onKeyDownCapture={takeBack}>
      <ModelBox
        {...{ settings, label, hint, takesRoles }}
        isBare
        problemId={saver.problem ? problemId(path) : undefined}
        value={text}
        onChange={saver.type}
        onCommit={commit}
      />
    </div>
  );
}

/** The option whose id is `usual` removes the key. */
export function ChoiceControl({
  agent,
  settings,
  path,
  label,
  options,
  usual,
  toValue = String,
}: ControlProps & { options: Option[]; usual: string; toValue?: (id: string) => unknown }): ReactNode {
  const { save, pending } = useSaver(path, agent);
  const value = String((pending === undefined ? valueAt(settings, path) : pending) ?? usual);
  return (
    <div className="bare">
      <Picker
        {...{ label, options, value }}
        onChange={(id) => id !== value && save(() => (id === usual ? null : toValue(id)))}
      />
    </div>
  );
}

export function SwitchControl({ agent, settings, path, label, usual }: ControlProps & { usual: boolean }): ReactNode {
  const { save, pending } = useSaver(path, agent);
  return (
    <span className="switch">
      <input
        type="checkbox"
        role="switch"
        aria-label={label}
        checked={Boolean(pending ?? valueAt(settings, path) ?? usual)}
        onChange={({ target: { checked } }) => save(() => checked)}
      />
    </span>
  );
}
