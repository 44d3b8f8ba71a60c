import type { CSSProperties, ReactNode } from "react";

/** A VP's initial, in a colour that its name decides. The factor sets the built-in VPs far apart. */
export function Face({ vp }: { vp: string }): ReactNode {
  const letters = [...vp.toUpperCase()];
  const hue = letters.reduce((sum, letter) => (sum * 37 + (letter.codePointAt(0) ?? 0)) % 360, 0);
  return <span className="face" style={{ "--hue": hue } as CSSProperties} data-initial={letters[0]} aria-hidden />;
}
