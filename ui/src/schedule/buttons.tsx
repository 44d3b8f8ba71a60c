import { Pause, Play, Zap } from "lucide-react";
import type { ReactNode } from "react";
import type { ScheduleSummary, ScheduleView } from "../api/generated";
import { useScheduleChange } from "../api/schedules";
import { Button } from "../components/Button";
import { announce, dismissToast, warn } from "../components/toast";
import { useText } from "../i18n";
import { skipWords } from "./History";
import { complainOfSchedule } from "./state";

/** Pause, or Resume. It is one button, so that the focus stays on it. */
export function PauseButton({ schedule, leads }: { schedule: ScheduleSummary; leads?: boolean }): ReactNode {
  const t = useText();
  const type = schedule.status === "active" ? "pause" : "resume";
  const { run, isPending, isDisabled } = useScheduleChange(schedule, type, { onError: complainOfSchedule });
  return (
    <Button
      look={leads && type === "resume" ? "primary" : "plain"}
      icon={leads ? (type === "pause" ? Pause : Play) : undefined}
      isPending={isPending}
      isDisabled={isDisabled}
      onPress={run}
    >
      {t.schedule[type]}
    </Button>
  );
}

export function RunNowButton({ schedule }: { schedule: ScheduleView }): ReactNode {
  const t = useText();
  const { run, isPending, isDisabled } = useScheduleChange(schedule, "runNow", {
    onDone: ({ last }) =>
      last?.result.type === "skipped"
        ? warn(t.schedule.ranNothing(skipWords(t, last.result.skip)))
        : announce(t.schedule.ranNow),
    onError: complainOfSchedule,
  });
  const press = (): void => {
    dismissToast();
    run();
  };
  return (
    <Button icon={Zap} isPending={isPending} isDisabled={isDisabled} onPress={press}>
      {isPending && schedule.onlyIf !== null ? t.schedule.runningCondition : t.schedule.runNow}
    </Button>
  );
}
