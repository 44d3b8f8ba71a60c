import { useMemo, useRef, useState, type HTMLAttributes, type SyntheticEvent } from "react";
import type { CodeLine } from "./patch";

/** Lines of one side of a diff, in order. */
export interface Picked {
  isBefore: boolean;
  lines: CodeLine[];
}

export interface Picking {
  /** The one line that Tab stops at. */
  stop: CodeLine | undefined;
  /** While a range is being drawn. */
  drawn: ReadonlySet<CodeLine>;
  /** For the element around the lines' buttons, each of which has its place in `data-place`. */
  handlers: HTMLAttributes<HTMLElement>;
}

/** A range is of the file as it is now, unless it starts or ends on a removed line and on no added one. */
export function between(lines: CodeLine[], one: number, other: number): Picked {
  const all = lines.slice(Math.min(one, other), Math.max(one, other) + 1);
  const ends = [all[0]?.type, all.at(-1)?.type];
  const isBefore = ends.includes("removed") && !ends.includes("added");
  return { isBefore, lines: all.filter(({ type }) => type !== (isBefore ? "added" : "removed")) };
}

function placeOf({ target }: SyntheticEvent): number | undefined {
  const place = target instanceof HTMLElement ? target.dataset.place : undefined;
  return place === undefined ? undefined : Number(place);
}

/** A line is picked by a press. A range is picked by dragging, by Shift and a press, or by Shift and the arrows. */
export function usePicking(lines: CodeLine[], onPick: (picked: Picked, isWidened: boolean) => void): Picking {
  const [stop, setStop] = useState(0);
  const [range, setRange] = useState<[number, number] | null>(null);
  const anchor = useRef<number>(undefined);
  const pick = (from: number, to: number, isWidened: boolean): void => {
    anchor.current = from;
    setRange(null);
    setStop(to);
    onPick(between(lines, from, to), isWidened);
  };
  const handlers: HTMLAttributes<HTMLElement> = {
    onMouseDown: (event) => {
      const place = placeOf(event);
      if (place === undefined || event.button !== 0) return;
      // Or the drag would select the code.
      event.preventDefault();
      if (!event.shiftKey) setRange([place, place]);
    },
    onMouseOver: (event) => {
      const place = placeOf(event);
      if (range && place !== undefined && event.buttons === 1) setRange([range[0], place]);
    },
    onMouseUp: (event) => {
      if (range && range[0] !== range[1] && event.button === 0) pick(range[0], range[1], false);
      else setRange(null);
    },
    onMouseLeave: (event) => event.buttons === 1 && setRange(null),
    onClick: (event) => {
      const place = placeOf(event);
      if (place === undefined) return;
      if (range) pick(range[0], place, false);
      else pick(event.shiftKey ? (anchor.current ?? place) : place, place, event.shiftKey);
    },
    onBlur: (event) => !event.currentTarget.contains(event.relatedTarget) && setRange(null),
    onKeyDown: (event) => {
      const place = placeOf(event);
      const step = { ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity }[event.key];
      if (place === undefined || step === undefined) return;
      event.preventDefault();
      const next = Math.max(0, Math.min(lines.length - 1, place + step));
      setStop(next);
      setRange(event.shiftKey ? [range?.[0] ?? place, next] : null);
      event.currentTarget.querySelector<HTMLElement>(`[data-place="${next}"]`)?.focus();
    },
  };
  const drawn = useMemo(() => new Set(range ? between(lines, ...range).lines : []), [lines, range]);
  return { stop: lines[stop] ?? lines[0], drawn, handlers };
}
