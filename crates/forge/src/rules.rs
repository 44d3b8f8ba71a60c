//! The rules for merging that forges have in common, and the sentences for them.

use std::collections::BTreeMap;

use crate::pull::{Job, JobState, Review, Rules, Verdict};

pub(crate) const CLOSED: &str = "The pull request is no longer open.";
pub(crate) const DRAFT: &str = "The pull request is a draft.";
pub(crate) const CONFLICT: &str = "The pull request has a conflict with its base.";
pub(crate) const THREADS: &str = "A review thread is not resolved.";
pub(crate) const APPROVAL: &str = "A required approval is missing.";
pub(crate) const CHANGES: &str = "A reviewer has asked for changes.";
pub(crate) const NO_RIGHT: &str = "The token's account may not merge into the base branch.";
pub(crate) const QUEUE: &str = "The base branch takes pull requests only from its merge queue.";

pub(crate) fn unmet(sentence: &str) -> Rules {
    Rules::Unmet(sentence.into())
}

/// Stands for a required check until it reports.
pub(crate) fn awaited(head: &str, name: &str) -> Job {
    Job::bare(format!("required-{head}-{name}"), name, JobState::Pending, "Required, and has not reported yet")
}

/// Takes the jobs that are required.
pub(crate) fn checks<'a>(required: impl Iterator<Item = &'a Job>) -> Option<Rules> {
    let job = required.filter(|job| job.state != JobState::Passed).min_by_key(|job| job.state != JobState::Failed)?;
    let verb = if job.state == JobState::Failed { "has failed" } else { "has not finished" };
    Some(Rules::Unmet(format!("The required check \"{}\" {verb}.", job.name)))
}

pub(crate) fn approvals(given: usize, required: usize) -> Option<Rules> {
    let noun = if required == 1 { "approval" } else { "approvals" };
    (given < required).then(|| Rules::Unmet(format!("The pull request has {given} of {required} required {noun}.")))
}

/// The last word of each person who may write. A comment takes no verdict back.
pub(crate) fn standing(reviews: &[Review]) -> Vec<&Review> {
    let verdicts = reviews.iter().filter(|review| review.can_write && review.verdict != Verdict::Commented);
    verdicts.map(|review| (&review.author, review)).collect::<BTreeMap<_, _>>().into_values().collect()
}
