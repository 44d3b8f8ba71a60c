//! The audit trail. State is never rebuilt from it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::evidence::Ground;
use crate::status::Status;
use crate::{Access, ActionStatus, Charge, Limits, RunStatus, Target, Time};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    Created,
    Status {
        status: Status,
    },
    Halted {
        reason: String,
    },
    Parked {
        until: Time,
        reason: String,
    },
    Scheduled {
        at: Time,
    },
    Extended {
        limits: Limits,
    },
    Target {
        target: Target,
    },
    Access {
        access: Access,
    },
    CheckSet {
        criterion: u32,
        command: String,
    },
    /// A worktree was made for an Action, or else for the item.
    Isolated {
        action: Option<u32>,
    },
    Integrated {
        action: u32,
        sources: Vec<u32>,
    },
    Dropped {
        action: u32,
    },
    Undone {
        action: Option<u32>,
        redo: bool,
    },
    Applied,
    Pushed {
        commit: String,
    },
    /// By the user, in Work Center.
    Approved {
        commit: String,
    },
    Reworded {
        revision: u64,
    },
    Decided {
        decision: String,
    },
    CoordinatorFailed {
        reason: String,
    },
    Action {
        action: u32,
        status: ActionStatus,
    },
    Run {
        action: u32,
        run: u32,
        status: RunStatus,
    },
    ClaimRefused {
        action: u32,
        run: u32,
    },
    Baseline {
        criterion: u32,
        passed: bool,
    },
    Evidence {
        criterion: u32,
        ground: Ground,
    },
    /// By the Coordinator, if no Action is named.
    Charged {
        action: Option<u32>,
        reserved: u64,
        charge: Charge,
    },
}
