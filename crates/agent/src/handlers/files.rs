//! Requests about an item's files.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use api::{Error, ErrorCode, ItemView, Response, Written};
use work::{Command, Fact, Item, Refusal};

use super::{request_ids, show};
use crate::agent::Agent;
use crate::checks;
use crate::failure::Failure;
use crate::items::queue::Permit;
use crate::items::{Along, chains, receipt, recovery};
use crate::workspaces::checkpoints::{Checkpoints, Landed};
use crate::workspaces::site::Site;
use crate::workspaces::{carrying, changes, tidying, worktrees};

/// A person is waiting, and a Run may keep its turn for hours.
const PATIENCE: Duration = Duration::from_secs(5);

async fn turn(agent: &Agent, item: &Item, folder: &str) -> Result<Permit, Failure> {
    agent.queue.turn_within(&item.id, Path::new(folder), PATIENCE).await
}

pub async fn verify(agent: &Arc<Agent>, item: &str) -> Result<Response, Failure> {
    let item = agent.find_item(item).await?;
    if item.contract.isolation.is_some() && item.worktree.is_none() {
        return Err(Failure::refused("This item has not begun, so it has no worktree to check yet."));
    }
    item.require_its_files()?;
    let _turn = turn(agent, &item, item.folder()).await?;
    let verifying = async { checks::verify(&Site::of(agent, &item).await?, &agent.stopping).await };
    match agent.supervisor.track(verifying).await {
        Err(_) if agent.stopping.is_cancelled() => {
            Err(Error::new(ErrorCode::Disconnected, "The Agent stopped before the checks ended. Run them again.")
                .into())
        }
        Err(failure) => Err(failure),
        Ok(_) => show(agent, &item.id).await,
    }
}

pub async fn diff(
    agent: &Arc<Agent>,
    item: &str,
    action: Option<u32>,
    path: Option<String>,
    with_patch: bool,
) -> Result<Response, Failure> {
    Ok(Response::Diff(changes::diff(agent, &*agent.find_item(item).await?, action, path, with_patch).await?))
}

pub async fn report(agent: &Arc<Agent>, item: &str) -> Result<Response, Failure> {
    Ok(Response::Receipt(Box::new(receipt::write(agent, &*agent.find_item(item).await?).await?)))
}

/// Writes files, unless that request was applied before. A Quit waits until they are all written.
pub async fn write_files_once<Writing: Future<Output = Result<Response, Failure>>>(
    agent: &Arc<Agent>,
    request_id: Option<String>,
    write: impl FnOnce(Along) -> Writing,
) -> Result<Response, Failure> {
    if let Some(request_id) = &request_id
        && let Some(id) = request_ids::item_changed_by(agent, request_id).await?
    {
        let item = ItemView::of(&*agent.item(&id).await?);
        return Ok(Response::Written(Box::new(Written { item, paths: Vec::new(), left: Vec::new() })));
    }
    agent.supervisor.track(write(Along { request_id, ..Along::default() })).await
}

pub async fn undo(
    agent: &Arc<Agent>,
    item: &str,
    action: Option<u32>,
    redo: bool,
    along: Along,
) -> Result<Response, Failure> {
    let item = agent.find_item(item).await?;
    if !item.duties().is_empty() {
        return Err(Refusal::AtWork.into());
    }
    let _turn = turn(agent, &item, item.folder()).await?;
    recovery::close_spans(agent, &*agent.item(&item.id).await?).await?;
    let item = agent.item(&item.id).await?;
    let (deltas, site) = (work::changes::reversal(&item, action, redo)?, Site::of(agent, &item).await?);
    let deltas = site.checkpoints.joined(deltas).await?;
    let landed = site.checkpoints.land(site.workspace.root(), deltas).await?.map_err(|paths| {
        Failure::refused(format!(
            "Nothing was changed, because later edits overlap with these changes in {paths}. Take those edits back \
             first, undo one Action at a time, or do it by hand from the diff."
        ))
    })?;
    let undone = Fact::Undone { action, redo, left: landed.left.iter().cloned().collect() };
    agent.change_item_along(&item.id, Command::Record(undone), along).await?;
    written(agent, &item.id, landed).await
}

pub async fn apply(agent: &Arc<Agent>, item: &str, along: Along) -> Result<Response, Failure> {
    let item = agent.find_item(item).await?;
    work::changes::applicable(&item)?;
    let user_folder = &item.contract.workspace;
    let _here = turn(agent, &item, user_folder).await?;
    // The home may lie inside the user's folder.
    let is_covered = Path::new(item.folder()).starts_with(user_folder);
    let _there = if is_covered { None } else { Some(turn(agent, &item, item.folder()).await?) };
    let (item, checkpoints) = (agent.item(&item.id).await?, Checkpoints::open(&agent.home, user_folder).await?);
    work::changes::applicable(&item)?;
    let (base, tip) = worktrees::refresh(agent, &checkpoints, &item, None).await?.delta();
    let given = carrying::applied_so_far(agent, &item).await?.filter(|tree| checkpoints.has(tree));
    let delta = (given.unwrap_or(base), tip);
    let landed = checkpoints.land(Path::new(user_folder), vec![delta]).await?.map_err(|paths| {
        Failure::refused(format!(
            "Nothing was applied, because your folder has changed the same lines in {paths}. Bring those files into \
             agreement, in your folder or in {}, and apply again.",
            item.folder()
        ))
    })?;
    agent.change_item_along(&item.id, Command::Record(Fact::Applied), along).await?;
    carrying::settle(agent, &item).await?;
    tidying::tidy(agent, &item.id).await;
    chains::release_after(agent, &item.id).await;
    written(agent, &item.id, landed).await
}

/// Evidence that the new files no longer bear out lapses here.
async fn written(
    agent: &Arc<Agent>,
    id: &str,
    Landed { checkpoint, paths, left }: Landed,
) -> Result<Response, Failure> {
    let item = agent.change_item(id, Command::Record(Fact::Seen(checkpoint))).await?.item;
    checks::inspect(&Site::of(agent, &item).await?, &item, Vec::new()).await?;
    Ok(Response::Written(Box::new(Written { item: ItemView::of(&*agent.item(id).await?), paths, left })))
}
