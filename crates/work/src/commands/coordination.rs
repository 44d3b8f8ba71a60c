//! The course of a Coordinator's turn, and the looks that the Agent takes around it.

use super::{Step, decision};
use crate::evidence::{Check, Finding};
use crate::{Decision, Duty, Event, Halt, Limit, Occupation, Phase, Refusal, Seen, fence, text};

pub(crate) fn occupy(step: &mut Step, duty: Duty, occupation: Occupation) -> Result<(), Refusal> {
    fence::duty(&step.item, duty)?;
    if !matches!(duty, Duty::Baseline { .. } | Duty::Coordinate { .. }) {
        return Err(Refusal::Late);
    }
    step.item.coordinator.occupation = Some(occupation);
    Ok(())
}

pub(crate) fn baseline(step: &mut Step, duty: Duty, checks: Vec<Check>) -> Result<(), Refusal> {
    fence::duty(&step.item, duty)?;
    if !matches!(duty, Duty::Baseline { .. }) {
        return Err(Refusal::Late);
    }
    for (number, criterion) in (1..).zip(&mut step.item.contract.criteria) {
        criterion.baseline = checks.iter().find(|check| criterion.given() == Some(&check.command)).cloned();
        let passed = criterion.baseline.as_ref().map(Check::passed);
        step.events.extend(passed.map(|passed| Event::Baseline { criterion: number, passed }));
    }
    step.item.needs_baseline = false;
    step.end_turn();
    Ok(())
}

pub(crate) fn decide(step: &mut Step, seen: Seen, decided: Decision) -> Result<(), Refusal> {
    fence::decision(&step.item, seen, decision::named(&step.item, &decided))?;
    let asker = step.item.coordinator.asker();
    if !matches!(decided, Decision::RefineContract { .. }) {
        let coordinator = &mut step.item.coordinator;
        (coordinator.question, coordinator.last_failure) = (None, None);
        coordinator.due.retain(|(revision, _)| *revision > seen.revision);
        step.end_turn();
    }
    decision::carry_out(step, decided, asker)
}

pub(crate) fn fail(step: &mut Step, duty: Duty, reason: &str) -> Result<(), Refusal> {
    fence::duty(&step.item, duty)?;
    if !matches!(duty, Duty::Coordinate { .. }) {
        return Err(Refusal::Late);
    }
    let reason = text::clip(reason, 3_000).into_owned();
    step.item.coordinator.last_failure = Some(reason.clone());
    step.events.push(Event::CoordinatorFailed { reason });
    step.end_turn();
    let budget = &mut step.item.budget;
    budget.failures += 1;
    if budget.failures >= budget.terms.limits.failures && step.item.phase == Phase::Open {
        step.halt(Halt::Budget(Limit::Failures));
    }
    Ok(())
}

/// `of` is the contract revision and the epoch at which the Agent began to look.
pub(crate) fn inspect(
    step: &mut Step,
    of: (u64, u64),
    findings: Vec<Finding>,
    vanished: Vec<String>,
) -> Result<(), Refusal> {
    if of != (step.item.contract.revision, step.item.epoch) {
        return Err(Refusal::Stale);
    }
    for Finding { criterion, ground } in &findings {
        // A Run that only reads leaves the epoch alone, and may have given newer evidence since.
        if !step.item.contract.criterion(*criterion)?.is_revisited_by(ground) {
            return Err(Refusal::Stale);
        }
    }
    step.item.vanished = vanished;
    step.record(findings, None)
}
