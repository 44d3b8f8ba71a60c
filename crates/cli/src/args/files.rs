//! The options of the commands about an item's files, and about folders.

use std::path::PathBuf;

use clap::{Args, Subcommand};

#[derive(Debug, Args)]
pub struct Diff {
    /// The item's id, or the start of it
    pub id: String,
    /// Only this file or folder, from the top of the workspace
    pub path: Option<PathBuf>,
    /// Only what this Action changed
    #[arg(long, value_name = "N")]
    pub action: Option<u32>,
    /// List the files, with their added and removed lines
    #[arg(long)]
    pub stat: bool,
}

#[derive(Debug, Args)]
pub struct Reversal {
    /// The item's id, or the start of it
    pub id: String,
    /// Only what this Action changed
    #[arg(long, value_name = "N")]
    pub action: Option<u32>,
    /// Make the change once, however often the command is repeated with this KEY
    #[arg(long, value_name = "KEY")]
    pub request_id: Option<String>,
}

#[derive(Debug, Args)]
pub struct Report {
    /// The item's id, or the start of it
    pub id: String,
    /// Write it to a new file: as Markdown, or as JSON with --json
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Overwrite FILE if it exists
    #[arg(long, requires = "output")]
    pub force: bool,
}

#[derive(Debug, Args)]
pub struct Folder {
    /// The folder [default: the present one]
    #[arg(long, value_name = "PATH")]
    pub dir: Option<PathBuf>,
}

#[derive(Debug, Subcommand)]
pub enum Mcp {
    /// List the servers in the folder's .mcp.json, with all that each would run or reach
    List(Folder),
    /// Let Runs in this folder start or reach a server, as it is now defined
    Allow {
        /// The server's name
        name: String,
        #[command(flatten)]
        folder: Folder,
    },
    /// Take that consent back
    Deny {
        /// The server's name
        name: String,
        #[command(flatten)]
        folder: Folder,
    },
}
