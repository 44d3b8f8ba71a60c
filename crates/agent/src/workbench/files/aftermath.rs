//! What the user's own edit means for the item in whose folder it was made.

use std::sync::Arc;

use api::HostKind;
use api::workbench::Place;
use work::ActionStatus;

use crate::agent::Agent;
use crate::checks;
use crate::failure::Failure;
use crate::workspaces::site::Site;

/// Checkpoints cannot tell the user's edit from those of the Action that is writing there.
pub async fn writer(agent: &Agent, place: &Place) -> Option<u32> {
    let Place::Item { item, action: apart } = place else { return None };
    let item = agent.find_item(item).await.ok()?;
    let mut running = item.actions.iter().filter(|action| action.status == ActionStatus::Running);
    let found = running.find(|action| apart.map_or(action.open_span().is_some(), |number| number == action.number));
    found.map(|action| action.number)
}

/// Proof that the files no longer bear out lapses. That takes a checkpoint, for which the edit's answer does not wait.
pub async fn tell_the_item(agent: &Arc<Agent>, place: &Place) {
    let Place::Item { item, action: None } = place else { return };
    let (owner, item) = (agent.clone(), item.clone());
    let looking = async move {
        if let Err(cause) = owner.supervisor.track(look(&owner, &item)).await {
            tracing::warn!(%cause, "an item was not told of the user's edit");
        }
    };
    // With no Agent running, this process ends with the answer.
    if agent.kind == HostKind::None { looking.await } else { drop(tokio::spawn(looking)) }
}

async fn look(agent: &Arc<Agent>, item: &str) -> Result<(), Failure> {
    let _looking = agent.files.looking.lock().await;
    let item = agent.find_item(item).await?;
    // One that has not begun has no proof, and one that is at work looks by itself before it completes.
    if item.actions.is_empty() || !item.duties().is_empty() {
        return Ok(());
    }
    let site = Site::of(agent, &item).await?;
    site.look().await?;
    checks::inspect(&site, &*site.item().await?, Vec::new()).await
}
