//! Lets a held item go when the one that it comes after has closed.

use std::sync::Arc;

use work::{Command, Phase};

use crate::agent::Agent;
use crate::failure::Failure;
use crate::items::memory;

/// What fails here is tried again at the next start.
pub async fn release_all(agent: &Arc<Agent>) {
    for (held, before) in agent.store.held(None).await.unwrap_or_default() {
        drop(release(agent, &held, &before).await);
    }
}

pub async fn release_after(agent: &Arc<Agent>, before: &str) {
    for (held, _) in agent.store.held(Some(before)).await.unwrap_or_default() {
        drop(release(agent, &held, before).await);
    }
}

pub async fn release(agent: &Arc<Agent>, held: &str, before: &str) -> Result<(), Failure> {
    let (done, result) = match agent.store.load(before).await? {
        Some(item) if !item.is_closed() => return Ok(()),
        // The next item would find the folder without this one's work.
        Some(item) if item.phase == Phase::Done && item.has_work_apart() => return Ok(()),
        Some(item) => (item.phase == Phase::Done, memory::result(&item)?),
        None => (false, "That item was deleted, so its result is not known.".into()),
    };
    agent.change_item(held, Command::Release { done, result }).await.map(drop)
}
