import type { ReactNode } from "react";
import type { Preview } from "../api/generated";
import { useText } from "../i18n";
import { dayOf, readingOf, timeOf } from "./times";
import { ZonedTime } from "./ZonedTime";

/** The Agent's times, with those that the clocks jump over in their place. */
export function Runs({ preview: { zone, due, gaps }, label }: { preview: Preview; label: string }): ReactNode {
  const t = useText();
  const rows = [
    ...due.map((at) => ({ at, local: readingOf(at, zone).local })),
    ...gaps.map((local) => ({ at: null, local })),
  ].toSorted((a, b) => a.local.localeCompare(b.local));
  return (
    <ol className="runs" aria-label={label}>
      {rows.map(({ at, local }) => (
        <li key={local} className={at ? undefined : "tone-warning"}>
          {at ? (
            <ZonedTime at={at} zone={zone} isZoneKnown />
          ) : (
            t.schedule.gap(t.format.day(dayOf(local)), timeOf(local))
          )}
        </li>
      ))}
    </ol>
  );
}
