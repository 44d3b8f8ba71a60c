//! The Workbench: Files, Git and Terminal in the folder of some work.

pub mod files;
pub mod git;
pub mod review;
pub mod terminal;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Where the Workbench works. The Agent finds the folder, so no request can name one.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
#[ts(optional_fields)]
pub enum Place {
    /// The item's folder, which for an isolated item is its worktree until that is applied, or one Action's worktree.
    Item { item: String, action: Option<u32> },
    /// The Session's own folder or, with `worktree`, its worktree.
    Session { session: String, worktree: Option<bool> },
}

/// What a place is.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Workbench {
    /// An absolute path on the Agent's machine.
    pub folder: String,
    /// The name of the user's folder, of which this may be a worktree.
    pub label: String,
    pub is_worktree: bool,
    pub git: GitPresence,
    /// The Actions whose worktrees can be opened.
    pub worktrees: Vec<u32>,
}

/// Git is offered only at a repository's root, so that nothing outside the folder is staged or committed unseen.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum GitPresence {
    Root,
    /// The folder lies inside the repository at `root`.
    Subfolder {
        root: String,
    },
    NoRepository,
}
