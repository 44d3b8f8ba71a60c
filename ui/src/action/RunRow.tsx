import type { ReactNode } from "react";
import type { Finding, Run } from "../api/generated";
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
          {run.findings.map((finding) => (
            <FindingRecord key={finding.criterion} finding={finding} />
          ))}
        </div>
      )}
    </li>
  );
}

/** A check's record says how it ended, and a judgement's does not. */
function FindingRecord({ finding: { criterion, ground } }: { finding: Finding }): ReactNode {
  const t = useText();
  return (
    <div role="group" aria-label={t.action.criterion(criterion)}>
      <div className="meta">
        <span>{t.action.criterion(criterion)}</span>
        {ground.type === "judgement" && (
          <span className={ground.met ? undefined : "tone-bad"}>{ground.met ? t.action.met : t.action.unmet}</span>
        )}
      </div>
      <GroundRecord ground={ground} />
    </div>
  );
}
