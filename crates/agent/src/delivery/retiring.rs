//! Takes the local branch of a merged item out of the user's repository.

use std::path::Path;

use engine::Abort;
use host::git::Upstream;
use work::Item;
use work::pull::{PullState, Report};

use crate::agent::Agent;
use crate::failure::Failure;
use crate::workspaces::{git_guard, worktrees};

/// Deletes the local branch when a report first shows the merge, so one that the user makes again stays. Nothing of the
/// item reads it: its worktree is detached, and a follow-up starts from the forge.
pub async fn retire_if_merged(agent: &Agent, item: &Item, report: &Report) {
    let is_merged = |report: &Report| report.state == PullState::Merged;
    let is_news = is_merged(report) && !item.pull.as_ref().and_then(|pull| pull.report.as_ref()).is_some_and(is_merged);
    if is_news
        && let Some(branch) = item.pull.as_ref().and_then(|pull| pull.branch.as_deref())
        && let Err(cause) = Box::pin(retire(agent, &item.contract.workspace, branch, &report.head)).await
    {
        tracing::warn!(item = item.id, %cause, "a merged branch was not deleted");
    }
}

async fn retire(agent: &Agent, folder: &str, branch: &str, merged: &str) -> Result<(), Failure> {
    git_guard::require_trust(&agent.home, folder)?;
    let (config, never) = (agent.config()?, Abort::new());
    let shell = worktrees::own_shell(agent, &config, folder).await;
    let retired = Upstream::new(&shell, Path::new(folder), &never).retire(branch, merged).await;
    shell.close().await;
    Ok(retired?)
}
