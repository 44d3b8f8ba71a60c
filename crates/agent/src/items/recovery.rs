//! Puts right what was under way when an Agent ended.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use engine::{Entry, Replay};
use store::{Journal, JournalRow};
use work::{Action, ActionStatus, Command, Item};

use crate::agent::Agent;
use crate::failure::Failure;
use crate::items::chains;
use crate::sessions;
use crate::turns::journal;
use crate::workshop::sub_agents;
use crate::workspaces::site::Site;
use crate::workspaces::{changes, git_guard, tidying};

/// More than the letters that a Run can be given before its first reply.
const LATEST_ENTRIES: u32 = 64;
/// What is written this soon after a call began is taken for that call's work.
const CALL_TIME: Duration = Duration::from_secs(2);

pub async fn after_a_crash(agent: &Arc<Agent>) -> Result<(), Failure> {
    let ended = host::process::end_leftovers(&agent.home.ledger()).await;
    if ended > 0 {
        tracing::info!(ended, "processes of an earlier Agent were ended");
    }
    for item in agent.store.busy().await? {
        let item = if was_under_way(&item) { put_right(agent, &item).await? } else { Arc::new(item) };
        // Now, or what the user does before the next Run would be taken for this one's work.
        drop(close_spans(agent, &item).await);
        git_guard::settle(&agent.home, &item.contract.workspace);
        tidying::tidy(agent, &item.id).await;
    }
    chains::release_all(agent).await;
    sessions::recover(agent).await
}

async fn put_right(agent: &Arc<Agent>, item: &Item) -> Result<Arc<Item>, Failure> {
    // One item's damaged journal must not keep the Agent from starting. Its next Run reports it.
    let mut fruitless = Vec::new();
    for action in &item.actions {
        fruitless.extend(is_fruitless(agent, item, action).await.unwrap_or(false).then_some(action.number));
    }
    let item = agent.recover(&item.id, fruitless).await?;
    for action in item.actions.iter().filter(|action| action.status == ActionStatus::Ready) {
        drop(doubt(agent, &item.id, action).await);
    }
    tracing::info!(item = item.id, "recovered");
    Ok(item)
}

/// For one item or all, whose tasks have ended cleanly. Says whether the store holds all that is known.
pub async fn after_a_stop(agent: &Arc<Agent>, only: Option<&str>) -> bool {
    let mut is_whole = true;
    for item in agent.items_at_work().await {
        if was_under_way(&item) && only.is_none_or(|id| id == item.id) {
            is_whole &= agent.recover(&item.id, Vec::new()).await.is_ok();
        }
    }
    is_whole && agent.is_saved().await && agent.store.busy_sessions().await.is_ok_and(|busy| busy.is_empty())
}

impl Agent {
    async fn recover(self: &Arc<Self>, id: &str, fruitless: Vec<u32>) -> Result<Arc<Item>, Failure> {
        let command = if self.relief.is_granted() { Command::Relieved } else { Command::Recover { fruitless } };
        Ok(self.change_item(id, command).await?.item)
    }
}

fn was_under_way(item: &Item) -> bool {
    item.coordinator.occupation.is_some()
        || item.budget.reserved() > 0
        || item.actions.iter().any(|action| action.running().is_some())
}

async fn is_fruitless(agent: &Agent, item: &Item, action: &Action) -> Result<bool, Failure> {
    let Some(run) = action.running() else { return Ok(false) };
    for row in agent.store.journal_before(&item.id, action.number, None, LATEST_ENTRIES).await? {
        if row.run == run.number && matches!(journal::read(&row)?, Entry::Reply { .. } | Entry::Result { .. }) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Asks for a person if one of the Action's journals ends in a command with no result. Says whether it did.
pub async fn doubt(agent: &Arc<Agent>, id: &str, action: &Action) -> Result<bool, Failure> {
    if action.runs.is_empty() {
        return Ok(false);
    }
    let (mut entry, mut commands) = (0, Vec::new());
    for row in last_entries(agent, id, action).await? {
        if action.doubted < Some(row.number)
            && let Entry::Intent { replay: Replay::Unknown, what, .. } = journal::read(&row)?
        {
            entry = entry.max(row.number);
            commands.push(what);
        }
    }
    if !commands.is_empty() {
        agent.change_item(id, Command::Doubt { action: action.number, entry, command: commands.join("\n") }).await?;
    }
    Ok(!commands.is_empty())
}

/// For an item with nothing running, whose Runs a crash may have cut off. The user may have worked for days since.
pub async fn close_spans(agent: &Arc<Agent>, item: &Item) -> Result<(), Failure> {
    for action in item.actions.iter().filter(|action| action.open_span().is_some()) {
        let end = last_sign_of_life(agent, &item.id, action).await?;
        changes::close_at(&Site::of(agent, item).await?, action.number, Some(end)).await?;
    }
    Ok(())
}

/// No later than this, the Action can be known to have written a file.
async fn last_sign_of_life(agent: &Arc<Agent>, id: &str, action: &Action) -> Result<SystemTime, Failure> {
    let mut latest = SystemTime::UNIX_EPOCH;
    for row in last_entries(agent, id, action).await? {
        let is_in_a_call = matches!(journal::read(&row)?, Entry::Intent { .. });
        latest = latest.max(SystemTime::from(row.at) + if is_in_a_call { CALL_TIME } else { Duration::ZERO });
    }
    Ok(latest)
}

/// Of each sub-agent's journal, then of the executor's.
async fn last_entries(agent: &Arc<Agent>, id: &str, action: &Action) -> Result<Vec<JournalRow>, Failure> {
    let mut rows = Vec::new();
    for sub_agent in sub_agents(agent, id, action.number).await?.iter().map(|it| Some(it.number)).chain([None]) {
        rows.extend(agent.store.journal_before(id, Journal { action: action.number, sub_agent }, None, 1).await?);
    }
    Ok(rows)
}
