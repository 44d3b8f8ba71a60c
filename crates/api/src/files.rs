//! What clients are told of folders, and of what an item did to them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use work::status::Status;
use work::{Assumption, Time};

use crate::{BudgetView, CriterionView, Delivery, ItemView};

#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
pub struct Diff {
    /// At most 5,000.
    pub files: Vec<FileChange>,
    /// How many files changed, and by how many lines.
    pub count: u64,
    pub added: u64,
    pub removed: u64,
    /// In Git's format.
    pub patch: String,
    /// The patch was cut short. Ask for one path at a time.
    pub truncated: bool,
    /// Edits that others made between the Actions are shown too, since they overlap with the Actions' own.
    pub mixed: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct FileChange {
    pub path: String,
    pub kind: ChangeKind,
    pub added: u64,
    pub removed: u64,
    /// Its lines were not counted: it is binary or very large.
    pub binary: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Added,
    Changed,
    Deleted,
}

/// What an undo, a redo or an apply wrote.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Written {
    pub item: ItemView,
    pub paths: Vec<String>,
    /// Ignored or too large for checkpoints, and left as they are.
    pub left: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Receipt {
    pub id: String,
    pub title: String,
    pub goal: String,
    /// The goal as it was first written.
    pub requirement: String,
    /// What models chose where they could have asked.
    #[serde(default)]
    pub assumptions: Vec<Assumption>,
    /// Criteria that the item began with, and that no longer stand.
    pub withdrawn: Vec<String>,
    pub undone: bool,
    pub unapplied: bool,
    pub status: Status,
    pub updated_at: Time,
    pub delivery: Delivery,
    pub criteria: Vec<CriterionView>,
    pub response: Option<String>,
    pub files: Vec<FileChange>,
    /// Why `files` is not the whole of it.
    pub files_note: Option<String>,
    pub usage: BudgetView,
    pub models: Vec<String>,
    /// The tree hash of the workspace when it was last looked at.
    pub checkpoint: Option<String>,
    /// All of the above, to paste into a review.
    pub markdown: String,
}

/// What can be told of a folder with no model and no command.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Folder {
    /// Canonical.
    pub path: String,
    pub suggestions: Vec<Suggestion>,
    /// Those that its `.mcp.json` declares.
    pub mcp_servers: Vec<McpServer>,
    pub warnings: Vec<String>,
}

/// The folders inside one, for choosing a workspace on another machine.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Folders {
    /// Canonical.
    pub path: String,
    pub parent: Option<String>,
    /// By name.
    pub folders: Vec<Subfolder>,
    /// There are more than these 2,000.
    pub truncated: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Subfolder {
    pub name: String,
    pub path: String,
    pub is_repository: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Suggestion {
    pub command: String,
    /// The file that it was read from.
    pub source: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct McpServer {
    pub name: String,
    /// What consent is given to: this definition, in this folder.
    pub digest: String,
    /// All that it would run or reach.
    pub summary: String,
    /// The Agent's variables that it would be given.
    pub variables: Vec<String>,
    pub allowed: bool,
}
