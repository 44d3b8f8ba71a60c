//! What a forge says of a pull request, bounded and with no secret in it, as an item keeps it.

use forge::Forge;
use host::Secrets;
use work::Refusal;
use work::pull::{Feedback, ForgeRules, Job, JobState, LineComment, Pull, PullState, Report, Review, Verdict};
use work::text::clip;

use crate::agent::Agent;
use crate::failure::Failure;

const MAX_LOGS: usize = 5;
/// Of the reviews, the latest so many keep their texts.
const MAX_TEXTS: usize = 20;
const MAX_COMMENTS: usize = 100;

/// With the logs of the jobs that have newly failed.
pub async fn ask(agent: &Agent, forge: &Forge, pull: &Pull) -> Result<(Report, Vec<(String, String)>), Failure> {
    let seen = forge.look(pull.number.ok_or(Refusal::NoPull)?).await?;
    let (report, mut logs) = (report(&seen, &agent.secrets), Vec::new());
    let news = pull.news_in(&report);
    let is_new =
        |job: &&forge::Job| news.iter().any(|it| matches!(it, Feedback::FailedJob { job: it, .. } if it.id == job.id));
    for job in Vec::from_iter(seen.jobs.iter().filter(is_new).take(MAX_LOGS)) {
        // A log that cannot be had must not hide the failure.
        let log = forge.log(job).await.unwrap_or_else(|cause| Some(format!("(The log could not be read: {cause})")));
        logs.extend(log.map(|log| (job.id.clone(), agent.secrets.redact(&log))));
    }
    Ok((report, logs))
}

fn report(seen: &forge::Pull, secrets: &Secrets) -> Report {
    let text = |text: &str, bytes| clip(secrets.redact(text).trim(), bytes).into_owned();
    let job = |job: &forge::Job| Job {
        id: job.id.clone(),
        name: text(&job.name, 200),
        state: match job.state {
            forge::JobState::Pending => JobState::Pending,
            forge::JobState::Passed => JobState::Passed,
            forge::JobState::Failed => JobState::Failed,
        },
        url: job.url.clone(),
        summary: text(&job.summary, 500),
    };
    let comment =
        |it: &forge::LineComment| LineComment { path: text(&it.path, 500), line: it.line, text: text(&it.text, 2_000) };
    let review = |(place, review): (usize, &forge::Review)| {
        let is_recent = seen.reviews.len() - place <= MAX_TEXTS;
        Review {
            id: review.id.clone(),
            author: text(&review.author, 100),
            counts: review.can_write && !review.is_bot,
            verdict: match review.verdict {
                forge::Verdict::Approved => Verdict::Approved,
                forge::Verdict::ChangesRequested => Verdict::ChangesRequested,
                forge::Verdict::Commented => Verdict::Commented,
            },
            commit: review.commit.clone(),
            body: text(&review.body, if is_recent { 8_000 } else { 200 }),
            comments: review.comments.iter().take(if is_recent { MAX_COMMENTS } else { 0 }).map(comment).collect(),
        }
    };
    let (state, merge_commit) = match &seen.state {
        forge::State::Open => (PullState::Open, None),
        forge::State::Closed => (PullState::Closed, None),
        forge::State::Merged { commit } => (PullState::Merged, commit.clone()),
    };
    let rules = match &seen.rules {
        forge::Rules::Met => ForgeRules::Met,
        forge::Rules::Unknown => ForgeRules::Unknown,
        forge::Rules::Behind => ForgeRules::Behind,
        forge::Rules::Unmet(reason) => ForgeRules::Unmet { reason: text(reason, 500) },
    };
    Report {
        number: seen.number,
        url: seen.url.clone(),
        state,
        head: seen.head.clone(),
        base: seen.base.clone(),
        merge_commit,
        conflict: seen.conflict,
        rules,
        jobs: seen.jobs.iter().map(job).collect(),
        reviews: seen.reviews.iter().enumerate().map(review).collect(),
    }
}
