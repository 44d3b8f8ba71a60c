//! What happens when the provider, the machine or the Agent itself fails.

use std::collections::BTreeSet;
use std::time::Duration;

use super::{Step, spending};
use crate::{
    ActionStatus, Charge, Duty, Event, Fault, FaultKind, Halt, Parked, Phase, Refusal, RunStatus, Speaker, Time, Topic,
    fence,
};

/// A provider that has not answered after this many waits in a row needs a person.
const MAX_PARKS: u32 = 6;
const FIRST_WAIT: Duration = Duration::from_secs(30);
const LONGEST_OWN_WAIT: Duration = Duration::from_mins(10);
/// A longer wait than this, asked for by a provider, is taken for a mistake.
const LONGEST_WAIT: Duration = Duration::from_hours(7 * 24);

pub(crate) fn meet(step: &mut Step, duty: Duty, fault: Fault, retry_after: Option<Duration>) -> Result<(), Refusal> {
    fence::duty(&step.item, duty)?;
    // An endpoint that has never answered is likely mistyped or not running, and the user is likely still there.
    // Neither holds for an item that began by itself, perhaps on a machine whose network is still waking up.
    let (answered, parks) = (step.item.budget.answered || step.item.began_by_itself(), step.item.parks);
    let passes_by_itself = match fault.kind {
        // A schedule's item that waited for good would have every later occurrence skipped, without a word.
        FaultKind::Network if step.item.occasion.is_some() && !step.item.budget.answered => {
            answered && parks < MAX_PARKS
        }
        FaultKind::Network => answered,
        FaultKind::Outage => (answered || retry_after.is_some()) && parks < MAX_PARKS,
        FaultKind::RateLimit => parks < MAX_PARKS,
        _ => false,
    };
    if passes_by_itself {
        let own_wait = FIRST_WAIT.saturating_mul(2_u32.saturating_pow(parks)).min(LONGEST_OWN_WAIT);
        let wait = retry_after.map_or(own_wait, |asked| asked.clamp(own_wait, LONGEST_WAIT));
        return park(step, duty, step.now + wait, fault.message);
    }
    if fault.kind == FaultKind::Storage {
        step.interrupt_all(&fault.message)?;
    } else {
        step.interrupt(duty, &fault.message)?;
    }
    if fault.kind == FaultKind::Forge {
        // So that the Coordinator knows of it, should the user have it mend the cause.
        step.say(Speaker::Agent, None, &fault.message, Topic::Plain);
    }
    if step.item.phase == Phase::Open {
        step.halt(Halt::Fault(fault));
    }
    Ok(())
}

pub(super) fn park(step: &mut Step, duty: Duty, until: Time, reason: String) -> Result<(), Refusal> {
    let is_open = step.item.phase == Phase::Open;
    if let Duty::Execute { action, .. } = duty
        && let Some(run) = step.item.action_mut(action)?.running_mut()
    {
        run.parked = is_open;
    }
    step.interrupt(duty, &reason)?;
    if is_open && step.item.parked.as_ref().is_none_or(|parked| parked.until < until) {
        step.item.parks = step.item.parks.saturating_add(u32::from(step.item.parked.is_none()));
        step.events.push(Event::Parked { until, reason: reason.clone() });
        step.item.parked = Some(Parked { until, reason });
    }
    Ok(())
}

pub(crate) fn unpark(step: &mut Step, duty: Duty) -> Result<(), Refusal> {
    fence::duty(&step.item, duty)?;
    if !matches!(duty, Duty::Unpark { .. }) {
        return Err(Refusal::Late);
    }
    step.item.parked = None;
    Ok(())
}

pub(crate) fn recover(step: &mut Step, fruitless: &[u32], cause: &str) -> Result<(), Refusal> {
    for reservation in step.item.budget.in_flight.clone() {
        spending::settle(step, reservation.id, Charge::Lost)?;
    }
    for number in fruitless.iter().copied().collect::<BTreeSet<_>>() {
        // A Run that takes the Agent down before it gets anywhere must not do so for ever.
        if step.item.action(number).is_ok_and(|action| action.running().is_some()) && step.take_attempt(number).is_err()
        {
            let why = "The Agent ended before this Run got anywhere, and the Action has no attempts left.";
            step.end_run(number, RunStatus::Interrupted, why)?;
            step.end_action(number, ActionStatus::Failed)?;
        }
    }
    step.interrupt_all(cause)
}
