import {
  Circle,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleMinus,
  CirclePause,
  CircleX,
  Clock,
  MessageCircleQuestionMark,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import type { ActionStatus, CriterionState, RunStatus, Status } from "../api/generated";
import { useText } from "../i18n";

type AnyStatus = Status | ActionStatus | RunStatus | CriterionState;

const LOOKS: Record<AnyStatus, [LucideIcon, "faint" | "accent" | "warning" | "good" | "bad"]> = {
  draft: [CircleDashed, "faint"],
  scheduled: [Clock, "faint"],
  ready: [Circle, "faint"],
  running: [CircleDot, "accent"],
  waiting: [MessageCircleQuestionMark, "warning"],
  needs_attention: [CircleAlert, "warning"],
  done: [CircleCheck, "good"],
  cancelled: [CircleMinus, "faint"],
  completed: [CircleCheck, "good"],
  failed: [CircleX, "bad"],
  closed: [CircleMinus, "faint"],
  superseded: [CircleMinus, "faint"],
  retryable: [CircleAlert, "warning"],
  interrupted: [CirclePause, "faint"],
  verified: [CircleCheck, "good"],
  unverified: [CircleDashed, "faint"],
};

/** `isNamed` where the status is written beside it. */
export function StatusIcon({ status, isNamed }: { status: AnyStatus; isNamed?: boolean }): ReactNode {
  const t = useText();
  const [Icon, tone] = LOOKS[status];
  const name = isNamed ? {} : { role: "img", "aria-label": t.status[status] };
  return <Icon className={`status-icon tone-${tone}`} {...name} />;
}
