//! Creating, starting, stopping and ending an item.

use std::collections::BTreeSet;

use super::{Step, callers, delivery, timing};
use crate::pull::Pull;
use crate::{
    Access, ActionStatus, Budget, Confirmation, Contract, Coordinator, Event, Fault, FaultKind, Halt, Item, NewItem,
    Phase, Refusal, RunStatus, Target, Time, Wake, contract, status, text,
};

pub(crate) fn create(new: NewItem, now: Time) -> Result<Step, Refusal> {
    let NewItem { id, template: new, link, draft, start, occasion, pull, scripted, session, proposal, caller } = new;
    if let Some(proposal) = &proposal {
        contract::criteria(&new.goal, &proposal.criteria, None)?;
    }
    let draft = draft || proposal.is_some();
    let pull = pull.or(new.route.clone().map(Pull::new));
    if new.target.is_on_a_forge() && pull.is_none() {
        return Err(Refusal::NoPull);
    }
    let goal = text::required("goal", &new.goal, text::LONG)?;
    let title_is_final = text::optional("title", new.title.as_deref().unwrap_or_default(), text::SHORT)?.is_some();
    let title = new.shown_title();
    let short = |what, text: Option<String>| text::optional(what, &text.unwrap_or_default(), text::SHORT);
    let custom_delivery = short("delivery text", new.custom_delivery)?;
    let mut contract = Contract {
        revision: 1,
        criteria: contract::criteria(&goal, &new.criteria, custom_delivery.as_deref())?,
        goal: goal.clone(),
        workspace: new.workspace,
        target: new.target,
        custom_delivery,
        access: new.access,
        isolation: new.isolation.or(new.target.is_on_a_forge().then(Default::default)),
        setup: short("set-up command", new.setup)?,
        attachments: Vec::new(),
        memory: new.memory,
        separate_review: new.separate_review,
        unattended: new.unattended,
        replaced: None,
    };
    contract.attach(&new.attachments)?;
    let mut item = Item {
        id,
        revision: 0,
        control: 1,
        created_at: now,
        updated_at: now,
        title_is_final,
        title,
        requirement: goal,
        first_criteria: Vec::new(),
        needs_baseline: false,
        contract,
        phase: Phase::Draft,
        parked: None,
        parks: 0,
        coordinator: Coordinator::default(),
        budget: Budget::new(new.terms)?,
        actions: Vec::new(),
        messages: 0,
        epoch: 0,
        origin: None,
        checkpoint: None,
        unrecorded: None,
        worktree: None,
        vanished: Vec::new(),
        untouched: BTreeSet::new(),
        tracks_deletions: true,
        link,
        scripted,
        start: None,
        occasion,
        unread: None,
        needed_person: false,
        assumptions: Vec::new(),
        pull,
        session,
        proposal,
        caller: None,
    };
    if let Some(name) = caller {
        callers::stamp(&mut item, &name);
    }
    fix_first_criteria(&mut item);
    let mut step = Step::after(item, now);
    step.events.push(Event::Created);
    step.wake(Wake::Started);
    match start {
        Some(_) if draft => return Err(Refusal::TwoStarts),
        Some(start) => timing::reschedule(&mut step, start)?,
        None if draft => {}
        None => open(&mut step),
    }
    Ok(step)
}

fn fix_first_criteria(item: &mut Item) {
    let criteria = &item.contract.criteria;
    item.first_criteria = criteria.iter().filter(|it| !it.from_goal).map(|it| it.text.clone()).collect();
    item.needs_baseline = criteria.iter().any(|criterion| criterion.given().is_some());
}

pub(crate) fn confirm(step: &mut Step, confirmation: Confirmation) -> Result<(), Refusal> {
    let (Confirmation { criteria, access, target, isolation, route, draft }, item) = (confirmation, &mut step.item);
    item.proposal.take().ok_or(Refusal::Confirmed)?;
    item.contract.criteria = contract::criteria(&item.contract.goal, &criteria, None)?;
    (item.contract.access, item.contract.isolation, item.pull) = (access, isolation, route.map(Pull::new));
    fix_first_criteria(item);
    step.events.push(Event::Access { access });
    deliver(step, target)?;
    if !draft {
        open(step);
    }
    Ok(())
}

