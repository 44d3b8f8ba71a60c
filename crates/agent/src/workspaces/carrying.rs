//! A follow-up that goes on in the unapplied work of the item before it, so that one Apply brings the work of both.

use std::path::PathBuf;
use std::sync::Arc;

use work::changes::Worktree;
use work::{Command, Fact, Item, LinkKind};

use crate::agent::Agent;
use crate::failure::Failure;
use crate::items::chains;
use crate::workspaces::checkpoints::Checkpoints;
use crate::workspaces::site::Site;
use crate::workspaces::{tidying, worktrees};

/// The items whose work this one was asked to carry, the nearest first.
async fn forerunners(agent: &Agent, item: &Item) -> Result<Vec<Item>, Failure> {
    let carried = |item: &Item| {
        let link = item.link.as_ref().filter(|link| link.kind == LinkKind::FollowUp)?;
        item.contract.isolation.as_ref()?.carry?.then(|| link.item.clone())
    };
    let (mut found, mut next) = (Vec::new(), carried(item));
    while let Some(id) = next {
        let Some(earlier) = agent.store.load(&id).await? else { break };
        next = carried(&earlier);
        found.extend((earlier.contract.workspace == item.contract.workspace).then_some(earlier));
    }
    Ok(found)
}

/// Names the checkpoint of the earlier worktree that the item's is a copy of. The user may edit that one further.
fn note_of_copy(agent: &Agent, id: &str) -> PathBuf {
    agent.home.item(id).join("carried")
}

/// The worktree that the item's own is to be a copy of, with what the user has edited there since.
pub async fn source(site: &Site, item: &Item) -> Result<Option<Worktree>, Failure> {
    let (agent, all) = (&site.agent, forerunners(&site.agent, item).await?);
    let Some(earlier) = all.first().filter(|earlier| earlier.apart().is_some()) else { return Ok(None) };
    let tree = worktrees::refresh(agent, &site.checkpoints, earlier, None).await?;
    host::files::create_private_dir(&agent.home.item(&item.id))
        .and_then(|()| host::files::write_atomically(&note_of_copy(agent, &item.id), tree.tip.as_bytes()))
        .map_err(|cause| agent.home.unusable(&cause))?;
    Ok(Some(tree))
}

/// Those whose work is in the item's worktree, and so in its changes, each with the checkpoint that was copied.
async fn carried(agent: &Agent, item: &Item) -> Result<Vec<(Item, Option<String>)>, Failure> {
    let base = |item: &Item| item.worktree.as_ref().map(|tree| tree.base.clone());
    let mut later = item.id.clone();
    let with_copy = |earlier: Item| {
        let note = note_of_copy(agent, &std::mem::replace(&mut later, earlier.id.clone()));
        (earlier, std::fs::read_to_string(note).ok())
    };
    let all = forerunners(agent, item).await?.into_iter();
    Ok(all.take_while(|earlier| base(earlier) == base(item)).map(with_copy).collect())
}

/// What the user's folder has been given of this work already, if they applied an earlier item by itself.
pub async fn applied_so_far(agent: &Agent, item: &Item) -> Result<Option<String>, Failure> {
    let applied = carried(agent, item).await?.into_iter().find(|(earlier, _)| earlier.apart().is_none());
    Ok(applied.and_then(|(_, copied)| copied))
}

/// The item has been applied, and with it what it carried. One that was edited after the copy holds more than that.
pub async fn settle(agent: &Arc<Agent>, item: &Item) -> Result<(), Failure> {
    for (earlier, copied) in carried(agent, item).await?.into_iter().filter(|(earlier, _)| earlier.apart().is_some()) {
        let checkpoints = Checkpoints::open(&agent.home, &item.contract.workspace).await?;
        if Some(worktrees::refresh(agent, &checkpoints, &earlier, None).await?.tip) == copied {
            agent.change_item(&earlier.id, Command::Record(Fact::Applied)).await?;
            tidying::tidy(agent, &earlier.id).await;
            chains::release_after(agent, &earlier.id).await;
        }
    }
    Ok(())
}
