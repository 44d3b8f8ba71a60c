//! What is still to be done for an item. It follows from stored state alone, so a crash cannot lose it.

use crate::{Action, ActionStatus, Item, Phase, Time, admission, changes};

/// One job for the supervisor. It is also the fence of whoever does it: once an item no longer has the duty, nothing
/// that is done in its name changes the item.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Duty {
    Baseline { turn: u64 },
    Coordinate { turn: u64 },
    Execute { action: u32, generation: u64 },
    Unpark { at: Time },
    Await { at: Time },
    Deliver { turn: u64 },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Start(Duty),
    Abort(Duty),
}

impl Item {
    /// What is under way keeps its duty through a budget stop, a fault or a wait, since it is paid for already.
    pub fn duties(&self) -> Vec<Duty> {
        let may_begin = self.phase == Phase::Open && self.parked.is_none();
        let mut duties = Vec::new();
        if self.coordinator.occupation.is_some() || may_begin && self.coordinator.is_due() {
            let turn = self.coordinator.turn;
            duties.push(if self.needs_baseline { Duty::Baseline { turn } } else { Duty::Coordinate { turn } });
        }
        duties
            .extend((may_begin && self.is_being_delivered()).then_some(Duty::Deliver { turn: self.coordinator.turn }));
        let is_due = |action: &&Action| match action.status {
            ActionStatus::Running => true,
            ActionStatus::Ready => may_begin && admission::is_next(self, action),
            _ => false,
        };
        let execute = |action: &Action| Duty::Execute { action: action.number, generation: action.generation };
        duties.extend(self.actions.iter().filter(is_due).map(execute));
        duties.extend(self.parked.as_ref().map(|parked| Duty::Unpark { at: parked.until }));
        duties.extend(self.timed().filter(|start| !start.paused).map(|start| Duty::Await { at: start.at }));
        duties
    }

    /// Whether an Agent has anything to do or to put right for it.
    pub fn is_busy(&self) -> bool {
        !self.duties().is_empty()
            || !self.budget.in_flight.is_empty()
            || self.actions.iter().any(|action| action.open_span().is_some())
            || !changes::spent(self).is_empty()
    }
}

pub(crate) fn effects(before: &[Duty], after: &[Duty]) -> Vec<Effect> {
    let ended = before.iter().filter(|duty| !after.contains(duty)).copied().map(Effect::Abort);
    ended.chain(after.iter().filter(|duty| !before.contains(duty)).copied().map(Effect::Start)).collect()
}
