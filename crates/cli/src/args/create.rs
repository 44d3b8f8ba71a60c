//! What a new item is made from.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::count;

#[derive(Debug, Args)]
pub struct New {
    /// Keep the item as a draft until it is started
    #[arg(long, display_order = 50)]
    pub draft: bool,
    /// Start it then: a time such as 09:00 (the next one), a local date and time such as "2027-03-01 09:00", or RFC 3339
    #[arg(long, value_name = "INSTANT", conflicts_with_all = ["draft", "after"], display_order = 51)]
    pub at: Option<String>,
    /// The time zone of --at [default: this machine's]
    #[arg(long, requires = "at", display_order = 52)]
    pub zone: Option<String>,
    /// Hold the item until that one is done, and hand it that one's result
    #[arg(long, value_name = "ID", conflicts_with = "follows", display_order = 53)]
    pub after: Option<String>,
    /// Go on from that closed item, with its result
    #[arg(long, value_name = "ID", display_order = 54)]
    pub follows: Option<String>,
    /// Create it from that Session, whose latest messages its models are given
    #[arg(long, value_name = "ID", display_order = 55)]
    pub session: Option<String>,
    /// Give its models none of that Session's messages
    #[arg(long, requires = "session", display_order = 56)]
    pub no_context: bool,
    #[command(flatten)]
    pub work: Work,
}

#[derive(Debug, Args)]
pub struct Work {
    /// What is to be achieved, or the address of an issue; `-` reads it from standard input
    pub goal: String,
    /// The workspace [default: the present folder, or that of the item which this one follows]
    #[arg(long, value_name = "PATH")]
    pub dir: Option<PathBuf>,
    /// A criterion that the Agent proves by running COMMAND, which must be safe to repeat (repeatable)
    #[arg(long, value_name = "COMMAND")]
    pub check: Vec<String>,
    /// Accept the checks that the workspace's files suggest. The goal stays a criterion beside them
    #[arg(long)]
    pub suggested: bool,
    /// A criterion in words (repeatable)
    #[arg(long, value_name = "TEXT")]
    pub criterion: Vec<String>,
    /// An image, a PDF or a text file for the models to read (repeatable)
    #[arg(long, value_name = "FILE")]
    pub attach: Vec<PathBuf>,
    /// An answer in words, changed files, a pull request, a merge, or your choice at the end [default: files]
    #[arg(long, value_name = "TARGET")]
    pub deliver: Option<Target>,
    /// What is to be delivered, in your own words. It becomes a criterion, and grants nothing
    #[arg(long, value_name = "TEXT")]
    pub deliver_text: Option<String>,
    /// The title [default: the Coordinator's]
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// Have models take the most reversible assumption and list it, and ask only when none is safe
    #[arg(long)]
    pub unattended: bool,
    /// Recall no earlier work in this workspace
    #[arg(long)]
    pub no_memory: bool,
    /// Create the item once, however often the command is repeated with this KEY
    #[arg(long, value_name = "KEY")]
    pub request_id: Option<String>,
    #[command(flatten)]
    pub place: Place,
    #[command(flatten)]
    pub budget: Budget,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Access and isolation")]
pub struct Place {
    /// Whether commands run in the sandbox, or may write wherever you can [default: that of the settings]
    #[arg(long)]
    pub access: Option<Access>,
    /// Work in a worktree of the item's own, and leave your folder untouched until `apply`
    #[arg(long)]
    pub isolate: bool,
    /// Start that worktree from this Git ref, and not from the folder as it is. Implies --isolate. For a pull request, the
    /// branch that it goes into
    #[arg(long, value_name = "REF")]
    pub base: Option<String>,
    /// Run COMMAND in each new worktree, to install what it needs
    #[arg(long, value_name = "COMMAND")]
    pub setup: Option<String>,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Budget", allow_negative_numbers = true)]
pub struct Budget {
    /// Model requests in the item's life
    #[arg(long, value_name = "N", value_parser = count)]
    pub max_requests: Option<u64>,
    /// Tokens in the item's life
    #[arg(long, value_name = "N", value_parser = count)]
    pub max_tokens: Option<u64>,
    /// Model requests in one Run
    #[arg(long, value_name = "N", value_parser = count)]
    pub max_run_requests: Option<u64>,
    /// Attempts at each Action
    #[arg(long, value_name = "N", value_parser = count)]
    pub max_attempts: Option<u64>,
    /// Failures of the Coordinator
    #[arg(long, value_name = "N", value_parser = count)]
    pub max_failures: Option<u64>,
    /// Start from higher limits, and let a Run that is making progress go on in a new one
    #[arg(long)]
    pub overnight: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Target {
    Response,
    Files,
    #[value(alias = "pull-request")]
    Pr,
    Merge,
    Ask,
}

impl From<Target> for work::Target {
    fn from(target: Target) -> Self {
        match target {
            Target::Response => Self::Response,
            Target::Files => Self::WorkspaceFiles,
            Target::Pr => Self::PullRequest,
            Target::Merge => Self::Merge,
            Target::Ask => Self::Ask,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Access {
    Workspace,
    Full,
}

impl From<Access> for work::Access {
    fn from(access: Access) -> Self {
        match access {
            Access::Workspace => Self::Workspace,
            Access::Full => Self::Full,
        }
    }
}
