//! Comments on an item's diff.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ReviewComment {
    pub path: String,
    /// From 1.
    pub line: u32,
    /// The last line of a range.
    pub end_line: Option<u32>,
    /// The lines are those of the file before the change.
    pub before: Option<bool>,
    /// It is about the diff of this Action, and not that of the item.
    pub action: Option<u32>,
    /// The lines as the user saw them. Left out, they are taken from the diff.
    pub code: Option<String>,
    pub text: String,
}
