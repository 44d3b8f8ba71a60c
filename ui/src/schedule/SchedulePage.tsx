import { useMutation } from "@tanstack/react-query";
import { Ban, CalendarPlus, Copy, Ellipsis, Pencil, Trash2 } from "lucide-react";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { OutOfDate } from "../api/change";
import { ask } from "../api/client";
import type { ScheduleView } from "../api/generated";
import { useItem } from "../api/queries";
import { useSchedule, useScheduleChange } from "../api/schedules";
import { Button } from "../components/Button";
import { Confirm } from "../components/Confirm";
import { Fact, Facts } from "../components/Facts";
import { Note, Unanswered } from "../components/feedback";
import { catchFocus } from "../components/focus";
import { Fold } from "../components/Fold";
import { CommandMenu, type Command } from "../components/pickers";
import { copy } from "../components/toast";
import { useText } from "../i18n";
import { Breadcrumb } from "../item/Header";
import { openOverlay } from "../shell/overlay";
import { go, href } from "../shell/route";
import { PauseButton, RunNowButton } from "./buttons";
import { History } from "./History";
import { SHORTEST_MONTH } from "./PlanFields";
import { Runs } from "./Runs";
import { ScheduleIcon } from "./ScheduleIcon";
import { forgetDrafts } from "./ScheduleDialogs";
import { complainOfSchedule, isClosed } from "./state";
import { localWords, planWords, readingOf, toMinute } from "./times";
import { Work } from "./Work";
import { ZonedTime } from "./ZonedTime";

interface Props {
  schedule: ScheduleView;
}

export function SchedulePage({ id }: { id: string }): ReactNode {
  const query = useSchedule(id);
  const schedule = query.error?.code === "not_found" ? undefined : query.data;
  return (
    <OutOfDate value={query.isError}>
      <div className="page">
        {schedule ? (
          <Header schedule={schedule} />
        ) : (
          <header className="bar item-bar">
            <Breadcrumb title="" />
          </header>
        )}
        <div className="page-scroll">
          <div className="column page-body schedule-facts">
            <Unanswered query={query} />
            {schedule && (
              <>
                <Standing schedule={schedule} />
                <Work schedule={schedule} />
                <History schedule={schedule} />
              </>
            )}
          </div>
        </div>
      </div>
    </OutOfDate>
  );
}

function Header({ schedule }: Props): ReactNode {
  const t = useText();
  const [asked, setAsked] = useState<"cancel" | "delete" | null>(null);
  const bar = useRef<HTMLElement>(null);
  useEffect(() => catchFocus(bar.current?.querySelector("h1") ?? null), []);
  const { run: cancel, isDisabled } = useScheduleChange(schedule, "cancel", { onError: complainOfSchedule });
  const deletion = useMutation({
    mutationFn: () => ask("done", { type: "deleteSchedule", schedule: schedule.id }),
    onSuccess: () => {
      forgetDrafts(schedule.id);
      go({ page: "board" });
    },
    onError: complainOfSchedule,
  });
  const commands: Command[] = [
    { name: t.item.copyId, icon: Copy, run: () => copy(schedule.id) },
    isClosed(schedule)
      ? { name: t.schedule.delete, icon: Trash2, run: () => setAsked("delete"), isDisabled }
      : { name: t.schedule.cancel, icon: Ban, run: () => setAsked("cancel"), isDisabled },
  ];
  return (
    <header className="bar item-bar" ref={bar}>
      <Breadcrumb title={schedule.title} />
      <span className="item-status" role="status">
        <ScheduleIcon status={schedule.status} />
        <span>{t.schedule.status[schedule.status]}</span>
      </span>
      <CommandMenu label={t.item.more} icon={Ellipsis} commands={commands} />
      {asked && (
        <Confirm
          title={t.schedule[asked]}
          yes={t.schedule[asked]}
          no={t.item.keep}
          onYes={asked === "cancel" ? cancel : () => deletion.mutate()}
          onClose={() => setAsked(null)}
        >
          <p>{t.schedule[`${asked}Help`]}</p>
        </Confirm>
      )}
    </header>
  );
}

/** The plan, how far it has come, and what can be done about it. */
function Standing({ schedule }: Props): ReactNode {
  const t = useText();
  const { status, plan, next, upcoming, onlyIf, latest } = schedule;
  const remark =
    plan.every === "weekdays" ? t.schedule.weekdaysHelp : (plan.monthDay ?? 0) > SHORTEST_MONTH && t.schedule.shorter;
  return (
    <section className="part" aria-label={t.schedule.one}>
      <div className="toolbar plan-head">
        <div>
          <h2>{planWords(t, plan)}</h2>
          <p className="faint">{[plan.zone, remark].filter(Boolean).join(" · ")}</p>
        </div>
        <div className="buttons">
          {isClosed(schedule) ? (
            <Button icon={CalendarPlus} onPress={() => openOverlay({ type: "scheduleAgain", schedule })}>
              {t.schedule.again}
            </Button>
          ) : (
            <>
              <PauseButton schedule={schedule} leads />
              <RunNowButton schedule={schedule} />
              <Button icon={Pencil} onPress={() => openOverlay({ type: "editSchedule", schedule })}>
                {t.schedule.edit}
              </Button>
            </>
          )}
        </div>
      </div>
      {status === "needs_attention" ? (
        <Note tone="warning">
          <strong>{t.schedule.stalled}</strong>
          <p>{t.schedule.stalledHelp}</p>
        </Note>
      ) : (
        status !== "active" && <Note tone="info">{t.schedule.standing[status]}</Note>
      )}
      <Facts>
        {next && (
          <Fact name={t.schedule.nextRun}>
            <ZonedTime at={next} zone={plan.zone} />
            {upcoming.due.length + upcoming.gaps.length > 1 && (
              <Fold summary={t.schedule.upcoming} startsOpen={upcoming.gaps.length > 0}>
                <Runs preview={upcoming} label={t.schedule.nextRunsIn(plan.zone)} />
              </Fold>
            )}
          </Fact>
        )}
        <Fact name={t.schedule.ends}>
          {plan.until !== null
            ? t.schedule.through(t.format.day(plan.until))
            : plan.count !== null
              ? t.schedule.after(plan.count)
              : t.schedule.endings.never}
        </Fact>
        <Fact name={t.schedule.soFar}>
          {t.schedule.created(schedule.created, plan.count)}{" "}
          {latest && schedule.last?.rehearsal && <span className="faint">{t.schedule.notByHand}</span>}
        </Fact>
        {latest && (
          <Fact name={t.schedule.latest}>
            <Latest id={latest} zone={plan.zone} />
          </Fact>
        )}
        {onlyIf !== null && (
          <Fact name={t.schedule.onlyIf}>
            <code className="prose">{onlyIf}</code>
          </Fact>
        )}
      </Facts>
    </section>
  );
}

function Latest({ id, zone }: { id: string; zone: string }): ReactNode {
  const t = useText();
  const { data: item, error } = useItem(id);
  if (error?.code === "not_found") return t.item.gone;
  const time = item && localWords(t, toMinute(readingOf(item.occasion?.due ?? item.createdAt, zone).local));
  return <a href={href({ page: "item", id })}>{item ? `${t.status[item.status]} · ${time}` : id}</a>;
}
