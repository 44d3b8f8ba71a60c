import type { ReactNode } from "react";
import { useText } from "../i18n";
import { localWords, ownWords, readingOf } from "./times";

interface Props {
  at: string;
  zone: string;
  /** The zone is named nearby. */
  isZoneKnown?: boolean;
}

/** A time as the zone's clocks show it, and beside it the user's own where that differs. */
export function ZonedTime({ at, zone, isZoneKnown }: Props): ReactNode {
  const t = useText();
  const reading = readingOf(at, zone);
  const remarks = [(!isZoneKnown || reading.zone !== zone) && reading.zone, ownWords(t, at, zone)].filter(Boolean);
  return (
    <span className="zoned">
      <time dateTime={at}>{localWords(t, reading.local)}</time>
      {remarks.length > 0 && (
        <>
          {" "}
          <span className="faint">{remarks.join(" · ")}</span>
        </>
      )}
    </span>
  );
}
