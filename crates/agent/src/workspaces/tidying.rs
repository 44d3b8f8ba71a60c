//! Removes the worktrees that nobody needs, once their content is safe.

use std::collections::BTreeSet;
use std::sync::Arc;

use host::{Workspace, files, git};
use work::changes::{self, Fate, Paths, Worktree};
use work::{Command, Fact, Item, evidence};

use crate::agent::Agent;
use crate::failure::Failure;
use crate::spawning::off_thread;
use crate::upkeep::retention;
use crate::workspaces::checkpoints::Checkpoints;
use crate::workspaces::git_guard;
use crate::workspaces::worktrees::{branch_place, first_place, place, refresh, remove};

/// Also prunes. What fails here is tried again the next time.
pub async fn tidy(agent: &Arc<Agent>, id: &str) {
    if let Err(cause) = try_to_tidy(agent, id).await {
        tracing::warn!(item = id, %cause, "worktrees or checkpoints were not tidied");
    }
}

async fn try_to_tidy(agent: &Arc<Agent>, id: &str) -> Result<(), Failure> {
    let item = agent.item(id).await?;
    if item.is_closed() {
        let tasks = agent.home.tasks(id);
        off_thread(move || {
            for folder in std::fs::read_dir(tasks).into_iter().flatten().flatten() {
                tools::Tasks::discard_outputs(&folder.path());
            }
        })
        .await?;
    }
    if changes::spent(&item).is_empty() && !(item.is_closed() && item.checkpoint.is_some()) {
        return Ok(());
    }
    let _alone = agent.tidying.lock().await;
    let (item, config) = (agent.item(id).await?, agent.config()?);
    let checkpoints = Checkpoints::open(&agent.home, &item.contract.workspace).await?;
    for (action, known) in changes::spent(&item) {
        let is_in_use = agent.terminals.is_in(known.folder.as_ref());
        if is_in_use || action.is_some_and(|action| agent.supervisor.is_on(id, action)) {
            continue;
        }
        let fact = match reason_to_keep(agent, &checkpoints, &item, action, known).await? {
            Some(why) => Fact::Kept { action, why },
            None => Fact::Removed {
                action,
                kept: remove(agent, &config, &item.contract.workspace, &place(agent, &item, action)).await?,
            },
        };
        // First, since nothing comes back to an item whose last worktree is recorded as gone.
        drop(std::fs::remove_dir(agent.home.worktrees(id)));
        agent.change_item(id, Command::Record(fact)).await?;
    }
    retention::prune(agent, &checkpoints, &config, &item.contract.workspace).await
}

async fn reason_to_keep(
    agent: &Arc<Agent>,
    checkpoints: &Checkpoints,
    item: &Item,
    action: Option<u32>,
    known: &Worktree,
) -> Result<Option<String>, Failure> {
    if git::Worktree::open(&place(agent, item, action)).is_err() {
        return Ok(None);
    }
    let ((base, tip), edited) = if matches!(known.fate, Fate::Merged { .. }) {
        (known.delta(), checkpoints.changed(&known.tip, &checkpoints.take(known.folder.as_ref()).await?).await?)
    } else {
        (refresh(agent, checkpoints, item, action).await?.delta(), Vec::new())
    };
    let (edited, stranded) = (Paths::from_iter(edited), carry_ignored(checkpoints, item, action, known, &tip).await?);
    let huge = Paths::from_iter(checkpoints.with(move |all| all.left_out_changes(&base, &tip)).await?);
    let is_trusted = git_guard::require_trust(&agent.home, &item.contract.workspace).is_ok();
    let reasons = [
        (!edited.is_empty(), format!("These were changed there after it was merged: {edited}.")),
        (!huge.is_empty(), format!("These are too large for checkpoints, and are only there: {huge}.")),
        (!stranded.is_empty(), format!("These are ignored by Git, and your folder lacks this version: {stranded}.")),
        // An open item can still be resumed, which accepts the change.
        (item.is_closed() && !is_trusted, "Git's settings or hooks changed during a Run, so `git` is not run.".into()),
    ];
    Ok(reasons.into_iter().find_map(|(applies, why)| applies.then_some(why)))
}

/// No merge carries the ignored files that a Run cited, such as a report in `dist/`. Where the workspace has no such file,
/// they are copied. Gives those that are still only in the worktree.
async fn carry_ignored(
    checkpoints: &Checkpoints,
    item: &Item,
    action: Option<u32>,
    tree: &Worktree,
    tip: &str,
) -> Result<Paths, Failure> {
    let runs = evidence::completed_runs(item).filter(|(it, _)| action.map_or(it.has_landed(), |own| it.number == own));
    let cited: BTreeSet<_> = runs.flat_map(|(_, run)| &run.files).map(|file| file.path.clone()).collect();
    let ignored = checkpoints.lacks(tip, cited.into_iter().collect()).await?;
    if ignored.is_empty() {
        return Ok(Paths::default());
    }
    let (from, to) = (Workspace::open(tree.folder.as_ref())?, Workspace::open(item.folder().as_ref())?);
    let is_merged = matches!(tree.fate, Fate::Merged { .. });
    let is_stranded = move |path: &String| {
        let Some(source) = from.confine(path).ok().filter(|source| source.is_file()) else { return false };
        let Ok(target) = to.confine(path) else { return true };
        if is_merged && target.symlink_metadata().is_err() {
            drop(
                target.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::copy(&source, &target)),
            );
        }
        files::digest(&source).ok() != files::digest(&target).ok()
    };
    off_thread(move || ignored.into_iter().filter(is_stranded).collect()).await
}

/// For a schedule's item, once the next has begun. Or a daily schedule would leave a checkout behind every day.
pub async fn release(agent: &Arc<Agent>, id: &str) -> Result<(), Failure> {
    let item = agent.item(id).await?;
    if item.is_closed() && item.apart().is_some() {
        refresh(agent, &Checkpoints::open(&agent.home, &item.contract.workspace).await?, &item, None).await?;
        if !agent.item(id).await?.has_work_apart() {
            agent.change_item(id, Command::Record(Fact::Released)).await?;
            tidy(agent, id).await;
        }
    }
    Ok(())
}

/// For an item that is being deleted. Where `git` cannot be trusted, only the files go, and Git prunes its note of them.
pub async fn remove_all(agent: &Arc<Agent>, item: &Item) -> Result<(), Failure> {
    let _alone = agent.tidying.lock().await;
    let config = agent.config().unwrap_or_default();
    let is_trusted = git_guard::require_trust(&agent.home, &item.contract.workspace).is_ok();
    let owners = item.actions.iter().map(|action| Some(action.number)).chain([None]);
    let is_there = |owner: &Option<u32>| {
        place(agent, item, *owner).exists() || item.worktree_of(*owner).is_some_and(|tree| !tree.removed)
    };
    let others = [first_place(agent, &item.id), branch_place(agent, &item.id)].into_iter().filter(|it| it.exists());
    let places = BTreeSet::from_iter(owners.filter(is_there).map(|owner| place(agent, item, owner)).chain(others));
    for place in if is_trusted { places } else { BTreeSet::new() } {
        remove(agent, &config, &item.contract.workspace, &place).await?;
    }
    drop(tokio::fs::remove_dir_all(agent.home.worktrees(&item.id)).await);
    Ok(())
}
