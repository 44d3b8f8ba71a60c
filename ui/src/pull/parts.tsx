// All words in here that come from a forge are anyone's, and are shown as plain text, but for code in backticks.
import { GitMerge, GitPullRequest, GitPullRequestClosed, GitPullRequestDraft } from "lucide-react";
import type { ReactNode } from "react";
import type { Feedback, ItemSummary, Job, PullReview, PullState } from "../api/generated";
import { shortCommit } from "../components/commits";
import { Fold } from "../components/Fold";
import { LongText } from "../components/LongText";
import { Link } from "../components/Link";
import { StatusIcon } from "../components/StatusIcon";
import { useText } from "../i18n";

const ICONS = { open: GitPullRequest, closed: GitPullRequestClosed, merged: GitMerge };
const JOB_LOOKS = { pending: "running", passed: "completed", failed: "failed" } as const;
const VERDICT_TONES = { approved: "tone-good", changes_requested: "tone-warning", commented: "soft" };

export function PullIcon({ state }: { state: PullState | null | undefined }): ReactNode {
  const Icon = state ? ICONS[state] : GitPullRequestDraft;
  return <Icon className="pull-icon" data-state={state} />;
}

export function WebLink({ url, children }: { url: string | null; children: ReactNode }): ReactNode {
  return url && /^https?:\/\//i.test(url) ? <Link href={url}>{children}</Link> : <span>{children}</span>;
}

export function Commit({ id }: { id: string }): ReactNode {
  return <code title={id}>{shortCommit(id)}</code>;
}

/** For a card or a row. What needs a person is said there already. */
export function PullLine({ item: { pull, need } }: { item: ItemSummary }): ReactNode {
  const t = useText();
  const awaiting = need ? null : pull?.awaiting;
  if (!pull || (pull.number === null && !awaiting)) return null;
  const state = awaiting ? t.pull.awaiting[awaiting] : pull.state && t.pull.state[pull.state];
  return (
    <p className="pull-line soft">
      <PullIcon state={pull.state} />
      <span className="clip">{[pull.number !== null && `#${pull.number}`, state].filter(Boolean).join(" · ")}</span>
    </p>
  );
}

export function JobRow({ job: { name, state, url, summary } }: { job: Job }): ReactNode {
  const t = useText();
  return (
    <div className="pull-job">
      <StatusIcon status={JOB_LOOKS[state]} isNamed />
      <p>
        <WebLink url={url}>
          <bdi>{name}</bdi>
        </WebLink>{" "}
        <span className="soft">
          {t.pull.job[state]}
          {summary && " · "}
          <bdi>{summary}</bdi>
        </span>
      </p>
    </div>
  );
}

export function ReviewRow({ review, head }: { review: PullReview; head?: string }): ReactNode {
  const t = useText();
  const { author, verdict, counts, commit, body, comments } = review;
  return (
    <div className="pull-review">
      <p className="pull-words">
        <strong>
          <bdi>{author}</bdi>
        </strong>
        <span className={counts ? VERDICT_TONES[verdict] : "soft"}>{t.pull.verdict[verdict]}</span>
        {!counts && (
          <span className="tag" title={t.pull.uncountedHelp}>
            {t.pull.uncounted}
          </span>
        )}
        {commit && head && commit !== head && <span className="tag">{t.pull.earlier}</span>}
      </p>
      {body && <LongText text={body} look="prose" hasCode />}
      {comments.map(({ path, line, text }, place) => (
        <div key={place} className="pull-comment">
          <code className="soft">{line === null ? path : `${path}:${line}`}</code>
          <LongText text={text} look="prose" hasCode />
        </div>
      ))}
    </div>
  );
}

export function FeedbackRow({ feedback }: { feedback: Feedback }): ReactNode {
  const t = useText();
  switch (feedback.type) {
    case "failed_job":
      return (
        <>
          <JobRow job={feedback.job} />
          {feedback.log && (
            <Fold summary={t.pull.log}>
              <LongText text={feedback.log} />
            </Fold>
          )}
        </>
      );
    case "review":
      return <ReviewRow review={feedback.review} />;
    case "conflict": {
      const { named, count } = feedback.paths;
      const more = count > named.length ? [t.changes.andMore(t.format.number(count - named.length))] : [];
      return <p>{t.pull.conflictIn([...named, ...more].join(", "))}</p>;
    }
    case "unproven":
      return <LongText text={[t.pull.unproven, ...feedback.gaps].join("\n")} look="prose" />;
  }
}
