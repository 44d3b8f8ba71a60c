import { useEffect, useEffectEvent } from "react";

/** For a screen that appears: takes the focus if whatever had it is gone or hidden, so that Tab goes on from here. */
export function catchFocus(element: HTMLElement | null): void {
  const take = (): void => {
    const holder = document.activeElement;
    if (holder === document.body || holder?.checkVisibility?.() === false) element?.focus({ preventScroll: true });
  };
  // After the paint, since both calls force a layout.
  requestAnimationFrame(() => setTimeout(take));
}

export function focusAtEnd(area: HTMLTextAreaElement | null): void {
  area?.focus();
  area?.setSelectionRange(area.value.length, area.value.length);
}

/** Runs when the user comes back from another program, which may have changed what no notice tells of. */
export function useOnReturn(look: () => void): void {
  const onFocus = useEffectEvent(look);
  useEffect(() => {
    const listener = (): void => onFocus();
    addEventListener("focus", listener);
    return () => removeEventListener("focus", listener);
  }, []);
}
