import { AtSign } from "lucide-react";
import { useId, useState, type ComponentProps, type KeyboardEvent, type ReactNode, type RefObject } from "react";
import { flushSync } from "react-dom";
import { isEnter } from "../components/fields";
import { useText } from "../i18n";
import { Face } from "./Face";

const EVERYONE = "all";
/** The start of a name before the caret. What counts as a mention once it is written is for the Agent to say. */
const BEGUN = /(?<![\w./\\@+=`-])[@＠]([^@＠\n`]{0,60})$/;

interface Completing {
  /** For the text area. */
  field: ComponentProps<"textarea">;
  /** Whether it took the key. */
  takes: (event: KeyboardEvent) => boolean;
  /** To be shown above the text area. Null while nothing is offered. */
  list: ReactNode;
}

/** Offers the roster's names after an at sign. */
export function useCompleting(
  area: RefObject<HTMLTextAreaElement | null>,
  text: string,
  roster: string[],
  onChange: (text: string) => void,
): Completing {
  const t = useText();
  const id = useId();
  const [caret, setCaret] = useState<number | null>(null);
  const [dismissed, setDismissed] = useState<number | null>(null);
  const [wanted, setWanted] = useState("");
  const typed = caret === null ? undefined : BEGUN.exec(text.slice(Math.max(caret - 64, 0), caret))?.[1];
  const from = (caret ?? 0) - (typed?.length ?? 0) - 1;
  const fits = (name: string): boolean => typed !== undefined && name.toLowerCase().startsWith(typed.toLowerCase());
  const names = from === dismissed ? [] : [...new Set(roster.length > 1 ? [...roster, EVERYONE] : roster)].filter(fits);
  const place = Math.max(names.indexOf(wanted), 0);
  const pick = (name: string): void => {
    const before = `${text.slice(0, from)}@${name} `;
    flushSync(() => {
      onChange(before + text.slice(caret ?? 0).replace(/^ /, ""));
      setCaret(before.length);
      setWanted("");
    });
    area.current?.setSelectionRange(before.length, before.length);
  };
  const takes = (event: KeyboardEvent): boolean => {
    const name = names[place];
    if (name === undefined || event.nativeEvent.isComposing || event.shiftKey) return false;
    const move = event.key === "ArrowDown" ? 1 : event.key === "ArrowUp" ? -1 : 0;
    if (move) setWanted(names.at((place + move) % names.length) ?? "");
    else if (isEnter(event) || event.key === "Tab") pick(name);
    else if (event.key === "Escape") setDismissed(from);
    else return false;
    event.preventDefault();
    event.stopPropagation();
    return true;
  };
  const follow = ({
    currentTarget: { selectionStart, selectionEnd },
  }: {
    currentTarget: HTMLTextAreaElement;
  }): void => {
    setCaret(selectionStart === selectionEnd ? selectionStart : null);
    if (dismissed !== null && selectionStart <= dismissed) setDismissed(null);
  };
  const isOpen = names.length > 0;
  return {
    takes,
    field: {
      "aria-autocomplete": "list",
      "aria-controls": isOpen ? id : undefined,
      "aria-activedescendant": isOpen ? `${id}-${place}` : undefined,
      onInput: follow,
      onSelect: follow,
      onBlur: () => setCaret(null),
    },
    list: isOpen ? (
      <ul className="popover mentions" id={id} role="listbox" aria-label={t.chat.mention}>
        {names.map((name, at) => (
          <li
            key={name}
            id={`${id}-${at}`}
            className="option"
            role="option"
            aria-selected={at === place}
            data-focused={at === place || undefined}
            onMouseDown={(event) => event.preventDefault()}
            onMouseMove={() => setWanted(name)}
            onClick={() => pick(name)}
          >
            {roster.includes(name) ? <Face vp={name} /> : <AtSign />}
            <bdi className="clip">{name}</bdi>
            {!roster.includes(name) && <span className="help">{t.chat.everyone}</span>}
          </li>
        ))}
      </ul>
    ) : null,
  };
}
