import { useMutation } from "@tanstack/react-query";
import { CheckCheck, CircleSlash } from "lucide-react";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { keys, refresh } from "../api/cache";
import { useCanChange } from "../api/change";
import { ask } from "../api/client";
import type { Digest, Skipped } from "../api/generated";
import { useDigest, useOverview } from "../api/overview";
import { Card } from "../board/Card";
import { Button } from "../components/Button";
import { Note, Unanswered } from "../components/feedback";
import { catchFocus } from "../components/focus";
import { optionsOf, Picker } from "../components/pickers";
import { announce, complain } from "../components/toast";
import { useText, type Text } from "../i18n";
import { SkipReason } from "../schedule/History";
import { ScheduleCard } from "../schedule/ScheduleCard";
import { localWords, ownLocal, toMinute } from "../schedule/times";
import { href } from "../shell/route";
import { DrawerButton } from "../shell/Sidebar";
import { FinishedRow } from "./FinishedRow";

/** A span as the Agent reads it, but for `caughtUp`. */
type Since = keyof Text["away"]["spans"];

const ownTime = (t: Text, at: string): string => localWords(t, toMinute(ownLocal(at)));

export function AwayPage(): ReactNode {
  const t = useText();
  const [since, setSince] = useState<Since>("caughtUp");
  const query = useDigest(since === "caughtUp" ? undefined : since);
  const overview = useOverview().data;
  const canChange = useCanChange();
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => catchFocus(heading.current), []);
  const catching = useMutation({
    mutationFn: (until: string) => ask("done", { type: "catchUp", until }),
    onSuccess: () => {
      for (const key of [keys.digests, keys.overview, keys.lists]) void refresh(key);
      announce(t.away.marked);
    },
    onError: complain,
  });
  const digest = query.data;
  const options = optionsOf(t.away.spans);
  return (
    <div className="page">
      <header className="bar item-bar">
        <DrawerButton />
        <h1 ref={heading} tabIndex={-1} className="clip">
          {t.away.title}
        </h1>
      </header>
      <div className="page-scroll">
        <div className="column page-body away">
          <div className="toolbar">
            <Picker isQuiet label={t.away.since} options={options} value={since} onChange={setSince} />
            <p className="faint">{digest && (digest.since ? t.away.from(ownTime(t, digest.since)) : t.away.ever)}</p>
            <Button
              icon={CheckCheck}
              isPending={catching.isPending}
              isDisabled={!digest || !canChange}
              onPress={() => digest && catching.mutate(digest.until)}
            >
              {t.away.markAll}
            </Button>
          </div>
          {overview?.hookProblem && (
            <Note tone="warning">
              <strong>{t.away.hookProblem}</strong>
              <p>{overview.hookProblem}</p>
            </Note>
          )}
          <Unanswered query={query} />
          {digest && <Parts digest={digest} />}
          {overview?.next && (
            <p className="faint">
              {t.away.comesNext(ownTime(t, overview.next.at))}{" "}
              <a
                className="inline-link"
                dir="auto"
                href={href({
                  page: overview.next.item ? "item" : "schedule",
                  id: overview.next.item ?? overview.next.schedule ?? "",
                })}
              >
                {overview.next.title}
              </a>
            </p>
          )}
        </div>
      </div>
    </div>
  );
}

function Parts({ digest }: { digest: Digest }): ReactNode {
  const t = useText();
  const { finished, blocked, stalled, skipped } = digest;
  if ([finished, blocked, stalled, skipped].every(({ length }) => length === 0))
    return <p className="empty">{t.away.nothing}</p>;
  return (
    <>
      <Part name={t.away.blocked} shown={stalled.length + blocked.length} all={stalled.length + digest.blockedCount}>
        <div className="blocked">
          {stalled.map((schedule) => (
            <ScheduleCard key={schedule.id} schedule={schedule} />
          ))}
          {blocked.map((item) => (
            <Card key={item.id} item={item} />
          ))}
        </div>
      </Part>
      <Part name={t.away.finished} shown={finished.length} all={digest.finishedCount}>
        <ul className="ledger">
          {finished.map((one) => (
            <FinishedRow key={one.item.id} finished={one} />
          ))}
        </ul>
      </Part>
      <Part name={t.schedule.skipped} shown={skipped.length} all={digest.skippedCount}>
        <ul className="ledger">
          {skipped.map((one) => (
            <SkippedRow key={`${one.schedule}/${one.occurrence.number}`} skipped={one} />
          ))}
        </ul>
      </Part>
    </>
  );
}

interface PartProps {
  name: string;
  shown: number;
  all: number;
  children: ReactNode;
}

function Part({ name, shown, all, children }: PartProps): ReactNode {
  const t = useText();
  return (
    shown > 0 && (
      <section className="part" aria-label={name}>
        <h2>
          {name} <span className="count">{t.format.number(all)}</span>
        </h2>
        {children}
        {all > shown && <p className="help">{t.away.newestOnly(t.format.number(shown))}</p>}
      </section>
    )
  );
}

function SkippedRow({ skipped: { schedule, title, occurrence } }: { skipped: Skipped }): ReactNode {
  const t = useText();
  const { due, result, rehearsal } = occurrence;
  return (
    <li>
      <CircleSlash className="status-icon tone-faint" />
      <div className="entry">
        <div className="entry-title">
          <a className="clamp" href={href({ page: "schedule", id: schedule })} dir="auto">
            {title}
          </a>
          {rehearsal && <span className="tag">{t.schedule.rehearsal}</span>}
          <time dateTime={due}>{ownTime(t, due)}</time>
        </div>
        {result.type === "skipped" && <SkipReason skip={result.skip} />}
      </div>
    </li>
  );
}
