//! The options of the commands that only read.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use work::status::Status;

#[derive(Debug, Args)]
pub struct List {
    /// Only the items of this lane
    #[arg(long)]
    pub lane: Option<Lane>,
    /// Only those with one of these statuses, such as running,waiting
    #[arg(long, value_name = "STATUSES", value_delimiter = ',', value_parser = super::word::<Status>)]
    pub status: Vec<Status>,
    /// Only those of this folder
    #[arg(long, value_name = "PATH")]
    pub dir: Option<PathBuf>,
    /// Only those with this in their title, goal, conversation, results or cited files
    #[arg(long, value_name = "TEXT")]
    pub search: Option<String>,
    /// How many to print at most
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..))]
    pub limit: u32,
}

#[derive(Debug, Args)]
pub struct Log {
    /// The item's id, or the start of it
    pub id: String,
    /// Print the steps of this Action
    #[arg(long, value_name = "N")]
    pub action: Option<u32>,
    /// Print the steps of this sub-agent of the Action
    #[arg(long, value_name = "M", requires = "action")]
    pub sub_agent: Option<u32>,
    /// Print this one step of the Action, with nothing shortened
    #[arg(long, value_name = "N", requires = "action", conflicts_with_all = ["before", "limit"])]
    pub step: Option<u64>,
    /// Print the Events
    #[arg(long, conflicts_with = "action")]
    pub events: bool,
    /// Only entries with a lower number than this
    #[arg(long, value_name = "N")]
    pub before: Option<u64>,
    /// How many of the newest to print
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    pub limit: u32,
}

#[derive(Debug, Args)]
pub struct Attachment {
    /// The item's id, or the start of it
    pub id: String,
    /// The attachment's name, or its number as `show` lists it
    pub name: String,
    /// The new file, or `-` for standard output [default: its name, in the present folder]
    #[arg(long, short, value_name = "PATH")]
    pub output: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Lane {
    InProgress,
    NeedsAttention,
    Closed,
}

impl From<Lane> for work::status::Lane {
    fn from(lane: Lane) -> Self {
        match lane {
            Lane::InProgress => Self::InProgress,
            Lane::NeedsAttention => Self::NeedsAttention,
            Lane::Closed => Self::Closed,
        }
    }
}
