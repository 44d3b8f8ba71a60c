import { memo, type ReactNode } from "react";
import type { ScheduleSummary } from "../api/generated";
import { CardFolder } from "../board/Card";
import { useText } from "../i18n";
import { href } from "../shell/route";
import { PauseButton } from "./buttons";
import { ScheduleIcon } from "./ScheduleIcon";
import { planWords } from "./times";
import { ZonedTime } from "./ZonedTime";

export const ScheduleCard = memo(function ScheduleCard({ schedule }: { schedule: ScheduleSummary }): ReactNode {
  const t = useText();
  const { id, title, status, plan, next, created } = schedule;
  return (
    <div className="card">
      <div className="card-title">
        <ScheduleIcon status={status} />
        <a className="clamp" href={href({ page: "schedule", id })} dir="auto">
          {title}
        </a>
        <span className="tag">{t.schedule.one}</span>
      </div>
      {status === "needs_attention" && <p className="card-need">{t.schedule.stalled}</p>}
      <p className="soft">
        {planWords(t, plan)} <span className="faint">{plan.zone}</span>
      </p>
      {next && (
        <p className="soft">
          {t.schedule.next} <ZonedTime at={next} zone={plan.zone} isZoneKnown />
        </p>
      )}
      <div className="meta">
        {status !== "needs_attention" && <span>{t.schedule.status[status]}</span>}
        <span>{t.schedule.created(created, plan.count)}</span>
        <CardFolder path={schedule.workspace} />
      </div>
      {(status === "paused" || status === "needs_attention") && (
        <div className="buttons">
          <PauseButton schedule={schedule} />
        </div>
      )}
    </div>
  );
});
