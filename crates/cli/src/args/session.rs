//! The commands about Sessions and Projects.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use work::assignment::Effort;

use super::{Access, Watch, word};

#[derive(Debug, Args)]
pub struct Chat {
    /// One message, which may mention VPs as @Name; `-` reads it from standard input [default: a conversation]
    pub text: Option<String>,
    /// Go on in this Session [default: a new one]
    #[arg(long, value_name = "ID", conflicts_with_all = ["dir", "title"])]
    pub session: Option<String>,
    /// Have this VP in the Session (repeatable). The first answers when nobody is mentioned [default: all VPs]
    #[arg(long, value_name = "NAME")]
    pub vp: Vec<String>,
    /// The new Session's folder [default: the present one]
    #[arg(long, value_name = "PATH")]
    pub dir: Option<PathBuf>,
    /// The new Session's title [default: the start of its first message]
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// Put the Session into this Project
    #[arg(long, value_name = "NAME")]
    pub project: Option<String>,
    #[command(flatten)]
    pub choice: Choice,
    /// Whether commands run in the sandbox, or may write wherever you can [default: that of the settings]
    #[arg(long)]
    pub access: Option<Access>,
    /// Send TEXT to this VP, and take no @ in it for a mention (repeatable)
    #[arg(long, value_name = "NAME", requires = "text")]
    pub to: Vec<String>,
    /// Quote the message with this number
    #[arg(long, value_name = "N", requires_all = ["text", "session"])]
    pub quote: Option<u32>,
    /// An image, a PDF or a text file to send with TEXT (repeatable)
    #[arg(long, value_name = "FILE", requires = "text")]
    pub attach: Vec<PathBuf>,
    #[command(flatten)]
    pub watch: Watch,
}

#[derive(Debug, Args)]
pub struct Choice {
    /// primary, fast or PROVIDER/MODEL [default: each VP's own]
    #[arg(long)]
    pub model: Option<String>,
    /// low, medium, high, xhigh or max [default: each VP's own]
    #[arg(long, value_parser = word::<Effort>)]
    pub effort: Option<Effort>,
}

#[derive(Debug, Args)]
pub struct One {
    /// The Session's id, or the start of it
    pub id: String,
}

#[derive(Debug, Args)]
pub struct Task {
    /// The Session's id, or the start of it
    pub id: String,
    /// The VP that began it
    pub vp: String,
    #[arg(value_name = "N")]
    pub task: u32,
}

#[derive(Debug, Args)]
pub struct Reply {
    /// The Session's id, or the start of it
    pub id: String,
    /// The reply's number in the transcript
    #[arg(value_name = "N")]
    pub message: u32,
}

#[derive(Debug, Subcommand)]
pub enum Session {
    /// List Sessions: the pinned ones, then the latest
    List {
        /// Only those with all these words in the title or in one message, archived or not
        #[arg(long, value_name = "WORDS")]
        search: Option<String>,
        /// The archived ones
        #[arg(long)]
        archived: bool,
        /// Only those of this Project
        #[arg(long, value_name = "NAME")]
        project: Option<String>,
        #[arg(long, value_name = "N", default_value_t = 50)]
        limit: u32,
    },
    /// Print a Session and its latest messages
    Show {
        #[command(flatten)]
        session: One,
        /// Only messages with a lower number
        #[arg(long, value_name = "N")]
        before: Option<u32>,
        #[arg(long, value_name = "N", default_value_t = 20)]
        limit: u32,
    },
    /// Print a reply's calls and their results
    Steps {
        #[command(flatten)]
        reply: Reply,
        /// Those of this sub-agent instead
        #[arg(long, value_name = "N")]
        sub_agent: Option<u32>,
        /// Only steps with a lower number
        #[arg(long, value_name = "N")]
        before: Option<u64>,
    },
    /// Print what the model was sent for a reply
    Request {
        #[command(flatten)]
        reply: Reply,
        /// The request that this step answered [default: the last]
        #[arg(long, value_name = "N")]
        step: Option<u64>,
    },
    /// Print the whole transcript in Markdown
    Export(One),
    /// Stop the replies that are under way
    Stop {
        #[command(flatten)]
        session: One,
        /// Only this VP's
        #[arg(long, value_name = "NAME")]
        vp: Option<String>,
    },
    /// Have a VP go on after a stop, an interruption or a failure
    Resume {
        #[command(flatten)]
        session: One,
        vp: String,
        #[command(flatten)]
        watch: Watch,
    },
    /// Give a Session another title
    Rename {
        #[command(flatten)]
        session: One,
        title: String,
    },
    /// Keep a Session at the top of the list
    Pin(One),
    /// Let a pinned Session take its place by time again
    Unpin(One),
    /// Put a Session away, and end its replies and tasks
    Archive(One),
    /// Bring an archived Session back
    Unarchive(One),
    /// Put a Session into a Project, or with none named take it out
    Move {
        #[command(flatten)]
        session: One,
        project: Option<String>,
    },
    /// Choose a Session's VPs. The first answers when nobody is mentioned
    Roster {
        #[command(flatten)]
        session: One,
        #[arg(value_name = "VP", required = true)]
        roster: Vec<String>,
    },
    /// Choose the model and the effort of later replies
    Model {
        #[command(flatten)]
        session: One,
        #[command(flatten)]
        choice: Choice,
    },
    /// Choose where a Session's commands may write
    Access {
        #[command(flatten)]
        session: One,
        access: Access,
    },
    /// List a Session's background tasks
    Tasks(One),
    /// Print the end of a background task's output
    TaskLog(Task),
    /// End a background task
    CancelTask(Task),
    /// Merge a Session's worktree into its folder, and remove it
    Merge(One),
    /// Remove a Session's worktree, and give up its changes
    Discard(One),
    /// Delete a Session, leaving its folder and its items as they are
    Delete {
        #[command(flatten)]
        session: One,
        /// Even if its worktree has changes, which are lost with it
        #[arg(long)]
        discard: bool,
    },
}

#[derive(Debug, Subcommand)]
pub enum Project {
    /// List the Projects with their instructions
    List,
    /// Create a Project
    Add {
        name: String,
        /// What every VP in its Sessions is told; `-` reads it from standard input
        #[arg(long, value_name = "TEXT", default_value = "")]
        instruction: String,
    },
    /// Change a Project's name or instruction
    Edit {
        /// Its name or id
        project: String,
        #[arg(long)]
        name: Option<String>,
        /// `-` reads it from standard input
        #[arg(long, value_name = "TEXT")]
        instruction: Option<String>,
    },
    /// Delete a Project, and keep its Sessions
    Remove {
        /// Its name or id
        project: String,
    },
}
