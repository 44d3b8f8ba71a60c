import type { ReactNode } from "react";
import type { Occasion } from "../api/generated";
import { useSchedule } from "../api/schedules";
import { Fact } from "../components/Facts";
import { useText } from "../i18n";
import { href } from "../shell/route";
import { planWords } from "./times";
import { ZonedTime } from "./ZonedTime";

/** The way from an item back to the schedule that created it. */
export function OccasionFact({ occasion: { schedule: id, due, rehearsal } }: { occasion: Occasion }): ReactNode {
  const t = useText();
  const { data: schedule, error } = useSchedule(id);
  if (error?.code === "not_found") return <Fact name={t.schedule.one}>{t.schedule.gone}</Fact>;
  return (
    <>
      <Fact name={t.schedule.one}>
        <a href={href({ page: "schedule", id })}>{schedule ? planWords(t, schedule.plan) : id}</a>{" "}
        {rehearsal && <span className="tag">{t.schedule.rehearsal}</span>}
      </Fact>
      {schedule && !rehearsal && (
        <Fact name={t.start.due}>
          <ZonedTime at={due} zone={schedule.plan.zone} />
        </Fact>
      )}
    </>
  );
}
