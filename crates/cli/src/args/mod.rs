//! The commands and their options. The comments are the help text.

mod agents;
pub mod browse;
mod change;
mod create;
mod files;
pub mod git;
mod read;
pub mod schedule;
pub mod session;
mod settings;
mod terminal;

use clap::{Args, Parser, Subcommand};
use serde::de::DeserializeOwned;
use work::text::grouped;

pub use agents::Agents;
pub use change::{ActionSubject, Check, Confirm, Extend, Guard, Reply, Resume, Retry, Subject};
pub use create::{Access, New, Target, Work};
pub use files::{Diff, Folder, Mcp, Report, Reversal};
pub use read::{Attachment, List, Log};
pub use settings::{Config, Endpoint, Key, Provider, Vp};
pub use terminal::{Terminal, Where};

const EXIT_CODES: &str = "Exit codes: 0 success, 1 error, 2 usage. `run`, `wait` and `demo` end with 0 when the item \
                          is done,\n3 when it needs a person and 4 when it is cancelled. `verify` ends with 1 unless every \
                          criterion is verified.";

/// Hand over a goal, and come back to proven work
#[derive(Debug, Parser)]
#[command(name = "workcenter", version, after_help = EXIT_CODES, arg_required_else_help = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print one JSON value on standard output
    #[arg(long, global = true, display_order = 100)]
    pub json: bool,
    /// Use this Agent from config.toml, and not the one on this machine
    #[arg(long, global = true, value_name = "NAME", display_order = 101)]
    pub agent: Option<String>,
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Watch a sample job from goal to proof, with a scripted model and no key
    Demo(Watch),
    /// Create an item and follow it until it is done or needs you
    Run {
        #[command(flatten)]
        new: New,
        #[command(flatten)]
        watch: Watch,
    },
    /// Create an item
    Add(New),
    /// Talk with VPs in a Session: one turn with TEXT, or else a conversation
    Chat(session::Chat),
    /// List, read, arrange and delete Sessions
    #[command(subcommand)]
    Session(session::Session),
    /// Group Sessions under one shared instruction
    #[command(subcommand)]
    Project(session::Project),
    /// Start a draft that a model created, with the checks and the target that `show` lists for it
    Confirm(Confirm),
    /// Follow an item until it is done, is cancelled or needs you
    Wait {
        /// The item's id, or the start of it
        id: String,
        #[command(flatten)]
        watch: Watch,
    },
    /// Print each change as one line of JSON, for scripts
    #[command(name = "watch")]
    Changes {
        /// Only this item's, until it is done, cancelled or deleted
        id: Option<String>,
        /// Also each step of a Run, and a model's words as they come
        #[arg(long)]
        steps: bool,
    },
    /// List items, newest first
    List(List),
    /// Print an item: its Actions, criteria, proof and budget
    Show {
        /// The item's id, or the start of it
        id: String,
    },
    /// Print an item's conversation, an Action's steps or the item's Events
    Log(Log),
    /// Run an item's checks again, with no model; exit 1 unless every criterion is verified
    Verify {
        /// The item's id, or the start of it
        id: String,
    },
    /// Print what an item or an Action changed, as a patch
    Diff(Diff),
    /// Take back what an item or an Action changed, and keep later edits
    Undo(Reversal),
    /// Bring back what was undone
    Redo(Reversal),
    /// Merge an isolated item's work into your folder
    Apply {
        /// The item's id, or the start of it
        id: String,
    },
    /// Comment on lines of an item's diff; on a closed item, that starts a follow-up
    Review(git::Review),
    /// Stage, commit, pull and push in an item's repository
    Git(git::Git),
    /// Print an item's receipt: its goal, proof, changed files and usage
    Report(Report),
    /// Browse, search and edit the files of an item's folder
    #[command(subcommand)]
    Files(browse::Files),
    /// Print the folder that an item's Workbench opens
    Workbench(Where),
    /// List, open, type into and close the Workbench's terminals
    #[command(subcommand)]
    Terminal(Terminal),
    /// Write to the Coordinator or to an Action
    Reply(Reply),
    /// Start a draft, or an item that waits for its time
    Start(Subject),
    /// Halt an item, so that it can be resumed
    Stop(Subject),
    /// Go on after a stop, a budget stop or a mended fault
    Resume(Resume),
    /// End an item for good
    Cancel(Subject),
    /// Give a time to a draft, or a new one to an item that waits for its time
    Reschedule {
        #[command(flatten)]
        subject: Subject,
        /// A time such as 09:00 (the next one), a local date and time such as "2027-03-01 09:00", or RFC 3339
        #[arg(long, value_name = "INSTANT")]
        at: String,
        /// The time zone of --at [default: this machine's]
        #[arg(long)]
        zone: Option<String>,
    },
    /// Have work done every day, week or month
    #[command(subcommand)]
    Schedule(schedule::Schedule),
    /// Print what finished, what is blocked and what was skipped while you were away
    Digest(schedule::Digest),
    /// Stop every item that is at work or waits for its time, and pause every schedule
    PauseAll,
    /// Resume what `pause-all` paused
    ResumeAll,
    /// Send a test to the desktop and to the alert command
    TestAlert,
    /// Add to an item's budget, without resuming it
    Extend(Extend),
    /// Choose how an item's work is delivered
    Deliver {
        #[command(flatten)]
        subject: Subject,
        /// An answer in words, changed files, a pull request, a merge, or your choice at the end
        target: Target,
    },
    /// Let an item's pull request be merged
    Approve {
        #[command(flatten)]
        subject: Subject,
        /// Refuse unless this commit, or one that starts so, is its head
        #[arg(long)]
        commit: Option<String>,
    },
    /// Ask the forge about an item's pull request now
    Refresh {
        /// The item's id, or the start of it
        id: String,
    },
    /// Go on without waiting for CI that has not reported
    SkipCi(Subject),
    /// Say where a folder's pull request would go, and try the token and the right to push
    Forge {
        #[command(flatten)]
        folder: Folder,
        /// The branch that it is to go into [default: the present branch's upstream, else the default branch]
        #[arg(long, value_name = "BRANCH")]
        base: Option<String>,
    },
    /// Add, edit or adopt a check of an item
    #[command(subcommand)]
    Check(Check),
    /// Choose where an item's commands may write
    Access {
        #[command(flatten)]
        subject: Subject,
        /// In the sandbox, or wherever you can
        access: Access,
    },
    /// Have a new Action resolve a merge conflict, in a worktree
    Resolve {
        #[command(flatten)]
        subject: Subject,
        /// The integrate Action that the conflict stopped
        #[arg(value_name = "N", required_unless_present = "action")]
        number: Option<u32>,
        /// The same, as an option
        #[arg(long, value_name = "N", conflicts_with = "number")]
        action: Option<u32>,
    },
    /// Leave out an isolated Action's changes, so that the others can be merged
    DropSource {
        #[command(flatten)]
        subject: Subject,
        /// The Action whose changes are left out
        #[arg(value_name = "N")]
        source: u32,
    },
    /// Let a failed or waiting Action go on
    Retry(Retry),
    /// Give an Action up
    Close(ActionSubject),
    /// Put back the goal and the criteria that the last refinement replaced
    UndoRefinement(Subject),
    /// Save one of an item's attachments
    Attachment(Attachment),
    /// Delete a closed item with its attachments and worktrees, leaving your folder as it is
    Delete {
        /// The item's id, or the start of it
        id: String,
        /// Even if its work was never applied, and is lost with it
        #[arg(long)]
        discard: bool,
    },
    /// List the checks that a folder's files suggest
    Checks(Folder),
    /// List the folders inside one, on the Agent's machine
    Folders {
        /// The folder [default: the user's own]
        path: Option<std::path::PathBuf>,
        /// Also those whose names begin with a dot
        #[arg(long)]
        hidden: bool,
    },
    /// Serve MCP on standard input and output, so that other tools can hand work over; or allow a folder's own servers
    Mcp {
        #[command(subcommand)]
        consent: Option<Mcp>,
    },
    /// Print the models, providers, VPs and default limits
    Settings,
    /// Change one key of config.toml, keeping its comments
    #[command(subcommand)]
    Config(Config),
    /// Connect and test a model provider
    #[command(subcommand)]
    Provider(Provider),
    /// Keep a provider's key or a forge's token in the system's keychain
    #[command(subcommand)]
    Key(Key),
    /// Add or remove a persona that carries out Actions
    #[command(subcommand)]
    Vp(Vp),
    /// Check the configuration, providers, keychain, Git, sandbox and store; exit 1 if one is broken
    Doctor,
    /// Copy all data and settings into a new folder inside FOLDER, while work goes on
    Backup {
        /// A folder on the Agent's machine
        folder: std::path::PathBuf,
    },
    /// Put a backup in place of all data and settings, which are moved aside; no Agent may be running
    Restore {
        /// The folder that `backup` made
        backup: std::path::PathBuf,
    },
    /// Run the Agent with no window, until SIGTERM or Ctrl-C
    Serve,
    /// Add, test and remove Agents on other machines
    #[command(subcommand, name = "agent")]
    Agents(Agents),
    /// Join standard input and output to this machine's Agent, starting it if need be; `ssh` runs this for --agent
    Connect {
        /// Fail if no Agent is running
        #[arg(long)]
        no_start: bool,
    },
    /// Say whether an Agent is running; exit 1 if none is
    Status,
    /// Print the script that completes these commands in a shell
    Completions {
        /// The shell that is to load it
        shell: clap_complete::Shell,
    },
}

#[derive(Debug, Args)]
pub struct Watch {
    /// Show no progress, only the result
    #[arg(long, short, display_order = 99, help_heading = None)]
    pub quiet: bool,
}

/// The Agent holds a limit to its range. This refuses only what is no count at all.
fn count(text: &str) -> Result<u64, String> {
    text.parse().map_err(|_| format!("write a whole number from 1 to {}, in digits alone", grouped(work::MAX_LIMIT)))
}

fn word<T: DeserializeOwned>(text: &str) -> Result<T, serde_plain::Error> {
    serde_plain::from_str(&text.to_lowercase())
}
