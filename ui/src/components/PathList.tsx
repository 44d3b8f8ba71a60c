import type { ReactNode } from "react";
import type { Paths } from "../api/generated";
import { useText } from "../i18n";

/** Files, named within a sentence. */
export function PathList({ paths: { named, count }, most = 8 }: { paths: Paths; most?: number }): ReactNode {
  const t = useText();
  const shown = named.slice(0, most);
  return (
    <span className="paths">
      {shown.map((path) => (
        <bdi key={path} className="code">
          {path}
        </bdi>
      ))}
      {count > shown.length && <span>{t.changes.andMore(t.format.number(count - shown.length))}</span>}
    </span>
  );
}
