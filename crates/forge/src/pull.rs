//! What a forge reports, in the same words for every forge. All text in here is untrusted.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Project {
    pub default_branch: String,
    /// False too if the project is archived, or has pull requests turned off.
    pub can_push: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct NewPull<'a> {
    pub branch: &'a str,
    pub base: &'a str,
    pub title: &'a str,
    pub body: &'a str,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Issue {
    pub title: String,
    pub body: String,
    pub url: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pull {
    pub number: u64,
    pub url: String,
    pub state: State,
    /// A commit.
    pub head: String,
    /// A branch.
    pub base: String,
    pub body: String,
    /// `None` while the forge is still working it out.
    pub conflict: Option<bool>,
    pub rules: Rules,
    /// Those of `head`, the latest of each name. A required check that has not reported is a pending one.
    pub jobs: Vec<Job>,
    /// Oldest first. None is dismissed or unsent.
    pub reviews: Vec<Review>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum State {
    Open,
    Closed,
    Merged { commit: Option<String> },
}

/// The forge's own rules for merging, as they bind someone who is not an admin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rules {
    Met,
    /// The forge is still working it out.
    Unknown,
    /// The base must be merged in first.
    Behind,
    /// With a sentence that says what is missing.
    Unmet(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    /// Differs for each run of the job.
    pub id: String,
    pub name: String,
    pub state: JobState,
    pub url: Option<String>,
    pub summary: String,
    pub(crate) log: Log,
}

/// Where a job's log is to be had.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Log {
    Nowhere,
    /// What a check run wrote about itself.
    Text(String),
    /// A job of the forge's own CI, by its id.
    Job(u64),
    /// A child pipeline on GitLab, by its id.
    Pipeline(u64),
    /// A job of Gitea Actions, of which a status tells only the end of its page's address.
    Page {
        commit: String,
        end: String,
    },
}

impl Job {
    /// One with no page and no log.
    pub(crate) fn bare(id: String, name: &str, state: JobState, summary: &str) -> Self {
        Self { id, name: name.into(), state, url: None, summary: summary.into(), log: Log::Nowhere }
    }
}

/// A pull request of the branch that was asked for.
pub(crate) struct Found {
    pub number: u64,
    pub is_open: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JobState {
    Pending,
    /// Also skipped, neutral, or allowed to fail.
    Passed,
    /// Also cancelled or timed out.
    Failed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Review {
    pub id: String,
    pub author: String,
    /// As the forge answered when asked, and false in doubt.
    pub can_write: bool,
    pub is_bot: bool,
    pub verdict: Verdict,
    /// The head that it was given on, and `None` in doubt.
    pub commit: Option<String>,
    pub body: String,
    pub comments: Vec<LineComment>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Approved,
    ChangesRequested,
    Commented,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineComment {
    pub path: String,
    pub line: Option<u32>,
    pub text: String,
}
