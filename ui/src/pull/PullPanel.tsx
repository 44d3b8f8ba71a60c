import { CornerDownRight, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import type { Feedback, ItemView, PullReport, PullView } from "../api/generated";
import { Button, IconButton } from "../components/Button";
import { shortCommit } from "../components/commits";
import { Fact, Facts } from "../components/Facts";
import { Note } from "../components/feedback";
import { Fold } from "../components/Fold";
import { WithCode } from "../components/WithCode";
import { beginFollowUp } from "../create/carrying";
import { useText, type Text } from "../i18n";
import { useLayout } from "../shell/layout";
import { useRefresh, useRefreshOnOpening } from "./asking";
import { Commit, FeedbackRow, JobRow, PullIcon, ReviewRow, WebLink } from "./parts";
import { outcomeOf } from "./state";

const JOB_ORDER = ["failed", "pending", "passed"] as const;

interface Props {
  item: ItemView;
  pull: PullView;
}

function tally(t: Text, { jobs, reviews }: PullReport): string {
  const counted = JOB_ORDER.map((state) => {
    const count = jobs.filter((job) => job.state === state).length;
    return count > 0 && t.pull.jobs[state](count);
  });
  return [...counted, reviews.length > 0 && t.pull.reviewCount(reviews.length)].filter(Boolean).join(" · ");
}

/** It stands above the tabs, so its height must not depend on which is open. */
export function PullPanel({ item, pull }: Props): ReactNode {
  const t = useText();
  const { report, trouble } = pull;
  const refresh = useRefresh(item.id);
  useRefreshOnOpening(item);
  const isFolded = useLayout().hasDrawer;
  const awaiting = item.need ? null : item.pull?.awaiting;
  const words = awaiting ? t.pull.awaiting[awaiting] : !report && outcomeOf(t, item);
  const summary = (
    <>
      {t.pull.details} {report && <span className="end clip">{tally(t, report)}</span>}
    </>
  );
  return (
    <>
      {pull.offersFollowUp && report && (
        <Note
          tone="warning"
          aside={
            <Button icon={CornerDownRight} onPress={() => beginFollowUp(item, t.pull.followUpGoal(report.number), [])}>
              {t.pull.followUp}
            </Button>
          }
        >
          <strong>{t.pull.hasNews}</strong>
        </Note>
      )}
      <section className="pull" aria-label={t.pull.name}>
        <div className="pull-head">
          <PullIcon state={report?.state} />
          <p className="pull-words">
            <strong>
              {report ? <WebLink url={report.url}>{t.pull.numbered(report.number)}</WebLink> : t.pull.name}
            </strong>
            {report && <span className="tag">{t.pull.state[report.state]}</span>}
            <span className="soft" aria-live="polite">
              {words}
            </span>
          </p>
          {report && report.state !== "merged" && !item.need?.ways.some(({ type }) => type === "refresh") && (
            <IconButton
              label={t.pull.refresh}
              icon={RotateCw}
              isDisabled={refresh.isDisabled}
              onPress={() => refresh.isPending || refresh.run()}
            />
          )}
        </div>
        {report?.state === "merged" && (
          <p className="soft">
            <WithCode text={t.pull.pullIt(report.base)} />
          </p>
        )}
        {trouble && (
          <p className="pull-trouble" tabIndex={0}>
            <span className="tone-warning">{t.pull.trouble}</span> <span className="soft">{trouble.text}</span>
          </p>
        )}
        <Fold key={String(isFolded)} summary={summary} startsOpen={!isFolded}>
          <div className="pull-details" tabIndex={0}>
            <Details item={item} pull={pull} />
          </div>
        </Fold>
      </section>
    </>
  );
}

function Details({ item, pull: { route, branch, commit, report, approved, feedback } }: Props): ReactNode {
  const t = useText();
  const isOpen = report?.state === "open";
  const rules = report?.rules;
  const unmet = rules?.type === "unmet" ? rules.reason : rules?.type === "behind" && t.pull.behind;
  // A plain review starts no work, so it waits for no answer.
  const isPlain = (one: Feedback): boolean => one.type === "review" && one.review.verdict !== "changes_requested";
  const pending = report?.state === "merged" ? [] : feedback.filter((one) => !isPlain(one));
  // What stands under the feedback is not listed again.
  const jobs = JOB_ORDER.flatMap((state) => report?.jobs.filter((job) => job.state === state) ?? []).filter(
    ({ id, state }) => state !== "failed" || !pending.some((one) => one.type === "failed_job" && one.job.id === id),
  );
  const reviews = (report?.reviews ?? []).filter(
    ({ id }) => !pending.some((one) => one.type === "review" && one.review.id === id),
  );
  return (
    <Facts>
      {pending.length > 0 && (
        <Fact name={item.busy ? t.pull.mending : t.pull.unanswered}>
          {pending.map((one, place) => (
            <FeedbackRow key={place} feedback={one} />
          ))}
        </Fact>
      )}
      {isOpen && unmet && <Fact name={t.pull.rules}>{unmet}</Fact>}
      {report && (jobs.length > 0 || report.jobs.length === 0) && (
        <Fact name={t.pull.ci}>
          {report.jobs.length === 0 && <span className="soft">{t.pull.noJobs}</span>}
          {jobs.map((job) => (
            <JobRow key={job.id} job={job} />
          ))}
        </Fact>
      )}
      {report && reviews.length > 0 && (
        <Fact name={t.pull.reviews}>
          {reviews.toReversed().map((review) => (
            <ReviewRow key={review.id} review={review} head={report.head} />
          ))}
        </Fact>
      )}
      <Fact name={t.pull.branch}>
        {branch && <code>{branch}</code>} <span className="soft">{t.pull.into}</span> <code>{route.base}</code>{" "}
        <span className="soft">· {route.project}</span>
        {isOpen && report.conflict && <p className="tone-warning">{t.pull.conflicts}</p>}
      </Fact>
      {commit && (
        <Fact name={t.pull.proven}>
          <p className="pull-words">
            <Commit id={commit} />
            {approved && <span className="tone-good">{t.pull.approved}</span>}
            {report && report.head !== commit && (
              <span className="soft">{t.pull.otherHead(shortCommit(report.head))}</span>
            )}
          </p>
        </Fact>
      )}
      {report?.mergeCommit && report.state === "merged" && (
        <Fact name={t.pull.mergeCommit}>
          <Commit id={report.mergeCommit} />
        </Fact>
      )}
    </Facts>
  );
}
