import type { ReactNode } from "react";
import { create } from "zustand";
import { useText } from "../i18n";

const useNow = create(() => ({ now: Date.now() }));
setInterval(() => useNow.setState({ now: Date.now() }), 30_000);

export function Ago({ at }: { at: string }): ReactNode {
  const { format } = useText();
  const { now } = useNow();
  return (
    <time dateTime={at} title={format.moment(at)}>
      {format.ago(at, now)}
    </time>
  );
}
