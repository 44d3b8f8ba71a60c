//! The one way in which an item changes.

use crate::commands::{
    Step, callers, conversation, coordination, delivery, facts, fault, integration, lifecycle, proof, run, spending,
    timing,
};
use crate::{
    Alert, AlertKind, Change, Command, Effect, Event, Item, Message, NewItem, Phase, Refusal, Time, fence, pull, status,
};

#[derive(Debug, Clone, PartialEq)]
pub struct Transition {
    pub item: Item,
    pub events: Vec<Event>,
    pub messages: Vec<Message>,
    pub effects: Vec<Effect>,
    /// The id under which [`Command::Reserve`] was granted.
    pub reservation: Option<u64>,
    pub alert: Option<Alert>,
}

pub fn create(new: NewItem, now: Time) -> Result<Transition, Refusal> {
    lifecycle::create(new, now).map(|step| step.finish(None))
}

pub fn apply(item: &Item, command: Command, now: Time) -> Result<Transition, Refusal> {
    let mut step = Step::after(item.clone(), now);
    let next = &mut step;
    let is_by_user = matches!(command, Command::User { .. });
    match command {
        Command::User { change, control } => by_user(next, change, control),
        Command::Relay { text, action } => callers::relay(next, &text, action),
        Command::Occupy { duty, occupation } => coordination::occupy(next, duty, occupation),
        Command::Baseline { duty, checks } => coordination::baseline(next, duty, checks),
        Command::Decide { seen, decision } => coordination::decide(next, seen, decision),
        Command::CoordinatorFailed { duty, reason } => coordination::fail(next, duty, &reason),
        Command::Inspect { contract, epoch, findings, vanished } => {
            coordination::inspect(next, (contract, epoch), findings, vanished)
        }
        Command::Begin { duty, assignment } => run::begin(next, duty, assignment),
        Command::Doubt { action, entry, command } => run::doubt(next, action, entry, command),
        Command::Unmerged { duty, paths } => integration::stop(next, duty, paths),
        Command::Record(fact) => facts::record(next, fact),
        Command::Pull { duty, fact } => delivery::record(next, duty, fact),
        Command::Hear { duty, letters } => run::hear(next, duty, letters),
        Command::Submit { duty, outcome } => run::submit(next, duty, outcome),
        Command::RunFailed { duty, reason } => run::fail(next, duty, &reason),
        Command::Reserve { duty, tokens, progressing, day } => spending::reserve(next, duty, tokens, progressing, day),
        Command::Settle { reservation, charge } => spending::settle(next, reservation, charge),
        Command::Fault { duty, fault, retry_after } => fault::meet(next, duty, fault, retry_after),
        Command::Unpark { duty } => fault::unpark(next, duty),
        Command::Arrive { duty } => timing::arrive(next, duty),
        Command::Read => {
            // Looking at an item does not make it newer.
            (next.item.unread, next.item.updated_at) = (None, item.updated_at);
            Ok(())
        }
        Command::Note { duty, text } => conversation::note(next, duty, &text),
        Command::Recover { fruitless } => fault::recover(next, &fruitless, "The Agent ended."),
        Command::Relieved => fault::recover(next, &[], "The desktop app took the work over."),
        Command::Release { done, result } => lifecycle::release(next, done, result),
    }?;
    let mut next = step.finish(Some(item));
    if is_by_user {
        next.item.unread = None;
    } else if let Some(alert) = Alert::of_change(item, &next.item) {
        next.item.unread = Some(now);
        // Waiting for an approval is how a merge is meant to go.
        let is_expected = matches!(pull::awaiting(&next.item), Some(pull::Awaiting::Approval | pull::Awaiting::Rules));
        next.item.needed_person |= alert.kind == AlertKind::NeedsPerson && !is_expected;
        next.alert = Some(alert);
    }
    Ok(next)
}

fn by_user(step: &mut Step, change: Change, control: Option<u64>) -> Result<(), Refusal> {
    fence::control(&step.item, control)?;
    // What is done can be verified again, so its checks stay the user's to set.
    let is_about_checks = matches!(change, Change::SetCheck { .. } | Change::Adopt { .. });
    if step.item.is_closed() && !(is_about_checks && step.item.phase == Phase::Done) {
        return Err(Refusal::Closed(status::status(&step.item)));
    } else if step.item.proposal.is_some() && !matches!(change, Change::Confirm(_) | Change::Cancel) {
        return Err(Refusal::Unconfirmed);
    }
    match change {
        Change::Confirm(confirmation) => lifecycle::confirm(step, *confirmation),
        Change::Start => lifecycle::start(step),
        Change::Stop => lifecycle::stop(step),
        Change::Resume => lifecycle::resume(step),
        Change::Cancel => lifecycle::cancel(step),
        Change::Reschedule(start) => timing::reschedule(step, start),
        Change::Reply { text, action, generation, attachments } => {
            conversation::reply(step, &text, action, generation, attachments)
        }
        Change::Retry { action, generation, policy } => conversation::retry(step, action, generation, &policy),
        Change::Close { action, generation } => conversation::close(step, action, generation),
        Change::Extend(additions) => spending::extend(step, &additions),
        Change::Deliver(target) => lifecycle::deliver(step, target),
        Change::DeliverBy(target, route) => delivery::route(step, target, route),
        Change::Approve { commit } => delivery::approve(step, commit.as_deref()),
        Change::SkipCi => delivery::skip_ci(step),
        Change::UndoRefinement => conversation::undo_refinement(step),
        Change::SetCheck { criterion, command } => proof::set_check(step, criterion, &command),
        Change::Adopt { criterion, command } => proof::adopt(step, criterion, command.as_deref()),
        Change::Access(access) => lifecycle::set_access(step, access),
        Change::Resolve { action } => integration::resolve(step, action),
        Change::DropSource { source } => integration::drop_source(step, source),
    }
}
