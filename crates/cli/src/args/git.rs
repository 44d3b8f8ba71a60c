//! The options of `git` and `review`.

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};

#[derive(Debug, Args)]
pub struct Git {
    #[command(flatten)]
    pub place: super::Where,
    #[command(subcommand)]
    pub command: Option<GitCommand>,
}

#[derive(Debug, Subcommand)]
pub enum GitCommand {
    /// List the branch, the changes, and the discards that can be restored [default]
    Status,
    /// Print a file's unstaged changes, with the id of each hunk
    Diff {
        /// From the repository's root
        path: PathBuf,
        /// Its staged changes instead
        #[arg(long, conflicts_with = "commit")]
        staged: bool,
        /// What this commit did to it instead
        #[arg(long)]
        commit: Option<String>,
    },
    /// List commits, newest first
    Log {
        /// How many
        #[arg(long, value_name = "N", default_value_t = 20)]
        limit: u32,
    },
    /// Print a commit's message and its files
    Show {
        /// Its id, or any other name of it
        commit: String,
    },
    /// List local and remote branches
    Branches,
    /// Stage files, or one hunk
    Stage(Selection),
    /// Unstage files, or one hunk
    Unstage(Selection),
    /// Take back unstaged changes and delete untracked files, keeping a checkpoint
    Discard(Selection),
    /// Bring back what was discarded
    Restore {
        /// The discard's id, as the status lists it
        discard: String,
    },
    /// Commit what is staged
    Commit {
        /// The message; `-` reads it from standard input
        #[arg(long, short, allow_hyphen_values = true)]
        message: String,
        #[command(flatten)]
        hooks: Hooks,
    },
    /// Switch to a branch
    Switch {
        /// A local branch, or a remote one such as origin/next
        branch: String,
        /// Create it, at the present commit
        #[arg(long, short)]
        create: bool,
        #[command(flatten)]
        hooks: Hooks,
    },
    /// Fetch from all remotes
    Fetch,
    /// Pull from the branch's upstream
    Pull {
        /// Merge, whatever your settings say
        #[arg(long, conflicts_with = "rebase")]
        merge: bool,
        /// Rebase, whatever your settings say
        #[arg(long)]
        rebase: bool,
        #[command(flatten)]
        hooks: Hooks,
    },
    /// Push the branch, never by force
    Push {
        /// Where to [default: its upstream, else origin or the only remote]
        remote: Option<String>,
        #[command(flatten)]
        hooks: Hooks,
    },
    /// Settle a file's conflict with one side's whole version
    Resolve {
        /// From the repository's root
        path: PathBuf,
        /// As Git names them: in a rebase, your own commit is theirs
        side: Side,
    },
    /// Go on with a merge or a rebase whose conflicts are resolved
    Continue(Hooks),
    /// Give a merge or a rebase up, keeping a checkpoint
    Abort,
    /// End a command that is still running, such as a push
    Stop,
    /// Print Git's settings and hooks or, with their digest, accept what a Run did to them
    Trust {
        /// As it was printed with them
        digest: Option<String>,
    },
}

#[derive(Debug, Args)]
pub struct Selection {
    /// Files or folders, from the repository's root
    #[arg(required_unless_present = "all", conflicts_with = "all")]
    pub paths: Vec<PathBuf>,
    /// All files
    #[arg(long)]
    pub all: bool,
    /// Only this hunk of the one file, by the id that `diff` prints
    #[arg(long, value_name = "ID", conflicts_with = "all")]
    pub hunk: Option<String>,
}

#[derive(Debug, Args)]
pub struct Hooks {
    /// Run Git and its hooks outside the item's sandbox
    #[arg(long)]
    pub unconfined: bool,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub enum Side {
    Ours,
    Theirs,
}

#[derive(Debug, Args)]
pub struct Review {
    /// The item's id, or the start of it
    pub id: String,
    /// Comment on lines as they now are: PATH:LINE or PATH:FIRST-LAST, then the text (repeatable)
    #[arg(long, num_args = 2, value_names = ["LINES", "TEXT"], allow_hyphen_values = true, required_unless_present = "before")]
    pub comment: Vec<String>,
    /// Comment on lines as they were before the change (repeatable)
    #[arg(long, num_args = 2, value_names = ["LINES", "TEXT"], allow_hyphen_values = true)]
    pub before: Vec<String>,
    /// Words that go ahead of the comments; `-` reads them from standard input
    #[arg(long, value_name = "TEXT")]
    pub note: Option<String>,
    /// The lines are those of this Action's diff
    #[arg(long, value_name = "N")]
    pub action: Option<u32>,
    /// Send it once, however often the command is repeated with this KEY
    #[arg(long, value_name = "KEY")]
    pub request_id: Option<String>,
}
