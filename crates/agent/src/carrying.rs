//! A follow-up that goes on in the unapplied work of the item before it, so that one Apply brings the work of both.

use std::sync::Arc;

use work::changes::Worktree;
use work::{Command, Fact, Item, LinkKind};

use crate::agent::Agent;
use crate::failure::Failure;
use crate::site::Site;
use crate::{chains, tidying, worktrees};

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

/// The worktree that the item's own is to be a copy of, with what the user has edited there since.
pub async fn source(site: &Site, item: &Item) -> Result<Option<Worktree>, Failure> {
    match forerunners(&site.agent, item).await?.first().filter(|earlier| earlier.apart().is_some()) {
        Some(earlier) => worktrees::refresh(&site.agent, &site.checkpoints, earlier, None).await.map(Some),
        None => Ok(None),
    }
}

/// Those whose work is in the item's worktree, and so in its changes.
async fn carried(agent: &Agent, item: &Item) -> Result<Vec<Item>, Failure> {
    let base = |item: &Item| item.worktree.as_ref().map(|tree| tree.base.clone());
    Ok(forerunners(agent, item).await?.into_iter().take_while(|earlier| base(earlier) == base(item)).collect())
}

/// What the user's folder has been given already, if they applied an earlier item by itself.
pub async fn applied_so_far(agent: &Agent, item: &Item) -> Result<Option<String>, Failure> {
    let applied = carried(agent, item).await?.into_iter().find(|earlier| earlier.apart().is_none());
    Ok(applied.and_then(|earlier| earlier.worktree).map(|tree| tree.tip))
}

/// The item has been applied, and with it what it carried.
pub async fn settle(agent: &Arc<Agent>, item: &Item) -> Result<(), Failure> {
    for earlier in carried(agent, item).await?.iter().filter(|earlier| earlier.apart().is_some()) {
        agent.change(&earlier.id, Command::Record(Fact::Applied)).await?;
        tidying::tidy(agent, &earlier.id).await;
        chains::release_after(agent, &earlier.id).await;
    }
    Ok(())
}
