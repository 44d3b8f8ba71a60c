//! The worktrees of isolated items and Actions: making one, looking at it and removing it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine::Abort;
use host::git::{self, Start};
use host::process::{Ending, Shell};
use work::changes::{self, Worktree};
use work::text::clip;
use work::{Access, Action, Command, Fact, Fault, FaultKind, Item, Refusal};

use crate::agent::Agent;
use crate::config::Config;
use crate::failure::Failure;
use crate::items::shift::Shift;
use crate::workspaces::checkpoints::Checkpoints;
use crate::workspaces::git_guard::{self, Watch};
use crate::workspaces::site::{Licence, Site};

pub async fn make(shift: &Shift, from: &Site, place: &Path, start: Start) -> Result<Worktree, Failure> {
    let contract = &shift.item().await?.contract;
    make_at(from, place, start, (contract.setup.as_deref(), contract.access), &shift.abort).await
}

/// `setup` takes the place of the folder's configured set-up command.
pub async fn make_at(
    from: &Site,
    place: &Path,
    start: Start,
    (setup, access): (Option<&str>, Access),
    abort: &Abort,
) -> Result<Worktree, Failure> {
    let agent = &from.agent;
    git_guard::require_trust(&agent.home, &from.user_folder)?;
    let shell = own_shell(agent, &from.config, &from.user_folder).await;
    let made = async {
        // The item does not know of it, so no Run has worked there. It may hold half a set-up, or merged sources.
        if place.exists() {
            git::Worktree::remove(&shell, from.user_folder.as_ref(), place).await?;
        }
        git::Worktree::create(&shell, from.checkpoints.repository(), from.workspace.root(), place, start, abort).await
    };
    let made = made.await;
    shell.close().await;
    if abort.is_cancelled() {
        return Err(Refusal::Late.into());
    }
    let made = made?;
    let worktree = Worktree::new(made.folder.to_string_lossy().into(), made.base);
    let Some(command) = setup.or(from.config.setup(&from.user_folder)) else { return Ok(worktree) };
    let site = from.in_worktree(&worktree)?;
    if let Err(failure) = set_up(&site, Licence { access, writes: true }, command, abort).await {
        drop(remove(agent, &from.config, &from.user_folder, place).await);
        return Err(failure);
    }
    // What the set-up wrote is no part of the work.
    Ok(Worktree::new(worktree.folder, site.checkpoints.take(site.workspace.root()).await?))
}

async fn set_up(site: &Site, licence: Licence, command: &str, abort: &Abort) -> Result<(), Failure> {
    let (_watch, shell) = (Watch::begin(site)?, site.shell(licence).await);
    let finished = shell.run(command, site.workspace.root(), site.config.work.check_timeout(), abort).await;
    shell.close().await;
    let output = match finished {
        Ok(finished) if finished.ending == Ending::Exited(0) => return Ok(()),
        Ok(finished) if finished.ending == Ending::Aborted => return Err(Refusal::Late.into()),
        Ok(finished) if finished.ending == Ending::TimedOut => "It ran out of time.".into(),
        Ok(finished) => site.agent.secrets.redact(&finished.output),
        Err(cause) => cause.to_string(),
    };
    let message = format!(
        "The set-up command `{command}` failed in a new worktree. Mend the cause, then resume.\n{}",
        clip(output.trim(), 2_000)
    );
    Err(Fault::new(FaultKind::Workspace, message).into())
}

/// Looks at each source once more, since the user may have edited it.
pub async fn refresh_sources(site: &Site, action: &Action) -> Result<Arc<Item>, Failure> {
    let item = site.item().await?;
    for (source, _) in changes::to_merge(&item, action) {
        refresh(&site.agent, &site.checkpoints, &item, Some(source)).await?;
    }
    site.item().await
}

/// Records what a worktree holds now. One that is gone keeps what it last held.
pub async fn refresh(
    agent: &Arc<Agent>,
    checkpoints: &Checkpoints,
    item: &Item,
    action: Option<u32>,
) -> Result<Worktree, Failure> {
    let mut worktree = item.worktree_of(action).ok_or(Refusal::NotIsolated)?.clone();
    let folder = PathBuf::from(&worktree.folder);
    // One that is half removed can no longer be opened.
    if !worktree.removed && git::Worktree::open(&place(agent, item, action)).is_ok() {
        let tip = checkpoints.take(&folder).await?;
        if tip != worktree.tip {
            let paths = checkpoints.changed(&worktree.base, &tip).await?.into_iter().collect();
            agent.change_item(&item.id, Command::Record(Fact::Tip { action, tip: tip.clone(), paths })).await?;
            worktree.tip = tip;
        }
    }
    Ok(worktree)
}

/// Gives the refs under which commits that were made there are kept.
pub async fn remove(agent: &Agent, config: &Config, user_folder: &str, place: &Path) -> Result<Vec<String>, Failure> {
    git_guard::require_trust(&agent.home, user_folder)?;
    let shell = own_shell(agent, config, user_folder).await;
    let removed = git::Worktree::remove(&shell, user_folder.as_ref(), place).await;
    shell.close().await;
    Ok(removed?)
}

pub fn place(agent: &Agent, item: &Item, action: Option<u32>) -> PathBuf {
    match action {
        Some(number) => agent.home.worktrees(&item.id).join(format!("action-{number}")),
        None if item.pull.as_ref().is_some_and(|pull| pull.commit.is_some()) => branch_place(agent, &item.id),
        None => first_place(agent, &item.id),
    }
}

pub fn first_place(agent: &Agent, id: &str) -> PathBuf {
    agent.home.worktrees(id).join("item")
}

/// An isolated item whose target is moved to a forge has both, until it is deleted.
pub fn branch_place(agent: &Agent, id: &str) -> PathBuf {
    agent.home.worktrees(id).join("branch")
}

/// For the Agent's own `git`, which no model chose, in the user's folder or a worktree of it.
pub async fn own_shell(agent: &Agent, config: &Config, user_folder: &str) -> Shell {
    Shell::new(config.environment(&agent.secrets, &config.pass_env(user_folder)).await, &agent.home.ledger())
}
