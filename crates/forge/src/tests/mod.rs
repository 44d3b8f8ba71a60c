mod addresses;
#[cfg(unix)]
mod gitea;
mod github;
mod gitlab;
mod server;
mod wire;

use crate::{JobState, NewPull, Pull, Verdict};

const NEW: NewPull = NewPull { branch: "work/fix#1", base: "main", title: "Fix it", body: "The receipt" };

fn jobs(pull: &Pull) -> Vec<(&str, JobState)> {
    pull.jobs.iter().map(|job| (&*job.name, job.state)).collect()
}

/// Each as its author, whether they may write, and the verdict.
fn reviews(pull: &Pull) -> Vec<(&str, bool, Verdict)> {
    pull.reviews.iter().map(|review| (&*review.author, review.can_write, review.verdict)).collect()
}

fn unmet(sentence: &str) -> crate::Rules {
    crate::Rules::Unmet(sentence.into())
}
