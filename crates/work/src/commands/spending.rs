//! Reserving, settling and extending the budget.

use super::{Step, fault};
use crate::budget::Reservation;
use crate::text::grouped;
use crate::{
    Charge, Day, Duty, Event, Fault, FaultKind, Halt, Limit, LimitChanges, Phase, Refusal, Run, fence, status,
};

pub(crate) fn reserve(
    step: &mut Step,
    duty: Duty,
    tokens: u64,
    progressing: bool,
    day: Option<Day>,
) -> Result<(), Refusal> {
    let run = match duty {
        Duty::Coordinate { .. } => fence::duty(&step.item, duty).map(|()| None)?,
        _ => {
            let action = fence::execution(&step.item, duty, true)?;
            step.item.action(action)?.running().map(|run| (action, run.number, run.requests))
        }
    };
    if step.item.phase != Phase::Open {
        return step.interrupt(duty, "The item was halted.");
    }
    let terms = step.item.budget.terms;
    let run_limit = run.filter(|(.., requests)| *requests >= terms.limits.run_requests);
    match step.item.budget.exceeded_by(tokens).or(run_limit.map(|(action, ..)| Limit::RunRequests { action })) {
        Some(limit @ Limit::RunRequests { .. }) if terms.overnight && progressing => {
            return step.interrupt(duty, &format!("{} It goes on in a new Run.", status::describe(&step.item, limit)));
        }
        Some(limit) => {
            step.interrupt(duty, &status::describe(&step.item, limit))?;
            step.halt(Halt::Budget(limit));
            return Ok(());
        }
        None => {}
    }
    if let Some(day) = day.filter(|day| !day.has_room_for(tokens)) {
        return reach_daily_cap(step, duty, tokens, day);
    }
    let reservation = Reservation { id: step.item.revision, tokens, run: run.map(|(action, run, _)| (action, run)) };
    step.item.budget.reserve(reservation);
    if let Some(run) = run_of(step, &reservation) {
        run.requests += 1;
    }
    step.reservation = Some(reservation.id);
    Ok(())
}

fn reach_daily_cap(step: &mut Step, duty: Duty, tokens: u64, day: Day) -> Result<(), Refusal> {
    let (cap, needed) = (grouped(day.cap), grouped(tokens));
    if tokens <= day.cap {
        return fault::park(step, duty, day.ends, format!("The Agent's daily cap of {cap} tokens is reached."));
    }
    let message = format!(
        "One request may take {needed} tokens, which is more than the daily cap of {cap}. Raise `daily_tokens` under \
         [budget] in config.toml."
    );
    fault::meet(step, duty, Fault::new(FaultKind::Settings, message), None)
}

/// What was spent is recorded whatever has become of the item.
pub(crate) fn settle(step: &mut Step, id: u64, charge: Charge) -> Result<(), Refusal> {
    let reservation = step.item.budget.settle(id, charge)?;
    match (charge, run_of(step, &reservation)) {
        (Charge::Reported { usage, .. }, Some(run)) => run.usage.add(usage),
        (Charge::Unsent, Some(run)) => run.requests -= 1,
        _ => {}
    }
    if matches!(charge, Charge::Reported { .. } | Charge::Unreported) {
        step.item.parks = 0;
    }
    let action = reservation.run.map(|(action, _)| action);
    step.events.push(Event::Charged { action, reserved: reservation.tokens, charge });
    Ok(())
}

fn run_of<'a>(step: &'a mut Step, reservation: &Reservation) -> Option<&'a mut Run> {
    let (action, number) = reservation.run?;
    step.item.action_mut(action).ok()?.runs.iter_mut().find(|run| run.number == number)
}

pub(crate) fn extend(step: &mut Step, additions: &LimitChanges) -> Result<(), Refusal> {
    if *additions == LimitChanges::default() {
        return Err(Refusal::NothingToExtend);
    }
    let limits = step.item.budget.terms.limits.plus(additions)?;
    step.item.budget.terms.limits = limits;
    step.events.push(Event::Extended { limits });
    Ok(())
}
