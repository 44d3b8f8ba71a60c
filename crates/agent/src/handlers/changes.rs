//! Requests that change or delete an item.

use std::sync::Arc;

use api::{Change, Error, ItemSummary, ItemView, Listing, Response};
use work::{Command, Confirmation, FaultKind, Halt};

use super::{request_ids, schedules, show};
use crate::agent::Agent;
use crate::attachments::{self, Received};
use crate::delivery;
use crate::failure::Failure;
use crate::items::template::{self, require_no_secret};
use crate::items::{Along, chains};
use crate::workspaces::{git_guard, tidying};

/// Makes a change, which gives the id of its item, unless that request was applied before.
pub async fn change_item_once(
    agent: &Arc<Agent>,
    request_id: &str,
    change: impl Future<Output = Result<String, Failure>>,
) -> Result<Response, Failure> {
    let id = request_ids::unless_applied(request_id, || agent.store.applied(request_id), change).await?;
    after_change(agent, &id).await?;
    show(agent, &id).await
}

/// Lets go the items that need wait no longer, this one among them, and removes the worktrees that it is done with.
async fn after_change(agent: &Arc<Agent>, id: &str) -> Result<(), Failure> {
    if let Some(before) = agent.item(id).await?.held_for() {
        drop(chains::release(agent, id, before).await);
    }
    chains::release_after(agent, id).await;
    tidying::tidy(agent, id).await;
    Ok(())
}

pub async fn change(
    agent: &Arc<Agent>,
    request_id: &str,
    item: &str,
    control: Option<u64>,
    change: Change,
) -> Result<String, Failure> {
    let id = agent.item_id(item).await?;
    let mut received = Received::default();
    let change = match change {
        Change::Confirm { criteria, access, target, isolation, draft } => {
            let workspace = &agent.item(&id).await?.contract.workspace;
            let (isolation, route) = template::placement(agent, workspace, target, isolation).await?;
            let (criteria, draft) = (template::criteria(agent, criteria)?, draft.unwrap_or_default());
            work::Change::Confirm(Box::new(Confirmation { criteria, access, target, isolation, route, draft }))
        }
        Change::Start => work::Change::Start,
        Change::Stop => work::Change::Stop,
        Change::Resume => {
            let item = agent.item(&id).await?;
            let is_current = item.is_at_control(control);
            if is_current && matches!(item.halt(), Some(Halt::Fault(fault)) if fault.kind == FaultKind::Git) {
                git_guard::accept(&agent.home, &item.contract.workspace);
            }
            work::Change::Resume
        }
        Change::Cancel => work::Change::Cancel,
        Change::Reschedule { at, zone } => work::Change::Reschedule(schedules::start(agent, &at, zone.as_deref())?),
        Change::Reply { text, action, generation, attachments } => {
            received = attachments::receive(&agent.home, &id, &attachments.unwrap_or_default())?;
            let (text, attachments) = (agent.secrets.redact(&text), received.attachments.clone());
            work::Change::Reply { text, action, generation, attachments }
        }
        Change::Retry { action, generation, policy } => {
            work::Change::Retry { action, generation, policy: policy.unwrap_or_default() }
        }
        Change::Close { action, generation } => work::Change::Close { action, generation },
        Change::Extend { additions } => work::Change::Extend(additions),
        Change::Deliver { target } => {
            let item = agent.item(&id).await?;
            if target.is_on_a_forge() && item.pull().is_none() && !item.is_closed() {
                let base = item.contract.isolation.as_ref().and_then(|isolation| isolation.base.as_deref());
                work::Change::DeliverBy(
                    target,
                    delivery::find_route(agent, &item.contract.workspace, base, true).await?,
                )
            } else {
                work::Change::Deliver(target)
            }
        }
        Change::Approve { commit } => work::Change::Approve { commit },
        Change::SkipCi => work::Change::SkipCi,
        Change::UndoRefinement => work::Change::UndoRefinement,
        Change::SetCheck { criterion, command } => {
            require_no_secret(agent, &command)?;
            work::Change::SetCheck { criterion, command }
        }
        Change::Adopt { criterion, command } => work::Change::Adopt { criterion, command },
        Change::Access { access } => work::Change::Access(access),
        Change::Resolve { action } => work::Change::Resolve { action },
        Change::DropSource { source } => work::Change::DropSource { source },
    };
    let along = Along { request_id: Some(request_id.into()), ..Along::default() };
    match agent.change_item_along(&id, Command::User { change, control }, along).await {
        Ok(_) => received.keep(),
        Err(refusal @ Failure::Refused(_)) => {
            let item = Some(Box::new(ItemView::of(&*agent.item(&id).await?)));
            return Err(Error { item, ..refusal.into() }.into());
        }
        // Its twin was applied, and may hold the files that this one wrote.
        Err(Failure::Store(store::Error::Repeated(_))) => received.keep(),
        Err(failure) => return Err(failure),
    }
    Ok(id)
}

pub async fn delete(agent: &Arc<Agent>, id: &str, discard: bool) -> Result<Response, Failure> {
    let item = agent.item(id).await?;
    if item.is_closed() && work::changes::is_only_copy(&item) && !discard {
        return Err(Failure::refused(
            "Some of this item's work is only in a worktree. Apply or copy it first, or discard it.",
        ));
    } else if item.is_closed() {
        agent.terminals.close_of(id).await;
        tidying::remove_all(agent, &item).await?;
    }
    // Whatever comes after it must have its result first.
    chains::release_after(agent, id).await;
    agent.delete_item(id).await?;
    // What waited for its work to be applied now needs a person.
    chains::release_after(agent, id).await;
    remove_files(agent, id).await
}

/// Those of an item, a schedule or a Session that has been deleted.
pub async fn remove_files(agent: &Agent, id: &str) -> Result<Response, Failure> {
    match tokio::fs::remove_dir_all(agent.home.item(id)).await {
        Err(cause) if cause.kind() != std::io::ErrorKind::NotFound => Err(agent.home.unusable(&cause).into()),
        _ => Ok(Response::Done(())),
    }
}

pub async fn resume_blocked(agent: &Arc<Agent>) -> Result<Response, Failure> {
    let mut items = Vec::new();
    for id in agent.store.blocked().await? {
        match agent.change_item(&id, Command::User { change: work::Change::Resume, control: None }).await {
            Ok(changed) => items.push(ItemSummary::of(&changed.item)),
            // Someone else has seen to it since.
            Err(Failure::Refused(_)) => {}
            Err(failure) => return Err(failure),
        }
    }
    Ok(Response::Listing(Listing { total: items.len() as u64, items }))
}
