//! Keeps what Git is about to overwrite in a checkpoint, and brings it back.

use std::collections::HashSet;
use std::path::PathBuf;

use api::workbench::git::{GitDiscard, GitOutcome};
use host::checkpoint::{EMPTY, Sides};
use host::git::repository::{Change, Repository};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::Checkout;
use crate::Home;
use crate::failure::Failure;
use crate::ids::short_id;
use crate::workspaces::checkpoints::Checkpoints;

/// Of one of the user's folders with its worktrees.
const MOST_KEPT: usize = 50;

/// Worktrees of one folder share the list, and each has a turn of its own.
static WRITING: Mutex<()> = Mutex::new(());

#[derive(Clone, Serialize, Deserialize)]
struct Record {
    #[serde(flatten)]
    discard: GitDiscard,
    folder: PathBuf,
    before: String,
    /// `None` if the Agent died in between.
    after: Option<String>,
    /// All of the paths, until `after` is known.
    meant: Vec<String>,
}

fn file(home: &Home, user_folder: &str) -> PathBuf {
    home.workspace_data(user_folder).join("discards.json")
}

/// Newest first.
fn records(home: &Home, user_folder: &str) -> Vec<Record> {
    std::fs::read(file(home, user_folder))
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .unwrap_or_default()
}

/// Puts `record` in the place of the one with this id.
fn replace(checkout: &Checkout<'_>, id: &str, record: Option<Record>) -> Result<(), Failure> {
    let (home, _alone) = (&checkout.agent.home, WRITING.lock());
    let others = records(home, checkout.user_folder()).into_iter().filter(|other| other.discard.id != id);
    // One that may yet come to nothing pushes no other out.
    let room = MOST_KEPT + usize::from(record.as_ref().is_some_and(|record| record.after.is_none()));
    let all: Vec<_> = record.into_iter().chain(others).take(room).collect();
    let written = serde_json::to_vec(&all).map_err(std::io::Error::other);
    let written = written.and_then(|bytes| host::files::write_atomically(&file(home, checkout.user_folder()), &bytes));
    Ok(written.map_err(|cause| home.unusable(&cause))?)
}

pub(super) fn listed(checkout: &Checkout<'_>) -> Vec<GitDiscard> {
    let records = records(&checkout.agent.home, checkout.user_folder()).into_iter();
    records.filter(|record| record.folder == checkout.root()).map(|record| record.discard).collect()
}

/// Those that pruning must spare.
pub fn checkpoints(home: &Home, user_folder: &str) -> impl Iterator<Item = String> {
    records(home, user_folder).into_iter().flat_map(|record| record.after.into_iter().chain([record.before]))
}

/// From the checkpoint before a discard until the one after it.
pub(super) struct Keeping<'a> {
    checkout: &'a Checkout<'a>,
    checkpoints: Checkpoints,
    record: Record,
}

impl<'a> Keeping<'a> {
    /// Also gives the changes that are safe to overwrite, and the names of the others.
    pub async fn begin(
        checkout: &'a Checkout<'a>,
        repository: &Repository<'_>,
        changes: Vec<Change>,
    ) -> Result<(Self, Vec<Change>, Vec<String>), Failure> {
        let checkpoints = Checkpoints::open(&checkout.agent.home, checkout.user_folder()).await?;
        let before = checkpoints.take(checkout.root()).await?;
        let is_there = |change: &&Change| repository.location(change).symlink_metadata().is_ok_and(|it| !it.is_dir());
        let (tree, present) = (before.clone(), changes.iter().filter(is_there).map(Change::name).collect());
        let unheld = move |all: &host::checkpoint::Checkpoints| {
            Ok([all.lacks(&tree, present)?, all.left_out_changes(EMPTY, &tree)?].concat())
        };
        let unheld: HashSet<_> = checkpoints.with(unheld).await?.into_iter().collect();
        let (left, safe): (Vec<_>, Vec<_>) =
            changes.into_iter().partition(|change| change.is_repository || unheld.contains(&change.name()));
        let meant: Vec<_> = safe.iter().map(Change::name).collect();
        let id = short_id();
        let discard = GitDiscard { id, at: checkout.agent.clock.now(), paths: meant.iter().cloned().collect() };
        let record = Record { discard, folder: checkout.root().into(), before, after: None, meant };
        replace(checkout, &record.discard.id, Some(record.clone()))?;
        Ok((Self { checkout, checkpoints, record }, safe, left.iter().map(Change::name).collect()))
    }

    /// The discard's id, if a file changed. With `only_meant`, what others wrote meanwhile is no part of it.
    pub async fn end(self, only_meant: bool) -> Result<Option<String>, Failure> {
        let Self { checkout, checkpoints, mut record } = self;
        let after = after(&checkpoints, &record, only_meant).await?;
        record.discard.paths = checkpoints.changed(&record.before, &after).await?.into_iter().collect();
        let id = record.discard.id.clone();
        let kept = (after != record.before).then(|| Record { after: Some(after), meant: Vec::new(), ..record });
        let is_kept = kept.is_some();
        replace(checkout, &id, kept).map(|()| is_kept.then_some(id))
    }
}

async fn after(checkpoints: &Checkpoints, record: &Record, only_meant: bool) -> Result<String, Failure> {
    let (before, now) = (record.before.clone(), checkpoints.take(&record.folder).await?);
    let (meant, mut others): (HashSet<_>, _) =
        (record.meant.iter().collect(), checkpoints.changed(&before, &now).await?);
    others.retain(|path| only_meant && !meant.contains(path));
    if others.is_empty() {
        return Ok(now);
    }
    checkpoints.with(move |all| all.without(&before, &now, &others)).await
}

/// Later edits stay. Where they overlap, both versions are left in the file, between markers.
pub(super) async fn restore(checkout: &Checkout<'_>, id: &str) -> Result<GitOutcome, Failure> {
    let mut records = records(&checkout.agent.home, checkout.user_folder()).into_iter();
    let record =
        records.find(|record| record.discard.id == id && record.folder == checkout.root()).ok_or_else(|| {
            Failure::not_found(format!(
                "There is no discard {id} here. It may be restored already; the status lists the rest."
            ))
        })?;
    let checkpoints = Checkpoints::open(&checkout.agent.home, checkout.user_folder()).await?;
    let after = match record.after.clone() {
        Some(after) => after,
        None => after(&checkpoints, &record, true).await?,
    };
    let merge = move |all: &host::checkpoint::Checkpoints| {
        let now = all.take(&record.folder)?.tree;
        let sides = Sides { onto: "your later edit".into(), changes: vec!["what you discarded".into()] };
        let (merged, conflicts) = all.merge_with_markers(&now, &[(after, record.before)], &sides)?;
        all.apply(&record.folder, &now, &merged).map(|()| conflicts)
    };
    let conflicts = checkpoints.with(merge).await?.into_iter().collect();
    replace(checkout, id, None)?;
    Ok(GitOutcome { succeeded: true, conflicts, ..GitOutcome::default() })
}
