//! Lets the raw records of old work go. Conversations, Events, proof and results stay.

use std::io;
use std::path::Path;
use std::time::Duration;

use engine::{Entry, Voice};

use crate::agent::Agent;
use crate::config::Config;
use crate::failure::{Failure, internal};
use crate::workspaces::checkpoints::Checkpoints;

const DAY: Duration = Duration::from_hours(24);

/// Whether a day has passed since this last said so. The first time, the day only begins.
fn is_due(mark: &Path) -> io::Result<bool> {
    let last = mark.metadata().and_then(|mark| mark.modified()).ok();
    if last.is_some_and(|last| last.elapsed().is_ok_and(|age| age < DAY)) {
        return Ok(false);
    }
    std::fs::write(mark, chrono::Utc::now().to_rfc3339())?;
    Ok(last.is_some())
}

/// At most once a day. It is called when work has ended, so an idle Agent needs no timer. What fails waits a day.
pub async fn trim(agent: &Agent) {
    if let Err(cause) = try_to_trim(agent).await {
        tracing::warn!(%cause, "old journals were not trimmed");
    }
}

/// For one who only chats, no item ever ends and prunes the folder's checkpoints.
pub async fn after_a_reply(agent: &Agent, workspace: &str) {
    trim(agent).await;
    let pruned = async {
        let _alone = agent.tidying.lock().await;
        let checkpoints = Checkpoints::open(&agent.home, workspace).await?;
        prune(agent, &checkpoints, &agent.config()?, workspace).await
    };
    if agent.home.checkpoints(workspace).exists()
        && let Err(cause) = pruned.await
    {
        tracing::warn!(%cause, "checkpoints were not pruned");
    }
}

/// At most once a day. What an open or unapplied item needs is kept, whatever its age.
pub async fn prune(agent: &Agent, checkpoints: &Checkpoints, config: &Config, workspace: &str) -> Result<(), Failure> {
    let mark = agent.home.workspace_data(workspace).join("pruned");
    if is_due(&mark).map_err(|cause| agent.home.unusable(&cause))? {
        let items = agent.store.unsettled(workspace).await?;
        let discarded = crate::workbench::git::discards::checkpoints(&agent.home, workspace);
        let others = discarded.into_iter().chain(agent.store.session_checkpoints(workspace).await?);
        let (keep, limits): (Vec<_>, _) =
            (items.iter().flat_map(work::changes::checkpoints).chain(others).collect(), config.checkpoints);
        checkpoints.with(move |all| all.prune(&keep, limits.max_age(), limits.max_bytes())).await?;
    }
    Ok(())
}

async fn try_to_trim(agent: &Agent) -> Result<(), Failure> {
    if !is_due(&agent.home.run().join("trimmed")).map_err(|cause| agent.home.unusable(&cause))? {
        return Ok(());
    }
    let days = agent.config()?.retention.journal_days();
    let text = format!("This Action's steps were removed after {days} days, as journal_days under [retention] says.");
    let note = serde_json::to_string(&Entry::User { from: Voice::Agent, text, media: Vec::new() }).map_err(internal)?;
    Ok(agent.store.trim_journals(agent.clock.now() - DAY * days as u32, &note).await?)
}
