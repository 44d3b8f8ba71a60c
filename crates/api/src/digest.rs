//! How things stand, and what happened while the user was away.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use work::evidence::{Basis, Flag};
use work::{Assumption, Time};

use crate::{BudgetView, ItemSummary, OccurrenceView, ScheduleSummary};

/// What the tray shows.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    /// How many items are running or ready to, and Sessions in which a VP is at work.
    pub working: u64,
    /// The newest ten of the items that need a person.
    pub waiting: Vec<ItemSummary>,
    pub waiting_count: u64,
    /// Those that paused themselves.
    pub stalled: Vec<ScheduleSummary>,
    pub next: Option<Upcoming>,
    /// How many items are unread.
    pub unread: u64,
    /// Something that `pauseAll` paused is still paused.
    pub all_paused: bool,
    /// Whether the user wants alerts as notifications on the desktop.
    pub notifications: bool,
    /// Why the alert command failed, until it next succeeds.
    pub hook_problem: Option<String>,
}

/// The next thing to start by itself: an item or a schedule.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Upcoming {
    pub at: Time,
    pub title: String,
    pub item: Option<String>,
    pub schedule: Option<String>,
}

/// Each list is newest first, and holds at most 100.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Digest {
    /// Null if the user has never caught up, and asked for no time.
    pub since: Option<Time>,
    /// Give this to `catchUp`, so that what has happened meanwhile stays new.
    pub until: Time,
    pub finished: Vec<Finished>,
    pub finished_count: u64,
    /// All that needs a person now, since whenever.
    pub blocked: Vec<ItemSummary>,
    pub blocked_count: u64,
    /// The schedules that paused themselves.
    pub stalled: Vec<ScheduleSummary>,
    /// Those of a paused schedule are left out, and are in its history.
    pub skipped: Vec<Skipped>,
    pub skipped_count: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Finished {
    pub item: ItemSummary,
    pub at: Time,
    /// The Coordinator's closing words.
    pub account: String,
    /// The basis of each verified criterion.
    pub proof: Vec<Basis>,
    /// Each flag that stands beside a criterion, once.
    pub flags: Vec<Flag>,
    pub assumptions: Vec<Assumption>,
    /// Null where its checkpoints are gone, or there were none.
    pub change: Option<ChangeSize>,
    pub usage: BudgetView,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, TS)]
pub struct ChangeSize {
    pub files: u64,
    pub added: u64,
    pub removed: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Skipped {
    pub schedule: String,
    pub title: String,
    pub occurrence: OccurrenceView,
}

/// What `pauseAll` or `resumeAll` changed.
#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
pub struct Swept {
    pub items: Vec<ItemSummary>,
    pub schedules: Vec<ScheduleSummary>,
    /// Whose replies were stopped. Each goes on only when it is asked to.
    pub sessions: Vec<String>,
    /// What could not be resumed, such as an item whose time has passed.
    pub left: Vec<ItemSummary>,
}
