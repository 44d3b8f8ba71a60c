//! The user's own checks.

use super::{Step, lifecycle};
use crate::{Criterion, Event, FaultKind, Halt, Letter, Refusal, Wake, contract, text};

pub(crate) fn set_check(step: &mut Step, criterion: Option<u32>, command: &str) -> Result<(), Refusal> {
    let command = text::required("check", command, text::SHORT)?;
    let new = Criterion::of_check(command.clone());
    let contract = &mut step.item.contract;
    let number = if let Some(number) = criterion {
        let old = contract.criterion_mut(number)?;
        let has_own_words = old.given().is_none_or(|check| Criterion::of_check(check.into()).text != old.text);
        if old.check != new.check {
            *old = Criterion { text: if has_own_words { old.text.clone() } else { new.text.clone() }, ..new };
        }
        number
    } else {
        contract::check_count(contract.criteria.len() + 1)?;
        contract.criteria.push(new);
        contract.criteria.len() as u32
    };
    let words = format!("A check was set. Criterion {number} is now decided by running `{command}`.");
    for action in step.item.actions.iter_mut().filter(|action| action.is_eligible() && !action.runs.is_empty()) {
        action.inbox.push(Letter::from_agent(&words));
    }
    announce(step, number, command);
    if step.item.is_closed() {
        return Ok(());
    }
    if step.item.actions.is_empty() {
        step.end_turn();
        step.item.needs_baseline = true;
    }
    if step.item.unfinished().next().is_none() {
        step.item.coordinator.awaits_target = false;
        step.item.coordinator.question = None;
        step.wake(Wake::ContractChanged);
    }
    if matches!(step.item.halt(), Some(Halt::Fault(fault)) if fault.kind == FaultKind::Check) {
        lifecycle::go_on(step);
    }
    Ok(())
}

/// Its evidence stays, since the Agent ran that very command.
pub(crate) fn adopt(step: &mut Step, number: u32, seen: Option<&str>) -> Result<(), Refusal> {
    let criterion = step.item.contract.criterion_mut(number)?;
    let proposed = criterion.command(None).filter(|_| criterion.check.is_none());
    let command = proposed.ok_or(Refusal::NothingProposed { number })?.to_owned();
    if seen.is_some_and(|seen| seen != command) {
        return Err(Refusal::Stale);
    }
    (criterion.check, criterion.proposed, criterion.from_goal) = (Some(command.clone()), None, false);
    announce(step, number, command);
    Ok(())
}

fn announce(step: &mut Step, criterion: u32, command: String) {
    step.item.contract.revision += 1;
    step.item.contract.replaced = None;
    step.events.push(Event::CheckSet { criterion, command });
}
