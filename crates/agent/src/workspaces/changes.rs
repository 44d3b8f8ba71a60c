//! Tells an Action's changes from everyone else's, and shows them.

use std::sync::Arc;
use std::time::SystemTime;

use api::{ChangeKind, Diff, FileChange};
use host::checkpoint::{self, Merged};
use work::changes::{self, Delta, Fate};
use work::{Fact, Item};

use crate::agent::Agent;
use crate::failure::Failure;
use crate::workspaces::checkpoints::Checkpoints;
use crate::workspaces::site::Site;
use crate::workspaces::worktrees;

const MAX_FILES: usize = 5_000;
const MAX_PATCH: usize = 2_000_000;

/// From now on, what changes in the canonical workspace is this Action's doing.
pub async fn open(site: &Site, number: u32) -> Result<(), Failure> {
    let item = site.item().await?;
    let action = item.action(number)?;
    if action.writes_in_place() && action.open_span().is_none() {
        open_from(site, number, site.checkpoint().await?).await?;
    }
    Ok(())
}

pub async fn open_from(site: &Site, number: u32, from: Option<String>) -> Result<(), Failure> {
    if let Some(from) = from
        && site.item().await?.action(number)?.writes_in_place()
    {
        site.record(Fact::Opened { action: number, from }).await?;
    }
    Ok(())
}

/// Records what the Action has changed.
pub async fn close(site: &Site, number: u32) -> Result<(), Failure> {
    close_at(site, number, None).await
}

/// Files that were written after `end` are left out.
pub async fn close_at(site: &Site, number: u32, end: Option<SystemTime>) -> Result<(), Failure> {
    let item = site.item().await?;
    let action = item.action(number)?;
    if action.worktree.is_some() {
        worktrees::refresh(&site.agent, &site.checkpoints, &item, Some(number)).await?;
    } else if let Some(span) = action.open_span() {
        let mut to = site.checkpoint().await?.unwrap_or_else(|| span.from.clone());
        let written_at =
            |path: &String| site.workspace.root().join(path).symlink_metadata().and_then(|it| it.modified());
        let is_later = |path: &String| end.is_some_and(|end| written_at(path).is_ok_and(|time| time > end));
        let (later, paths): (Vec<_>, Vec<_>) =
            site.checkpoints.changed(&span.from, &to).await?.into_iter().partition(is_later);
        if !later.is_empty() {
            site.record(Fact::Disowned { action: number, paths: later.iter().cloned().collect() }).await?;
            let from = span.from.clone();
            to = site.checkpoints.with(move |all| all.without(&from, &to, &later)).await?;
        }
        site.record(Fact::Closed { action: number, to, paths: paths.into_iter().collect() }).await?;
        if item.apart().is_some() {
            worktrees::refresh(&site.agent, &site.checkpoints, &item, None).await?;
        }
    }
    Ok(())
}

/// Of the item, less what is undone, or of one Action.
pub async fn diff(
    agent: &Arc<Agent>,
    item: &Item,
    action: Option<u32>,
    path: Option<String>,
    with_patch: bool,
) -> Result<Diff, Failure> {
    action.map(|number| item.action(number)).transpose()?;
    let checkpoints = Checkpoints::open(&agent.home, &item.contract.workspace).await?;
    let deltas = deltas(&checkpoints, item, action).await?;
    let (Some((from, _)), Some((_, last))) = (deltas.first().cloned(), deltas.last().cloned()) else {
        return item.unrecorded.as_ref().map_or(Ok(Diff::default()), |reason| Err(Failure::refused(reason)));
    };
    let show = move |all: &checkpoint::Checkpoints| {
        let (to, mixed) = match all.merge(&from, &deltas)? {
            Merged::Tree(to) => (to, false),
            Merged::Conflicts(_) => (last, true),
        };
        let files = all.changes(&from, &to, path.as_deref())?;
        let patch = with_patch.then(|| all.patch(&from, &to, path.as_deref(), MAX_PATCH)).transpose()?;
        Ok(Diff {
            count: files.len() as u64,
            added: files.iter().map(|file| file.added).sum(),
            removed: files.iter().map(|file| file.removed).sum(),
            files: files.into_iter().take(MAX_FILES).map(shown).collect(),
            truncated: patch.as_ref().is_some_and(|patch| patch.truncated),
            patch: patch.map(|patch| patch.text).unwrap_or_default(),
            mixed,
        })
    };
    checkpoints.with(show).await
}

/// What is still being written is shown as it now is.
async fn deltas(checkpoints: &Checkpoints, item: &Item, action: Option<u32>) -> Result<Vec<Delta>, Failure> {
    if let Some(tree) =
        item.worktree_of(action).filter(|tree| action.is_some() || !matches!(tree.fate, Fate::Merged { .. }))
    {
        let folder = std::path::Path::new(&tree.folder);
        let is_there = !tree.removed && folder.is_dir();
        return Ok(vec![if is_there { (tree.base.clone(), checkpoints.take(folder).await?) } else { tree.delta() }]);
    }
    let mut deltas = Vec::new();
    for span in changes::spans(item, action).into_iter().filter(|span| action.is_some() || !span.undone) {
        let to = match &span.to {
            Some(to) => to.clone(),
            None => checkpoints.take(item.folder().as_ref()).await?,
        };
        deltas.push((span.from.clone(), to));
    }
    Ok(deltas)
}

fn shown(checkpoint::FileChange { path, kind, added, removed, binary }: checkpoint::FileChange) -> FileChange {
    let kind = match kind {
        checkpoint::ChangeKind::Added => ChangeKind::Added,
        checkpoint::ChangeKind::Changed => ChangeKind::Changed,
        checkpoint::ChangeKind::Deleted => ChangeKind::Deleted,
    };
    FileChange { path, kind, added, removed, binary }
}
