//! A pull request as its forge reports it. All text in here is untrusted.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "PullReport")]
pub struct Report {
    pub number: u64,
    pub url: String,
    pub state: PullState,
    pub head: String,
    pub base: String,
    pub merge_commit: Option<String>,
    /// Whether it conflicts with its base. Null while the forge is working that out.
    pub conflict: Option<bool>,
    pub rules: ForgeRules,
    /// Of `head`.
    pub jobs: Vec<Job>,
    /// Oldest first.
    pub reviews: Vec<Review>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PullState {
    Open,
    Closed,
    Merged,
}

/// Whether the forge's own rules allow a merge.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ForgeRules {
    Met,
    Unknown,
    /// The base has to be merged in first.
    Behind,
    Unmet {
        reason: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Job {
    pub id: String,
    pub name: String,
    pub state: JobState,
    pub url: Option<String>,
    pub summary: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum JobState {
    Pending,
    Passed,
    Failed,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "PullReview")]
pub struct Review {
    pub id: String,
    pub author: String,
    /// Its author is a person with write access. No other review starts work, reaches a model or approves.
    pub counts: bool,
    pub verdict: Verdict,
    /// The head that it was given on.
    pub commit: Option<String>,
    pub body: String,
    pub comments: Vec<LineComment>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Approved,
    ChangesRequested,
    Commented,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "PullComment")]
pub struct LineComment {
    pub path: String,
    pub line: Option<u32>,
    pub text: String,
}

impl Report {
    pub fn has(&self, state: JobState) -> bool {
        self.jobs.iter().any(|job| job.state == state)
    }

    /// Of each person who counts, the last review that approved or asked for changes.
    pub(crate) fn standing(&self) -> impl Iterator<Item = &Review> {
        let mut seen = std::collections::BTreeSet::new();
        let decisive = self.reviews.iter().rev().filter(|it| it.counts && it.verdict != Verdict::Commented);
        decisive.filter(move |review| seen.insert(&review.author))
    }

    /// Those whose request for changes still stands, the latest first.
    pub fn objectors(&self) -> impl Iterator<Item = &str> {
        let objections = self.standing().filter(|review| review.verdict == Verdict::ChangesRequested);
        objections.map(|review| review.author.as_str())
    }

    pub(crate) fn has_an_objection(&self) -> bool {
        self.objectors().next().is_some()
    }

    /// This very head, with nobody still asking for changes.
    pub(crate) fn is_approved(&self) -> bool {
        !self.has_an_objection() && self.standing().any(|review| review.commit.as_ref() == Some(&self.head))
    }
}
