import { Flag, Folder, Repeat } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { ItemSummary, Need, Way } from "../api/generated";
import { Ago } from "../components/Ago";
import { StatusIcon } from "../components/StatusIcon";
import { WithCode } from "../components/WithCode";
import { UnreadMark } from "../digest/Unread";
import { useText, type Text } from "../i18n";
import { awaitsApply } from "../item/delivery";
import { wordsOf } from "../item/need";
import { Ways } from "../item/Ways";
import { PullLine } from "../pull/parts";
import { awaitedStart, useIsOverdue, useWays } from "../schedule/start";
import { ZonedTime } from "../schedule/ZonedTime";
import { useRest } from "../shell/loading";
import { href } from "../shell/route";

function doing(t: Text, item: ItemSummary): string | undefined {
  if (item.parked) return t.need.parked(t.format.moment(item.parked.until));
  if (item.status === "scheduled") return item.start ? undefined : t.need.held;
  const running = item.underway.findLast(({ status }) => status === "running");
  return running?.objective ?? (item.occupation ? t.occupation[item.occupation] : undefined);
}

/** A conflict, and a check that cannot start, have no one way that is likely enough. */
function likeliest({ cause }: Need, ways: Way[]): Way[] {
  return ways.slice(0, cause.type === "conflict" || (cause.type === "fault" && cause.kind === "check") ? 3 : 1);
}

export function CardFolder({ path }: { path: string }): ReactNode {
  return (
    <span className="folder">
      <Folder />
      <bdi className="clip">{path.split(/[\\/]/).findLast(Boolean)}</bdi>
    </span>
  );
}

export const Card = memo(function Card({ item }: { item: ItemSummary }): ReactNode {
  const t = useText();
  const [start, isOverdue, ways] = [awaitedStart(item), useIsOverdue(item), useWays(item)];
  const words = item.need && item.status !== "draft" ? wordsOf(t, item.need) : undefined;
  const isSaid = item.need?.cause.type === "question" || item.need?.cause.type === "idle";
  const rest = useRest(isSaid);
  const line = words ? words.detail : doing(t, item);
  const others = words || item.parked ? 0 : item.underway.filter(({ status }) => status === "running").length - 1;
  return (
    <div className="card">
      <div className="card-title">
        <StatusIcon status={item.status} isNamed={!words} />
        <a className="clamp" href={href({ page: "item", id: item.id })} dir="auto">
          {item.title}
        </a>
        {item.scripted && <span className="tag">{t.board.tour}</span>}
        {item.unapplied && item.lane !== "closed" && <span className="tag">{t.item.worktree}</span>}
        {item.unread && <UnreadMark />}
      </div>
      {words && <p className="card-need">{isOverdue ? t.start.headline.overdue : words.headline}</p>}
      {start && (
        <p className="soft">
          {!start.paused && `${t.start.starts} `}
          <ZonedTime at={start.at} zone={start.zone} />
        </p>
      )}
      {awaitsApply(item) && <p className="card-need">{t.changes.unapplied}</p>}
      {item.undone && <p className="soft">{t.changes.place.undone}</p>}
      {line && (
        <p className="clamp soft" dir="auto">
          {rest ? <rest.Excerpt text={line} /> : words ? line : <WithCode text={line} />}
        </p>
      )}
      {others > 0 && <p className="faint">{t.changes.andMore(t.format.number(others))}</p>}
      <PullLine item={item} />
      <div className="meta">
        {!words && <span>{t.status[item.status]}</span>}
        <span>{t.board.verified(item.verified, item.criteriaCount)}</span>
        {item.flagged > 0 && !item.nothingToDo && (
          <Flag className="flagged tone-warning" role="img" aria-label={t.item.flagged(item.flagged)}>
            <title>{t.item.flagged(item.flagged)}</title>
          </Flag>
        )}
        {item.occasion && (
          <Repeat className="occasion" role="img" aria-label={t.schedule.made}>
            <title>{t.schedule.made}</title>
          </Repeat>
        )}
        {!item.scripted && <CardFolder path={item.workspace} />}
        <Ago at={item.updatedAt} />
      </div>
      {item.need && <Ways item={item} ways={likeliest(item.need, ways)} />}
    </div>
  );
});
