//! Delivery through a forge: an item's branch, its pull request, and what that is waiting for.

mod awaiting;
mod feedback;
mod report;

pub use awaiting::{Awaiting, awaiting, is_merging_again};
pub use feedback::Feedback;
pub use report::{ForgeRules, Job, JobState, LineComment, PullState, Report, Review, Verdict};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::changes::{Paths, Worktree};
use crate::{Item, Target, Time};

const SLUG: usize = 40;

/// Where an item's pull request goes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Route {
    /// Git's name for it, such as `origin`.
    pub remote: String,
    /// The forge's name in config.toml and the keychain.
    pub forge: String,
    /// Such as `owner/name`.
    pub project: String,
    /// The branch that it is to be merged into.
    pub base: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Pull {
    pub route: Route,
    /// Chosen when the work is first complete, and never changed.
    pub branch: Option<String>,
    pub stage: Stage,
    /// The commit that the item's worktree stands on. `None` until it has a worktree of the branch.
    pub commit: Option<String>,
    /// The worktree's files when they last were that commit.
    pub checkpoint: Option<String>,
    /// Git is rewriting the worktree, which holds nothing uncommitted. It is put back to `commit` before any other use.
    pub unsettled: bool,
    /// The commit that is being merged in, and the files in which that conflicts.
    pub merging: Option<(String, Paths)>,
    /// The base has to be merged in.
    pub outdated: bool,
    /// The latest commit on which every criterion was seen to hold.
    pub proven: Option<String>,
    /// The branch's head on the forge, as it was last pushed or taken in.
    pub remote_head: Option<String>,
    pub published: Option<Published>,
    pub number: Option<u64>,
    pub report: Option<Report>,
    /// The ids of the jobs and reviews that have been made feedback.
    pub heard: Vec<String>,
    /// What the models are shown, until the next push.
    pub feedback: Vec<Feedback>,
    /// The head that the user approved in Work Center.
    pub approved: Option<String>,
    /// Someone has pointed it at another base, so an approval on the forge may have been of something else.
    pub retargeted: bool,
    /// The Coordinator has completed since the last push, and so has answered the feedback.
    pub answered: bool,
    /// It was pushed so lately that more jobs may yet appear.
    pub ci_is_young: bool,
    /// The user said that no CI will report.
    pub without_ci: bool,
    /// CI was expected, and has not reported for a long time.
    pub ci_is_silent: bool,
    pub trouble: Option<Trouble>,
    /// For the next commit.
    pub message: String,
    /// The first tells of the whole change, and each later one of a mend.
    #[serde(default)]
    pub rounds: Vec<Round>,
    /// The issue, in the same project, that the goal came from.
    pub issue: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// The models have it.
    Working,
    /// The Agent commits, proves and pushes it.
    Publishing,
    Watching,
    /// There is no change to make a pull request of.
    Empty,
}

/// One time that the Coordinator completed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Round {
    /// The feedback that it answered, in Work Center's words.
    pub cause: String,
    pub account: String,
}

/// A proven commit that is the head of the pull request.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Published {
    pub commit: String,
    /// The worktree's files at that time.
    pub checkpoint: Option<String>,
    pub at: Time,
    pub expects_ci: bool,
    /// The names of the jobs of the head before.
    pub earlier_jobs: Vec<String>,
}

/// Why the forge could not be asked. The Agent goes on trying.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Trouble {
    pub text: String,
    /// It has gone on for long enough to tell a person.
    pub lasting: bool,
}

