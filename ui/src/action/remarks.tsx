// What the engine tells of a Run or a reply, beside its steps.
import { ShieldAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Counters } from "../api/generated";
import { Fold } from "../components/Fold";
import { useText } from "../i18n";

export function CallCounts({ counters }: { counters: Counters }): ReactNode {
  const t = useText();
  return (["executed", "reused", "repeated", "failed"] as const)
    .filter((name) => counters[name] > 0)
    .map((name) => (
      <span key={name} title={t.action.countedHelp[name]}>
        {t.action.counted[name](counters[name])}
      </span>
    ));
}

export function Warnings({ warnings }: { warnings: string[] }): ReactNode {
  const t = useText();
  const summary = (
    <>
      <ShieldAlert className="tone-warning" />
      <span className="tone-warning">{t.action.warnings(warnings.length)}</span>{" "}
      <bdi className="last-line clip">{warnings[0]}</bdi>
    </>
  );
  return (
    <Fold summary={summary}>
      <ul className="record warnings">
        {warnings.map((warning, place) => (
          <li key={place} dir="auto">
            {warning}
          </li>
        ))}
      </ul>
    </Fold>
  );
}
