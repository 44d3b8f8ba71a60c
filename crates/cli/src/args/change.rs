//! The options of the commands that change an item.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use work::assignment::Effort;

use super::{count, word};

#[derive(Debug, Args)]
pub struct Subject {
    /// The item's id, or the start of it
    pub id: String,
    #[command(flatten)]
    pub guard: Guard,
}

#[derive(Debug, Args)]
pub struct Guard {
    /// Make the change once, however often the command is repeated with this KEY
    #[arg(long, value_name = "KEY", display_order = 90)]
    pub request_id: Option<String>,
    /// Refuse the change unless the item is still at this revision
    #[arg(long, value_name = "N", display_order = 91)]
    pub revision: Option<u64>,
}

#[derive(Debug, Args)]
pub struct ActionSubject {
    #[command(flatten)]
    pub subject: Subject,
    /// The Action's number
    #[arg(long, value_name = "N")]
    pub action: u32,
    /// Refuse the change unless the Action is still of this generation
    #[arg(long, value_name = "N", display_order = 92)]
    pub generation: Option<u64>,
}

#[derive(Debug, Args)]
pub struct Reply {
    #[command(flatten)]
    pub subject: Subject,
    /// The message; `-` reads it from standard input
    #[arg(required_unless_present = "attach")]
    pub text: Option<String>,
    /// Write to this Action and not to the Coordinator
    #[arg(long, value_name = "N")]
    pub action: Option<u32>,
    /// An image, a PDF or a text file (repeatable)
    #[arg(long, value_name = "FILE")]
    pub attach: Vec<PathBuf>,
    /// Refuse the message unless the Action is still of this generation
    #[arg(long, value_name = "N", requires = "action", display_order = 92)]
    pub generation: Option<u64>,
}

#[derive(Debug, Args)]
pub struct Resume {
    /// The item's id, or the start of it
    #[arg(required_unless_present = "blocked")]
    pub id: Option<String>,
    /// Resume every item that a refused key or a wrong setting halted
    #[arg(long, conflicts_with_all = ["id", "request_id", "revision"])]
    pub blocked: bool,
    #[command(flatten)]
    pub guard: Guard,
}

#[derive(Debug, Args)]
#[command(allow_negative_numbers = true)]
pub struct Extend {
    #[command(flatten)]
    pub subject: Subject,
    /// More model requests in the item's life
    #[arg(long, value_name = "N", value_parser = count)]
    pub requests: Option<u64>,
    /// More tokens in the item's life
    #[arg(long, value_name = "N", value_parser = count)]
    pub tokens: Option<u64>,
    /// More model requests in one Run
    #[arg(long, value_name = "N", value_parser = count)]
    pub run_requests: Option<u64>,
    /// More attempts at each Action
    #[arg(long, value_name = "N", value_parser = count)]
    pub attempts: Option<u64>,
    /// More failures of the Coordinator
    #[arg(long, value_name = "N", value_parser = count)]
    pub failures: Option<u64>,
}

#[derive(Debug, Args)]
pub struct Retry {
    #[command(flatten)]
    pub subject: ActionSubject,
    /// With this VP, or `auto`
    #[arg(long, value_name = "NAME")]
    pub vp: Option<String>,
    /// With this model: inherit, primary, fast or PROVIDER/MODEL
    #[arg(long)]
    pub model: Option<String>,
    /// With this effort: low, medium, high, xhigh or max
    #[arg(long, value_parser = word::<Effort>)]
    pub effort: Option<Effort>,
}

#[derive(Debug, Subcommand)]
pub enum Check {
    /// Add a criterion that the Agent proves by running COMMAND
    Add {
        #[command(flatten)]
        subject: Subject,
        /// It must be safe to repeat
        command: String,
    },
    /// Have COMMAND decide a criterion from now on
    Edit {
        #[command(flatten)]
        subject: Subject,
        /// The criterion's number
        #[arg(value_name = "N")]
        criterion: u32,
        /// It must be safe to repeat
        command: String,
    },
    /// Make the command that a model proposed your own check
    Adopt {
        #[command(flatten)]
        subject: Subject,
        /// The criterion's number
        #[arg(value_name = "N")]
        criterion: u32,
    },
}

#[derive(Debug, Args)]
pub struct Confirm {
    #[command(flatten)]
    pub subject: Subject,
    /// A check of your own, in place of all the proposed ones (repeatable)
    #[arg(long, value_name = "COMMAND")]
    pub check: Vec<String>,
    /// Take none of the proposed checks. Their criteria stay, in words
    #[arg(long, conflicts_with = "check")]
    pub no_checks: bool,
    /// Whether commands run in the sandbox, or may write wherever you can
    #[arg(long, default_value = "workspace")]
    pub access: super::Access,
    /// The delivery target [default: the proposed one]
    #[arg(long, value_name = "TARGET")]
    pub deliver: Option<super::Target>,
    /// Work in a worktree of the item's own, and leave your folder untouched until `apply`
    #[arg(long)]
    pub isolate: bool,
    /// Keep it as a draft until it is started
    #[arg(long)]
    pub draft: bool,
}
