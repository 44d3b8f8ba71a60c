//! Keeps what is late or stale from changing an item.

use crate::{Action, Duty, Item, Refusal};

/// The state on which the Coordinator based a decision.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Seen {
    pub(crate) turn: u64,
    pub(crate) revision: u64,
    pub(crate) contract: u64,
}

impl Seen {
    pub fn of(item: &Item) -> Self {
        Self { turn: item.coordinator.turn, revision: item.revision, contract: item.contract.revision }
    }

    /// A turn knows of the refinement that it made itself.
    #[must_use]
    pub fn refined(self) -> Self {
        Self { contract: self.contract + 1, ..self }
    }
}

pub(crate) fn duty(item: &Item, duty: Duty) -> Result<(), Refusal> {
    if item.duties().contains(&duty) { Ok(()) } else { Err(Refusal::Late) }
}

/// The number of the Action, if `duty` is its present generation and that has, or has not, begun its Run.
pub(crate) fn execution(item: &Item, held: Duty, begun: bool) -> Result<u32, Refusal> {
    duty(item, held)?;
    match held {
        Duty::Execute { action, .. } if item.action(action)?.running().is_some() == begun => Ok(action),
        _ => Err(Refusal::Late),
    }
}

pub(crate) fn decision(item: &Item, seen: Seen, named: impl IntoIterator<Item = u32>) -> Result<(), Refusal> {
    duty(item, Duty::Coordinate { turn: seen.turn })?;
    let has_moved = |number| item.action(number).is_ok_and(|action| action.generation > seen.revision);
    let is_stale = item.contract.revision != seen.contract
        || item.coordinator.has_message_after(seen.revision)
        || named.into_iter().any(has_moved);
    if is_stale { Err(Refusal::Stale) } else { Ok(()) }
}

impl Item {
    /// A user's change that names no control revision is based on whatever is there.
    pub fn is_at_control(&self, control: Option<u64>) -> bool {
        control.is_none_or(|control| control == self.control)
    }
}

pub(crate) fn control(item: &Item, control: Option<u64>) -> Result<(), Refusal> {
    if item.is_at_control(control) { Ok(()) } else { Err(Refusal::Stale) }
}

/// The Action that a user's change names, if it is still as they saw it and can take the change.
pub(crate) fn target(item: &Item, number: u32, generation: Option<u64>) -> Result<&Action, Refusal> {
    let action = item.action(number)?;
    if generation.is_some_and(|generation| generation != action.generation) {
        return Err(Refusal::Stale);
    }
    if action.is_eligible() { Ok(action) } else { Err(Refusal::ActionEnded { number, status: action.status }) }
}
