import { useEffect, useState } from "react";

const TYPING_MILLIS = 150;

/** The text, once the user has paused in typing it. */
export function useSettled(text: string, millis = TYPING_MILLIS): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), millis);
    return () => clearTimeout(timer);
  }, [text, millis]);
  return settled;
}