/// What the Agent has done for the branch, or found.
#[derive(Debug, Clone)]
pub enum PullFact {
    /// The item now works in this worktree, which stands on that commit: the branch's head, or else the base's.
    Seated {
        worktree: Worktree,
        commit: String,
    },
    /// The worktree is to be made this commit, which is the branch's head on the forge if `is_theirs`.
    Unsettled {
        commit: String,
        is_theirs: bool,
    },
    Settled {
        checkpoint: String,
    },
    /// `base` is the checkpoint of the base, if that is what is merged in.
    Merging {
        commit: String,
        conflicts: Paths,
        base: Option<String>,
    },
    /// These still conflict.
    Unresolved(Paths),
    /// The checks have run on this commit.
    Checked {
        commit: String,
    },
    Empty,
    Pushed {
        commit: String,
    },
    Published {
        number: u64,
        expects_ci: bool,
    },
    /// `logs` are of failed jobs, by id. `steady` if the look before gave the same report.
    Looked {
        report: Box<Report>,
        logs: Vec<(String, String)>,
        steady: bool,
    },
    /// Someone else has pushed to the branch or, if `base`, that has to be merged in.
    Overtaken {
        base: bool,
    },
    Trouble(Option<Trouble>),
}

impl Pull {
    pub fn new(route: Route) -> Self {
        Self {
            route,
            branch: None,
            stage: Stage::Working,
            commit: None,
            checkpoint: None,
            unsettled: false,
            merging: None,
            outdated: false,
            proven: None,
            remote_head: None,
            published: None,
            number: None,
            report: None,
            heard: Vec::new(),
            feedback: Vec::new(),
            approved: None,
            retargeted: false,
            answered: false,
            ci_is_young: false,
            without_ci: false,
            ci_is_silent: false,
            trouble: None,
            message: String::new(),
            rounds: Vec::new(),
            issue: None,
        }
    }

    /// For a follow-up item, which goes on with the same pull request while that is open.
    pub fn continued(&self) -> Option<Self> {
        self.is_open().then(|| Self {
            branch: self.branch.clone(),
            number: self.number,
            report: self.report.clone(),
            heard: self.heard.clone(),
            feedback: self.feedback.clone(),
            without_ci: self.without_ci,
            ..Self::new(self.route.clone())
        })
    }

    pub fn is_open(&self) -> bool {
        self.report.as_ref().is_some_and(|report| report.state == PullState::Open)
    }

    /// The forge's report, if it is of the commit that was proven and pushed.
    pub fn current(&self) -> Option<&Report> {
        self.report.as_ref().filter(|report| self.published.as_ref().is_some_and(|it| it.commit == report.head))
    }
}

impl Target {
    pub fn is_on_a_forge(self) -> bool {
        matches!(self, Self::PullRequest | Self::Merge)
    }
}

impl Item {
    /// While its delivery target is on a forge.
    pub fn pull(&self) -> Option<&Pull> {
        self.pull.as_ref().filter(|_| self.contract.target.is_on_a_forge())
    }

    /// The Coordinator's closing words on the work as a whole.
    pub fn account(&self) -> &str {
        self.pull().and_then(|pull| pull.rounds.first()).map_or(&self.coordinator.last_words, |round| &round.account)
    }

    /// Whether the Agent has it in hand for the forge, and the models do not.
    pub fn is_being_delivered(&self) -> bool {
        let coordinator = &self.coordinator;
        self.pull().is_some_and(|pull| matches!(pull.stage, Stage::Publishing | Stage::Watching))
            && !coordinator.is_due()
            && coordinator.occupation.is_none()
            && coordinator.question.is_none()
    }

    /// Whether all that its worktree holds has been pushed.
    pub fn is_pushed(&self) -> bool {
        let pushed = self.pull.as_ref().and_then(|pull| pull.published.as_ref()?.checkpoint.as_ref());
        self.worktree.as_ref().is_some_and(|tree| pushed == Some(&tree.tip))
    }
}

/// Only letters and digits are taken from the title, in any script, so every name is one that Git accepts.
pub(crate) fn branch_name(title: &str, id: &str) -> String {
    let words = title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let slug: String = Vec::from_iter(words).join("-").to_lowercase().chars().take(SLUG).collect();
    format!("workcenter/{}", format!("{}-{id}", slug.trim_end_matches('-')).trim_start_matches('-'))
}
