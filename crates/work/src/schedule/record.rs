//! A schedule and its history, as they are stored.

use chrono::NaiveDateTime;
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Plan;
use crate::evidence::Check;
use crate::{Template, Time};

/// The one time at which an item starts by itself.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
pub struct Start {
    pub at: Time,
    /// The zone in which it was chosen.
    #[ts(type = "string")]
    pub zone: Tz,
    pub paused: bool,
}

impl Start {
    /// Whether its time passed while it was paused. It then cannot be resumed, lest the item start by surprise.
    pub fn is_overdue(&self, now: Time) -> bool {
        self.paused && self.at <= now
    }
}

/// The occurrence that an item was created for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Occasion {
    pub schedule: String,
    pub due: Time,
    /// The user asked for it with Run now.
    pub rehearsal: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Schedule {
    pub id: String,
    /// Rises with every commit.
    pub revision: u64,
    /// Rises when the state, the plan or the work changes. A user's change is based on this one.
    pub control: u64,
    pub created_at: Time,
    pub updated_at: Time,
    pub plan: Plan,
    pub template: Template,
    /// An occurrence is skipped unless this command exits 0.
    pub only_if: Option<String>,
    pub state: ScheduleState,
    /// Every time up to this one has been run or skipped.
    pub settled: Time,
    /// The items that its occurrences have created. Rehearsals are not among them.
    pub created: u32,
    /// How long its history is.
    pub occurrences: u64,
    pub latest: Option<String>,
    /// Its last few items since the user last resumed it, the newest last.
    pub recent: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ScheduleState {
    Active,
    Paused,
    /// It paused itself, since its items keep needing a person.
    NeedsAttention,
    Finished,
    Cancelled,
}

impl ScheduleState {
    pub fn is_closed(self) -> bool {
        matches!(self, Self::Finished | Self::Cancelled)
    }
}

/// One line of a schedule's history.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Occurrence {
    /// From 1, within the schedule.
    pub number: u64,
    pub due: Time,
    /// When it was run or skipped.
    pub at: Time,
    pub rehearsal: bool,
    pub result: OccurrenceResult,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum OccurrenceResult {
    Started { item: String },
    Skipped { skip: Skip },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Skip {
    /// No Agent was awake for it.
    Missed,
    /// This earlier item was unfinished, or its pull request was open.
    Overlap {
        item: String,
    },
    /// The clocks jumped over this local time.
    Gap {
        local: NaiveDateTime,
    },
    Paused,
    /// The `onlyIf` command did not exit 0.
    Condition {
        check: Box<Check>,
    },
}

impl std::fmt::Display for Skip {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Missed => write!(out, "The machine was off or asleep, or Work Center was not running."),
            Self::Overlap { item } => {
                write!(out, "The item before, {item}, was not finished, or its pull request was open.")
            }
            Self::Gap { local } => {
                write!(out, "There was no {} that day: the clocks jumped over it.", local.format("%H:%M"))
            }
            Self::Paused => write!(out, "The schedule was paused."),
            Self::Condition { check } => write!(out, "The condition `{}` {}.", check.command, check.ending),
        }
    }
}
