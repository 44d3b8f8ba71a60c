import type { ReactNode } from "react";
import type { Run } from "../api/generated";
import { StatusIcon } from "../components/StatusIcon";
import { useText } from "../i18n";
import { GroundRecord } from "../proof/records";

export function RunRow({ run }: { run: Run }): ReactNode {
  const t = useText();
  const { assignment, usage } = run;
  return (
    <li className="action-row">
      <StatusIcon status={run.status} isNamed />
      <span>
        {t.common.run(run.number)} · {t.status[run.status]}
      </span>
      <span className="meta wrap">
        <span>{assignment.vp}</span>
        <span className="clip">{assignment.model}</span>
        {assignment.effort && <span>{t.action.efforts[assignment.effort]}</span>}
        <span>{t.create.accesses[run.access]}</span>
        <span>{t.action.requests(run.requests)}</span>
        <span>
          {t.action.tokens(
            t.format.compact(usage.input + usage.cacheRead + usage.cacheWrite),
            t.format.compact(usage.output),
          )}
        </span>
        {run.endedAt && <span>{t.format.duration(Date.parse(run.endedAt) - Date.parse(run.startedAt))}</span>}
        {run.refusals > 0 && <span className="tone-warning">{t.action.refusals(run.refusals)}</span>}
      </span>
      {run.summary && (
        <span className="prose soft" dir="auto">
          {run.summary}
        </span>
      )}
      {run.findings.length > 0 && (
        <div>
          <p className="help">{t.action.findings}</p>
          {run.findings.map(({ criterion, ground }) => (
            <GroundRecord key={criterion} ground={ground} />
          ))}
        </div>
      )}
    </li>
  );
}
