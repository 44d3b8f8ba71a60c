//! Gives an item a worktree that stands on its branch, and keeps that in step with its commit.

use std::path::Path;

use host::git::Start;
use work::changes::{self, Span, Worktree};
use work::pull::PullFact;
use work::{Fault, FaultKind, Item};

use super::shells::BranchShells;
use super::{note, pull_of};
use crate::failure::Failure;
use crate::items::shift::Shift;
use crate::workspaces::site::Site;
use crate::workspaces::worktrees;

/// After a crash in the middle of a reset or a merge.
pub async fn settle(site: &Site, item: &Item) -> Result<(), Failure> {
    let Some(commit) = item.pull.as_ref().filter(|pull| pull.unsettled).and_then(|pull| pull.commit.as_ref()) else {
        return Ok(());
    };
    let shells = BranchShells::of(site).await?;
    let settled = shells.stand_on(commit, false).await;
    shells.close().await;
    settled
}

/// Starts from the branch as the forge has it, so that no commit or edit of the user's gets into the pull request.
/// What the item has done somewhere else is carried over.
pub async fn start_on_branch(shift: &Shift, from: &Site) -> Result<Site, Failure> {
    let item = shift.item().await?;
    let pull = pull_of(&item)?;
    let branch = pull.branch.as_ref().filter(|_| pull.number.is_some()).unwrap_or(&pull.route.base);
    let shells = BranchShells::of(from).await?;
    let commit = shells.fetch_existing(branch, &shift.abort).await;
    shells.close().await;
    let commit = commit?;

    let deltas = match item.apart() {
        Some(_) => vec![worktrees::refresh(&shift.agent, &from.checkpoints, &item, None).await?.delta()],
        None => {
            let spans = changes::spans(&item, None).into_iter().filter(|span| !span.undone);
            spans.filter_map(Span::delta).collect()
        }
    };
    if let Some(reason) = &item.unrecorded {
        return Err(unfit(format!("This item's changes cannot be told from yours. {reason} Deliver the files.")));
    }
    let origin = Site { workspace: host::Workspace::open(from.user_folder.as_ref())?, ..from.clone() };
    let place = worktrees::branch_place(&shift.agent, &item.id);
    let mut worktree = worktrees::make(shift, &origin, &place, Start::Ref(commit.clone())).await?;
    if !deltas.is_empty() {
        let deltas = from.checkpoints.joined(deltas).await?;
        let landed = from.checkpoints.land(Path::new(&worktree.folder), deltas).await?.map_err(|paths| {
            unfit(format!(
                "This item's changes do not fit {branch} as the forge has it, in {paths}. They overlap with edits or \
                 commits that are only in your folder, or with newer ones there. Commit and push yours, then resume; \
                 or deliver the files. The work is kept."
            ))
        })?;
        if !landed.left.is_empty() {
            return Err(unfit(format!(
                "These are too large to be carried to the branch: {}. Deliver the files.",
                landed.left.join(", ")
            )));
        }
        worktree = Worktree { tip: landed.checkpoint, paths: landed.paths.into_iter().collect(), ..worktree };
    }
    Site::of(&shift.agent, &*note(&shift.agent, &item.id, PullFact::Seated { worktree, commit }).await?).await
}

fn unfit(message: String) -> Failure {
    Fault::new(FaultKind::Forge, message).into()
}
