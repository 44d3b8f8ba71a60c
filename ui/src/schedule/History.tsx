import { CircleMinus, CircleSlash } from "lucide-react";
import type { ReactNode } from "react";
import type { OccurrenceView, ScheduleView, Skip } from "../api/generated";
import { useOccurrences } from "../api/schedules";
import { Button } from "../components/Button";
import { Unanswered } from "../components/feedback";
import { StatusIcon } from "../components/StatusIcon";
import { useText, type Text } from "../i18n";
import { FlagCount } from "../proof/FlagCount";
import { wordsOf } from "../item/need";
import { CheckRecord } from "../proof/records";
import { href } from "../shell/route";
import { localWords, readingOf, timeOf, toMinute } from "./times";

export function skipWords(t: Text, skip: Skip): string {
  return skip.type === "gap" ? t.schedule.skip.gap(timeOf(skip.local)) : t.schedule.skip[skip.type];
}

/** Why a time was skipped, with what there is to look at. */
export function SkipReason({ skip }: { skip: Skip }): ReactNode {
  const t = useText();
  return (
    <>
      <p className="soft">
        {skipWords(t, skip)}{" "}
        {skip.type === "overlap" && (
          <a className="inline-link" href={href({ page: "item", id: skip.item })}>
            {t.schedule.seeItem}
          </a>
        )}
      </p>
      {skip.type === "condition" && <CheckRecord check={skip.check} />}
    </>
  );
}

/** For a plan's time that the clocks jumped over, the time that was planned. */
function dueWords(t: Text, { due, result, rehearsal }: OccurrenceView, zone: string): string {
  if (result.type === "skipped" && result.skip.type === "gap") return localWords(t, result.skip.local);
  const reading = readingOf(due, zone);
  return (
    localWords(t, rehearsal ? toMinute(reading.local) : reading.local) +
    (reading.zone === zone ? "" : ` ${reading.zone}`)
  );
}

export function History({ schedule: { id, plan } }: { schedule: ScheduleView }): ReactNode {
  const t = useText();
  const query = useOccurrences(id);
  const rows = query.data ?? [];
  return (
    <section className="part" aria-label={t.schedule.history}>
      <h2>
        {t.schedule.history} {rows.length > 0 && <span className="count">{plan.zone}</span>}
      </h2>
      <Unanswered query={query} />
      {query.data?.length === 0 && <p className="soft">{t.schedule.noHistory}</p>}
      {rows.length > 0 && (
        <ol className="ledger history">
          {rows.map((occurrence) => (
            <Line key={occurrence.number} occurrence={occurrence} zone={plan.zone} />
          ))}
        </ol>
      )}
      {query.hasNextPage && (
        <Button look="quiet" isPending={query.isFetchingNextPage} onPress={() => void query.fetchNextPage()}>
          {t.common.showEarlier}
        </Button>
      )}
    </section>
  );
}

function Line({ occurrence, zone }: { occurrence: OccurrenceView; zone: string }): ReactNode {
  const t = useText();
  const { due, result, item, rehearsal } = occurrence;
  const Icon = result.type === "skipped" ? CircleSlash : CircleMinus;
  const time = <time dateTime={due}>{dueWords(t, occurrence, zone)}</time>;
  return (
    <li>
      {item ? <StatusIcon status={item.status} isNamed /> : <Icon className="status-icon tone-faint" />}
      <div className="history-time">{item ? <a href={href({ page: "item", id: item.id })}>{time}</a> : time}</div>
      <div className="history-result">
        <div className="meta wrap">
          <strong>{item ? t.status[item.status] : result.type === "skipped" ? t.schedule.skipped : t.item.gone}</strong>
          {item && <span>{t.board.verified(item.verified, item.criteriaCount)}</span>}
          {item && <FlagCount item={item} />}
          {rehearsal && <span className="tag">{t.schedule.rehearsal}</span>}
        </div>
        {item?.need && <p className="soft">{wordsOf(t, item.need).headline}</p>}
        {result.type === "skipped" && <SkipReason skip={result.skip} />}
      </div>
    </li>
  );
}
