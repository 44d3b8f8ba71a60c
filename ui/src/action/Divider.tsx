import { useRef, useState, type KeyboardEvent, type PointerEvent, type ReactNode } from "react";
import { useLayout } from "../shell/layout";
import { usePreferences } from "../shell/preferences";

const LEAST_PANE = 300;
const LEAST_CONVERSATION = 420;
const USUAL_SHARE = 0.38;
const STEP = 16;
const LARGE_STEP = 64;

/** The width of what is right of the divider. */
export interface Split {
  width: number;
  least: number;
  most: number;
  /** `null` is the usual width. */
  resize: (wanted: number | null) => void;
}

interface Wish {
  chosen: number | null;
  least: number;
  share: number;
  keep: (width: number | null) => void;
}

export function splitOf(room: number, { chosen, least, share, keep }: Wish): Split {
  const most = room - LEAST_CONVERSATION;
  const clamp = (width: number): number => Math.round(Math.max(least, Math.min(width, most)));
  const resize = (wanted: number | null): void => keep(wanted === null ? null : clamp(wanted));
  return { width: clamp(chosen ?? room * share), least, most, resize };
}

export function usePaneSplit(): Split {
  const chosen = usePreferences(({ paneWidth }) => paneWidth);
  const keep = (paneWidth: number | null): void => void usePreferences.setState({ paneWidth });
  return splitOf(useLayout().width, { chosen, least: LEAST_PANE, share: USUAL_SHARE, keep });
}

export function Divider({ label, split: { width, least, most, resize } }: { label: string; split: Split }): ReactNode {
  const [isDragged, setDragged] = useState(false);
  const rightEdge = useRef(0);
  const reset = (): void => resize(null);
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = event.shiftKey ? LARGE_STEP : STEP;
    if (event.key === "ArrowLeft") resize(width + step);
    else if (event.key === "ArrowRight") resize(width - step);
    else if (event.key === "Home") reset();
    else return;
    event.preventDefault();
  };
  const onPointerDown = (event: PointerEvent): void => {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    rightEdge.current = event.clientX + width;
    setDragged(true);
  };
  return (
    <div
      className="divider"
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation="vertical"
      aria-valuenow={width}
      aria-valuemin={least}
      aria-valuemax={most}
      data-dragged={isDragged || undefined}
      onKeyDown={onKeyDown}
      onDoubleClick={reset}
      onMouseDown={(event) => event.preventDefault()}
      onPointerDown={onPointerDown}
      onPointerMove={(event) => isDragged && resize(rightEdge.current - event.clientX)}
      onLostPointerCapture={() => setDragged(false)}
    />
  );
}
