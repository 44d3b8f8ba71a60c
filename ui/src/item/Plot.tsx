import type { ReactNode } from "react";
import type { Total } from "../api/charges";
import { useText } from "../i18n";

interface Props {
  totals: Total[];
  of: "requests" | "tokens";
  /** When the item was created. */
  since: string;
}

/** A running total as steps over time, from the item's creation to its latest request. */
export function Plot({ totals, of, since }: Props): ReactNode {
  const t = useText();
  const last = totals.at(-1);
  if (!last) return null;
  const start = Date.parse(since);
  const span = Math.max(last.at - start, 1);
  const x = ({ at }: Total): string => (((at - start) / span) * 97).toFixed(2);
  const y = (total: Total): string => (100 - (total[of] / Math.max(last[of], 1)) * 100).toFixed(2);
  const line = `M0 100${totals.map((total) => `H${x(total)}V${y(total)}`).join("")}H100`;
  const caption = t.usage.plot[of](t.format.compact(last[of]), t.format.duration(span));
  return (
    <figure className="plot">
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label={caption}>
        <path className="plot-area" d={`${line}V100Z`} />
        <path className="plot-line" d={line} />
      </svg>
      <figcaption className="help">{caption}</figcaption>
    </figure>
  );
}
