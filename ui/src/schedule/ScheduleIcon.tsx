import { CircleAlert, CirclePause, Repeat, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { ScheduleState } from "../api/generated";

const LOOKS: Record<ScheduleState, [LucideIcon, "faint" | "accent" | "warning"]> = {
  active: [Repeat, "accent"],
  paused: [CirclePause, "faint"],
  needs_attention: [CircleAlert, "warning"],
  finished: [Repeat, "faint"],
  cancelled: [Repeat, "faint"],
};

/** The status is always written beside it. */
export function ScheduleIcon({ status }: { status: ScheduleState }): ReactNode {
  const [Icon, tone] = LOOKS[status];
  return <Icon className={`status-icon tone-${tone}`} />;
}
