//! What the forge, or the branch, has to say to the models.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Job, JobState, Pull, Report, Review, Verdict};
use crate::changes::Paths;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Feedback {
    /// With the end of its log, where the forge has one.
    FailedJob {
        job: Job,
        log: Option<String>,
    },
    Review {
        review: Review,
    },
    /// A merge has been begun in the worktree.
    Conflict {
        paths: Paths,
    },
    /// What does not hold on the commit.
    Unproven {
        gaps: Vec<String>,
    },
}

impl Feedback {
    pub(crate) fn starts_work(&self) -> bool {
        !matches!(self, Self::Review { review } if review.verdict != Verdict::ChangesRequested)
    }

    pub(crate) fn id(&self) -> Option<String> {
        match self {
            Self::FailedJob { job, .. } => Some(format!("job {}", job.id)),
            Self::Review { review } => Some(format!("review {}", review.id)),
            Self::Conflict { .. } | Self::Unproven { .. } => None,
        }
    }

    /// For the conversation, which the models read as Work Center's own words. So it quotes nothing from the forge.
    pub(crate) fn headline(&self) -> String {
        match self {
            Self::FailedJob { .. } => "A CI job failed.".into(),
            Self::Review { .. } => "A review asks for changes.".into(),
            Self::Conflict { paths } => format!("The branch has conflicts to resolve, in {paths}."),
            Self::Unproven { .. } => "Not every criterion holds on the commit.".into(),
        }
    }
}

impl Pull {
    /// What is new in a report. Its failed jobs have no logs yet.
    pub fn news_in(&self, report: &Report) -> Vec<Feedback> {
        let failed = report.jobs.iter().filter(|job| job.state == JobState::Failed);
        let stands = |review: &Review| report.standing().any(|standing| standing.id == review.id);
        let reviews = report.reviews.iter().filter(|review| match review.verdict {
            Verdict::ChangesRequested => stands(review),
            Verdict::Commented => review.counts && !(review.body.is_empty() && review.comments.is_empty()),
            Verdict::Approved => false,
        });
        let jobs = failed.map(|job| Feedback::FailedJob { job: job.clone(), log: None });
        let all = jobs.chain(reviews.map(|review| Feedback::Review { review: review.clone() }));
        all.filter(|feedback| feedback.id().is_none_or(|id| !self.heard.contains(&id))).collect()
    }
}
