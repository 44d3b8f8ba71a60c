//! An item that waits for its one time to start.

use super::{Step, lifecycle};
use crate::schedule::Start;
use crate::{Duty, Event, Phase, Refusal, fence};

/// For a draft too.
pub(crate) fn reschedule(step: &mut Step, start: Start) -> Result<(), Refusal> {
    if !matches!(step.item.phase, Phase::Draft | Phase::Timed) {
        return lifecycle::not_now(step, "given a time");
    } else if step.item.link.as_ref().is_some_and(|link| link.result.is_none()) {
        return Err(Refusal::TwoStarts);
    }
    (step.item.phase, step.item.start) = (Phase::Timed, Some(start));
    step.events.push(Event::Scheduled { at: start.at });
    Ok(())
}

pub(super) fn pause(step: &mut Step, paused: bool) -> Result<(), Refusal> {
    match &mut step.item.start {
        Some(start) if !paused && start.is_overdue(step.now) => Err(Refusal::Overdue),
        Some(start) if start.paused || paused => {
            start.paused = paused;
            Ok(())
        }
        _ => lifecycle::not_now(step, "resumed"),
    }
}

pub(crate) fn arrive(step: &mut Step, duty: Duty) -> Result<(), Refusal> {
    fence::duty(&step.item, duty)?;
    if !matches!(duty, Duty::Await { .. }) {
        return Err(Refusal::Late);
    }
    step.item.phase = Phase::Open;
    Ok(())
}
