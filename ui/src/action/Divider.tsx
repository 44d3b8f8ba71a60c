import { useRef, useState, type KeyboardEvent, type PointerEvent, type ReactNode } from "react";
import { useText } from "../i18n";
import { useLayout } from "../shell/layout";
import { usePreferences } from "../shell/preferences";

const LEAST_PANE = 300;
const LEAST_CONVERSATION = 420;
const USUAL_SHARE = 0.38;
const STEP = 16;
const LARGE_STEP = 64;

const clamp = (width: number, most: number): number => Math.round(Math.max(LEAST_PANE, Math.min(width, most)));

export function usePaneWidth(): { width: number; most: number } {
  const room = useLayout().width;
  const chosen = usePreferences(({ paneWidth }) => paneWidth);
  const most = room - LEAST_CONVERSATION;
  return { width: clamp(chosen ?? room * USUAL_SHARE, most), most };
}

export function Divider(): ReactNode {
  const t = useText();
  const { width, most } = usePaneWidth();
  const [isDragged, setDragged] = useState(false);
  const rightEdge = useRef(0);
  const resize = (wanted: number): void => void usePreferences.setState({ paneWidth: clamp(wanted, most) });
  const reset = (): void => void usePreferences.setState({ paneWidth: null });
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
      aria-label={t.action.resize}
      aria-orientation="vertical"
      aria-valuenow={width}
      aria-valuemin={LEAST_PANE}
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
