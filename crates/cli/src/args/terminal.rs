//! The commands about the Workbench's folder and its terminals.

use api::workbench::Place;
use clap::{Args, Subcommand};

#[derive(Debug, Args)]
pub struct Where {
    /// The item's id, or the start of it
    pub id: String,
    /// This Action's worktree, and not the item's folder
    #[arg(long, value_name = "N", global = true)]
    pub action: Option<u32>,
    /// The id is a Session's
    #[arg(long, conflicts_with = "action", global = true)]
    pub session: bool,
    /// That Session's worktree, and not its folder
    #[arg(long, requires = "session", global = true)]
    pub worktree: bool,
}

impl Where {
    /// As it is typed.
    pub fn arguments(&self) -> String {
        let flags = [(self.session, " --session"), (self.worktree, " --worktree")];
        let flags: String = flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag).collect();
        format!("{}{}{flags}", self.id, crate::render::ways::only(self.action))
    }
}

impl From<Where> for Place {
    fn from(Where { id, action, session, worktree }: Where) -> Self {
        if session { Self::Session { session: id, worktree: Some(worktree) } } else { Self::Item { item: id, action } }
    }
}

#[derive(Debug, Subcommand)]
pub enum Terminal {
    /// List the open terminals of all items
    List,
    /// Start your shell in an item's folder, as a tab of its Workbench
    Open(Where),
    /// Type a line into a terminal, and press Enter
    Send {
        /// The terminal's id
        terminal: String,
        #[arg(allow_hyphen_values = true)]
        text: String,
        /// Do not press Enter
        #[arg(long)]
        no_enter: bool,
    },
    /// Print a terminal's latest output as plain text
    Read {
        /// The terminal's id
        terminal: String,
    },
    /// End a terminal's shell and its jobs
    Close {
        /// The terminal's id
        terminal: String,
    },
}
