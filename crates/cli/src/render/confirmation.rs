//! What is said after a change to an item.

use api::{Change, ItemView};
use work::status::{Lane, Status};

use super::item::{access, target, timing};
use super::{ways, words};
use crate::page::{Page, dim, plain};

pub fn of(change: &Change, item: &ItemView) -> Page {
    let done = match change {
        Change::Confirm { draft: Some(true), .. } => "Confirmed.".into(),
        Change::Confirm { .. } => "Confirmed and started.".into(),
        Change::Start => "Started.".into(),
        Change::Stop | Change::Resume | Change::Reschedule { .. }
            if item.summary.start.is_some() && item.summary.status == Status::Scheduled =>
        {
            timing(&item.summary).unwrap_or_default()
        }
        Change::Reschedule { .. } => "Its time has come.".into(),
        Change::Stop => "Stopped.".into(),
        Change::Resume => "Resumed.".into(),
        Change::Cancel => "Cancelled.".into(),
        Change::Reply { action: None, .. } => format!("Sent to the Coordinator.{}", when_read(item)),
        Change::Reply { action: Some(action), .. } => format!("Sent to Action {action}.{}", when_read(item)),
        Change::Retry { action, .. } => format!("Action {action} goes on."),
        Change::Close { action, .. } => format!("Closed Action {action}."),
        Change::Extend { .. } => format!("The limits are now {}.", words::limits(item.budget.limits)),
        Change::Deliver { .. } => format!("The delivery is now {}.", target(item.delivery.target)),
        Change::Approve { .. } => "Approved. That commit is merged once CI and the forge's own rules allow it.".into(),
        Change::SkipCi => "CI is no longer waited for.".into(),
        Change::UndoRefinement => "The goal and the criteria are as they were before the refinement.".into(),
        Change::SetCheck { criterion, command } => {
            let added = || item.criteria.iter().rposition(|it| it.check.as_deref() == Some(command.trim()));
            check(item, criterion.map_or_else(|| added().map_or(0, |index| index + 1), |number| number as usize))
        }
        Change::Adopt { criterion, .. } => check(item, *criterion as usize),
        Change::Access { .. } => format!("Access is now {}.", access(item.access)),
        Change::Resolve { action } => format!("A new Action resolves the conflict that stopped Action {action}."),
        Change::DropSource { source } => format!("The changes of Action {source} are left out. Its diff is kept."),
    };
    let summary = &item.summary;
    let mut page = Page::of([plain(done)]);
    if matches!(change, Change::Reply { action: None, .. })
        && let Some(asker) = item.actions.iter().find(|action| action.eligible && action.question.is_some())
    {
        let number = asker.number;
        page.warning(format!(
            "Action {number} still waits. If this was its answer, send it again with --action {number}."
        ));
    }
    page.cut(
        [],
        [dim(format!("{}  ", summary.id)), words::status(summary.status), plain(format!("  {}", summary.title))],
    );
    if summary.need.is_some() {
        page.gap();
        page.append(ways::needs(item));
    } else if matches!(change, Change::Confirm { .. } | Change::Resolve { .. } | Change::DropSource { .. })
        && summary.status != Status::Draft
    {
        page.append(ways::hints(&[ways::follow(&summary.id)]));
    } else if matches!(change, Change::SetCheck { .. }) && summary.lane == Lane::Closed {
        page.append(ways::hints(&[ways::verify(&summary.id)]));
    }
    page
}

fn when_read(item: &ItemView) -> &'static str {
    let is_at_rest = matches!(item.summary.status, Status::Draft | Status::Scheduled | Status::NeedsAttention);
    if is_at_rest || item.summary.parked.is_some() { " It is read once the item goes on." } else { "" }
}

fn check(item: &ItemView, number: usize) -> String {
    match number.checked_sub(1).and_then(|index| item.criteria.get(index)?.check.as_ref()) {
        Some(command) => format!("Your check `{command}` now decides criterion {number}."),
        None => "The check was set, and has been changed since.".into(),
    }
}
