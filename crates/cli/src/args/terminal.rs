//! The commands about the Workbench's folder and its terminals.

use api::workbench::Place;
use clap::{Args, Subcommand};

#[derive(Debug, Args)]
pub struct Where {
    /// The item's id, or the start of it
    pub id: String,
    /// This Action's worktree, and not the item's folder
    #[arg(long, value_name = "N")]
    pub action: Option<u32>,
}

impl From<Where> for Place {
    fn from(Where { id, action }: Where) -> Self {
        Self::Item { item: id, action }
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
