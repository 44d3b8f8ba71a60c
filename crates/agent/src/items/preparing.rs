//! Makes the folder in which an item or an Action works, which may mean a fetch and a set-up command.

use std::path::PathBuf;

use host::checkpoint::Sides;
use host::git::Start;
use work::changes::{self, Worktree};
use work::text::headline;
use work::{Action, Fact, Item};

use crate::delivery;
use crate::failure::Failure;
use crate::items::shift::Shift;
use crate::workspaces::site::Site;
use crate::workspaces::{carrying, worktrees};

/// The canonical workspace, which for an isolated item is made first if need be.
pub async fn ensure_workspace(shift: &Shift) -> Result<Site, Failure> {
    let item = shift.item().await?;
    let site = Site::of(&shift.agent, &item).await?;
    delivery::settle(&site, &item).await?;
    if item.pull().is_some() && item.worktree.is_none() && item.actions.is_empty() {
        return delivery::start_on_branch(shift, &site).await;
    }
    let Some(isolation) = item.contract.isolation.as_ref().filter(|_| item.worktree.is_none()) else { return Ok(site) };
    let place = worktrees::place(&shift.agent, &item, None);
    let worktree = match carrying::source(&site, &item).await? {
        Some(earlier) => {
            let copy = worktrees::make(shift, &site.in_worktree(&earlier)?, &place, Start::AsItIs).await?;
            let paths = site.checkpoints.changed(&earlier.base, &copy.tip).await?.into_iter().collect();
            Worktree { base: earlier.base, paths, ..copy }
        }
        None => worktrees::make(shift, &site, &place, isolation.base.clone().map_or(Start::AsItIs, Start::Ref)).await?,
    };
    Site::of(&shift.agent, &*site.record(Fact::Isolated { action: None, worktree }).await?).await
}

pub fn is_yet_to_make(item: &Item) -> bool {
    item.worktree.is_none() && (item.contract.isolation.is_some() || item.pull().is_some())
}

/// It starts from the canonical workspace as it is, with the worktrees of the Action's sources merged into it.
pub async fn ensure_worktree(shift: &Shift, canonical: &Site, action: &Action) -> Result<Site, Failure> {
    if let Some(worktree) = &action.worktree {
        return canonical.in_worktree(worktree);
    }
    let place = worktrees::place(&shift.agent, &*shift.item().await?, Some(action.number));
    let mut worktree = worktrees::make(shift, canonical, &place, Start::AsItIs).await?;
    let item = worktrees::refresh_sources(canonical, action).await?;
    let sources = changes::to_merge(&item, action);
    if !sources.is_empty() {
        let deltas: Vec<_> = sources.iter().map(|(_, tree)| tree.delta()).collect();
        let names = sources.iter().filter_map(|(number, _)| item.action(*number).ok()).map(name_in_markers);
        let sides = Sides { onto: "the workspace".into(), changes: names.collect() };
        let (folder, base) = (PathBuf::from(&worktree.folder), worktree.base.clone());
        let merge = move |all: &host::checkpoint::Checkpoints| {
            let (merged, conflicts) = all.merge_with_markers(&base, &deltas, &sides)?;
            all.apply(&folder, &base, &merged)?;
            Ok((all.take(&folder)?.tree, conflicts))
        };
        let (start, conflicts) = canonical.checkpoints.with(merge).await?;
        if conflicts.is_empty() {
            worktree = Worktree::new(worktree.folder, start);
        } else {
            let inside = sources.iter().flat_map(|(number, tree)| tree.contains.iter().chain([number]));
            (worktree.contains, worktree.conflicts) = (inside.copied().collect(), conflicts.into_iter().collect());
        }
    }
    let site = canonical.in_worktree(&worktree)?;
    canonical.record(Fact::Isolated { action: Some(action.number), worktree }).await?;
    Ok(site)
}

fn name_in_markers(source: &Action) -> String {
    format!("Action {} ({})", source.number, headline(&source.brief.objective, 50))
}
