import type { ReactNode } from "react";
import { Label, Meter as AriaMeter } from "react-aria-components";

interface Props {
  label: string;
  used: number;
  limit: number;
  text: string;
  tone?: "accent" | "good" | "warning";
}

export function Meter({ label, used, limit, text, tone = "accent" }: Props): ReactNode {
  return (
    // The library's own role is "meter progressbar", which accessibility checkers reject.
    <AriaMeter
      className="meter"
      value={used}
      maxValue={Math.max(limit, 1)}
      valueLabel={text}
      render={(props) => <div {...props} role="meter" />}
    >
      {({ percentage }) => (
        <>
          <Label className="label">{label}</Label>
          <span>{text}</span>
          <div className="meter-track">
            <div className={`tone-${tone}`} style={{ width: `${percentage}%` }} />
          </div>
        </>
      )}
    </AriaMeter>
  );
}