fn open(step: &mut Step) {
    let is_held = step.item.link.as_ref().is_some_and(|link| link.result.is_none());
    step.item.phase = if is_held { Phase::Held } else { Phase::Open };
}

pub(super) fn not_now(step: &Step, verb: &'static str) -> Result<(), Refusal> {
    Err(Refusal::NotNow { verb, status: status::status(&step.item) })
}

pub(crate) fn start(step: &mut Step) -> Result<(), Refusal> {
    if !matches!(step.item.phase, Phase::Draft | Phase::Timed) {
        return not_now(step, "started");
    }
    step.item.start = None;
    open(step);
    Ok(())
}

pub(crate) fn stop(step: &mut Step) -> Result<(), Refusal> {
    match step.item.phase {
        Phase::Draft => return not_now(step, "stopped"),
        Phase::Timed => return timing::pause(step, true),
        // The reason stays, since only extending and resuming clear a budget stop.
        Phase::Halted(Halt::Budget(_) | Halt::Stopped) => {}
        _ => step.halt(Halt::Stopped),
    }
    step.interrupt_all("Stopped by the user.")
}

pub(crate) fn resume(step: &mut Step) -> Result<(), Refusal> {
    match step.item.phase {
        Phase::Halted(Halt::Budget(limit)) => {
            if let Some(limit) = status::exhausted(&step.item, limit) {
                return Err(Refusal::Exhausted { reason: status::describe(&step.item, limit) });
            }
        }
        Phase::Halted(_) => {}
        Phase::Timed => return timing::pause(step, false),
        Phase::Open if step.item.parked.is_some() => step.unpark(),
        _ => return not_now(step, "resumed"),
    }
    open(step);
    Ok(())
}

/// Whoever writes to a stopped item wants an answer. Only [`resume`] clears a budget stop.
pub(crate) fn go_on(step: &mut Step) {
    if matches!(step.item.phase, Phase::Halted(Halt::Stopped | Halt::Fault(_))) {
        open(step);
    }
}

pub(crate) fn cancel(step: &mut Step) -> Result<(), Refusal> {
    for number in step.item.unfinished().map(|action| action.number).collect::<Vec<_>>() {
        step.end_run(number, RunStatus::Cancelled, "The item was cancelled.")?;
        step.move_action(number, ActionStatus::Cancelled)?;
    }
    close(step, Phase::Cancelled);
    Ok(())
}

pub(super) fn close(step: &mut Step, phase: Phase) {
    step.end_turn();
    step.unpark();
    let coordinator = &mut step.item.coordinator;
    (coordinator.due, coordinator.question, coordinator.awaits_target) = (Vec::new(), None, false);
    step.item.phase = phase;
}

pub(crate) fn deliver(step: &mut Step, target: Target) -> Result<(), Refusal> {
    if !target.is_on_a_forge() {
        delivery::give_up(step);
    } else if step.item.pull.is_none() {
        return Err(Refusal::NoPull);
    }
    step.item.contract.target = target;
    step.item.contract.revision += 1;
    step.events.push(Event::Target { target });
    if target != Target::Ask && std::mem::take(&mut step.item.coordinator.awaits_target) {
        step.wake(Wake::ContractChanged);
    }
    Ok(())
}

/// Runs under way go on in new ones, since a Run's access is frozen.
pub(crate) fn set_access(step: &mut Step, access: Access) -> Result<(), Refusal> {
    if std::mem::replace(&mut step.item.contract.access, access) == access {
        return Ok(());
    }
    step.item.contract.revision += 1;
    step.events.push(Event::Access { access });
    step.interrupt_all("The item's access was changed.")
}

pub(crate) fn release(step: &mut Step, done: bool, result: String) -> Result<(), Refusal> {
    let link = step.item.link.as_mut().filter(|_| step.item.phase == Phase::Held).ok_or(Refusal::Late)?;
    link.result = Some(result);
    if done {
        open(step);
    } else {
        let message = format!(
            "This item comes after {}, which was cancelled or deleted. Resume it to go on without that, or cancel it.",
            link.item
        );
        step.halt(Halt::Fault(Fault::new(FaultKind::Chain, message)));
    }
    Ok(())
}
