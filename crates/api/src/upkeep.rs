//! The state of an Agent's set-up, and the copies of its data.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What one of the doctor's looks found.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Diagnosis {
    pub subject: String,
    pub health: Health,
    /// Unless it is well, with the way to mend it.
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    Well,
    /// Work goes on, with something lacking.
    Limited,
    Broken,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Backup {
    /// The folder, on the Agent's machine.
    pub path: String,
}
