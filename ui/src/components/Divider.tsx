import { useRef, useState, type KeyboardEvent, type PointerEvent, type ReactNode } from "react";
import type { Split } from "../shell/split";

const STEP = 16;
const LARGE_STEP = 64;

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
