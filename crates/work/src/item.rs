//! A WorkItem as it is stored.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::changes::Worktree;
use crate::pull::Pull;
use crate::schedule::{Occasion, Start};
use crate::session::Origin;
use crate::{Action, Budget, Contract, Coordinator, Fault, Limit, Proposal, Refusal, Time};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    pub id: String,
    /// Rises with every commit.
    pub revision: u64,
    /// Rises when the phase, the limits or the contract change. A user's change is based on this one, so that it does
    /// not go stale each time that a Run takes a step.
    pub control: u64,
    pub created_at: Time,
    pub updated_at: Time,
    pub title: String,
    /// Until then, the Coordinator may replace the title.
    pub title_is_final: bool,
    /// The goal as it was first written.
    pub requirement: String,
    /// The criteria as they were first written, other than the goal itself.
    pub first_criteria: Vec<String>,
    pub contract: Contract,
    pub phase: Phase,
    pub parked: Option<Parked>,
    /// Times parked since a model last answered.
    pub parks: u32,
    pub coordinator: Coordinator,
    pub budget: Budget,
    /// Stored as rows of their own.
    #[serde(skip)]
    pub actions: Vec<Action>,
    /// How many messages the conversation holds.
    pub messages: u64,
    /// Rises whenever the workspace changes, or a Run gets the chance to change it. Earlier checks are then stale.
    pub epoch: u64,
    /// The canonical workspace before the first Run.
    pub origin: Option<String>,
    /// The canonical workspace when it was last looked at.
    pub checkpoint: Option<String>,
    /// Why the workspace has no checkpoints.
    pub unrecorded: Option<String>,
    /// Of an isolated item, once it has begun.
    pub worktree: Option<Worktree>,
    /// The user's checks have yet to run on the untouched workspace.
    pub needs_baseline: bool,
    /// Files that a Run cited or changed, and that are no longer there.
    pub vanished: Vec<String>,
    /// Files that a writer cited and, as its checkpoints show, did not change.
    #[serde(default)]
    pub untouched: BTreeSet<String>,
    /// Before format 6, `vanished` covered cited files only, so a changed file cannot be told from a deleted one.
    #[serde(default)]
    pub tracks_deletions: bool,
    pub link: Option<Link>,
    /// The tour. Only such an item is given the scripted model.
    pub scripted: bool,
    /// The one time for which it was scheduled. It stays after the item has started by itself.
    pub start: Option<Start>,
    pub occasion: Option<Occasion>,
    /// When it finished or came to need a person, until the user has seen that.
    pub unread: Option<Time>,
    /// It has needed a person at some time, other than by their own doing.
    #[serde(default)]
    pub needed_person: bool,
    #[serde(default)]
    pub assumptions: Vec<Assumption>,
    /// Once its target has been on a forge.
    pub pull: Option<Pull>,
    pub session: Option<Origin>,
    /// Until the user has confirmed an item that a model created.
    pub proposal: Option<Proposal>,
    /// The program whose model created it, by the name that it gave itself.
    pub caller: Option<String>,
}

/// A choice that a model made where it could have asked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Assumption {
    /// The Coordinator's, if no Action is named.
    pub action: Option<u32>,
    pub text: String,
}

impl Item {
    pub fn action(&self, number: u32) -> Result<&Action, Refusal> {
        let count = self.actions.len();
        self.actions.iter().find(|action| action.number == number).ok_or(Refusal::NoSuchAction { number, count })
    }

    pub(crate) fn action_mut(&mut self, number: u32) -> Result<&mut Action, Refusal> {
        let count = self.actions.len();
        self.actions.iter_mut().find(|action| action.number == number).ok_or(Refusal::NoSuchAction { number, count })
    }

    pub fn unfinished(&self) -> impl Iterator<Item = &Action> {
        self.actions.iter().filter(|action| action.status.is_unfinished())
    }

    /// Whether the Action may take another attempt.
    pub(crate) fn has_attempts(&self, action: &Action) -> bool {
        action.attempts < self.budget.terms.limits.attempts
    }

    pub fn is_closed(&self) -> bool {
        matches!(self.phase, Phase::Done | Phase::Cancelled)
    }

    pub fn halt(&self) -> Option<&Halt> {
        match &self.phase {
            Phase::Halted(halt) => Some(halt),
            _ => None,
        }
    }

    /// Whether it began with nobody there: at its time, or after another item.
    pub fn began_by_itself(&self) -> bool {
        self.start.is_some()
            || self.occasion.as_ref().is_some_and(|occasion| !occasion.rehearsal)
            || self.link.as_ref().is_some_and(|link| link.kind == LinkKind::After)
    }

    /// The time that it waits for, paused or not.
    pub fn timed(&self) -> Option<Start> {
        self.start.filter(|_| self.phase == Phase::Timed)
    }

    /// The item that this one is held for.
    pub fn held_for(&self) -> Option<&str> {
        self.link.as_ref().filter(|_| self.phase == Phase::Held).map(|link| link.item.as_str())
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Draft,
    /// Until the item that it comes after is done.
    Held,
    /// Until its time to start.
    Timed,
    Open,
    Halted(Halt),
    Done,
    Cancelled,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Halt {
    Stopped,
    Budget(Limit),
    Fault(Fault),
}

/// A wait that ends by itself.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Parked {
    pub until: Time,
    pub reason: String,
}

/// An earlier item whose result this one is given.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Link {
    pub item: String,
    pub kind: LinkKind,
    /// `None` until that item has closed. A copy, since that item may be deleted.
    pub result: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum LinkKind {
    After,
    FollowUp,
}
