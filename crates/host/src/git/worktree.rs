//! A folder of its own for isolated work, whose checkpoints merge with those of the workspace.

use std::fs;
use std::path::{Path, PathBuf};

use tokio_util::sync::CancellationToken;

use super::command::Git;
use super::error::at;
use super::include::Include;
use super::place::Place;
use super::{GitError, Layout, Result, blocking, checkout, layout, registry};
use crate::checkpoint::Checkpoints;
use crate::platform::Canonical;
use crate::process::Shell;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Start {
    /// With uncommitted and untracked changes.
    AsItIs,
    /// A branch, a tag or any other name of a commit.
    Ref(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Worktree {
    /// The counterpart of the workspace. It is canonical, and lies below the place.
    pub folder: PathBuf,
    /// The checkpoint of `folder` before any work, and so the base of a merge.
    pub base: String,
}

impl Worktree {
    /// `place` is a folder under the home for this worktree alone, which `shell` must be able to write.
    /// A finished worktree there is returned untouched, and a half-made one is made again.
    pub async fn create(
        shell: &Shell,
        checkpoints: &Checkpoints,
        workspace: &Path,
        place: &Path,
        start: Start,
        abort: &CancellationToken,
    ) -> Result<Self> {
        let real = workspace.canonical().ok().filter(|real| real.is_dir());
        let workspace = real.ok_or_else(|| GitError::MissingWorkspace(workspace.to_owned()))?;
        let (git, place) = (Git { shell, abort }, Place::at(place)?);
        let _claim = place.claim(abort).await?;
        if place.recorded()?.is_some() {
            return Self::open(&place.path);
        }
        clear(git, &workspace, &place).await?;
        let made = make(git, checkpoints, &workspace, &place, start).await;
        if made.is_err() {
            let git = Git { shell, abort: &CancellationToken::new() };
            if let Err(cause) = clear(git, &workspace, &place).await.and_then(|_| place.give_up()) {
                tracing::warn!(%cause, "a half-made worktree could not be removed");
            }
        }
        made
    }

    /// The worktree that was made at `place`. Unlike `create`, this never starts afresh.
    pub fn open(place: &Path) -> Result<Self> {
        let recorded = Place::at(place)?.recorded()?.filter(|worktree| worktree.folder.is_dir());
        recorded.ok_or_else(|| GitError::MissingWorktree(place.to_owned()))
    }

    /// For a copy that was put back. If its repository has dropped its entry since, it is parted from that name, which
    /// Git may give to another worktree. Its files and checkpoints serve as before, and `git` does not work in it.
    pub fn part_if_forgotten(place: &Path) -> Result<()> {
        for link in Place::at(place)?.contents()?.into_iter().map(|top| top.join(".git")) {
            let Some(entry) = layout::pointer(&link, "gitdir: ") else { continue };
            let back = layout::pointer(&entry.join("gitdir"), "").and_then(|back| back.canonical().ok());
            if entry.ancestors().nth(2).is_some_and(Path::exists) && back.as_ref() != Some(&link) {
                fs::write(&link, "gitdir: forgotten-by-its-repository\n").map_err(at(&link))?;
            }
        }
        Ok(())
    }

    /// Deletes the files, so checkpoint them first. Commits that only this worktree had get refs, which are
    /// returned. It may be repeated, and also clears up after a worktree that is missing or half made.
    pub async fn remove(shell: &Shell, workspace: &Path, place: &Path) -> Result<Vec<String>> {
        let (git, place) = (Git { shell, abort: &CancellationToken::new() }, Place::at(place)?);
        let _claim = place.claim(git.abort).await?;
        let kept = clear(git, workspace, &place).await?;
        place.give_up().map(|()| kept)
    }
}

async fn make(
    git: Git<'_>,
    checkpoints: &Checkpoints,
    workspace: &Path,
    place: &Place,
    start: Start,
) -> Result<Worktree> {
    let origin = origin(git, checkpoints, workspace, &start).await?;
    let is_checkout = origin.is_some();
    let source = origin.as_ref().map_or(workspace, |(layout, _)| &layout.top).to_owned();
    let inside = workspace.strip_prefix(&source).unwrap_or(workspace).to_owned();
    // Some tools take a project's name from its folder.
    let top = place.path.join(source.file_name().unwrap_or("workspace".as_ref()));
    let folder: PathBuf = top.join(&inside).components().collect();
    if let Some((layout, commit)) = origin {
        checkout::add(git, layout, commit, &top, &start).await?;
    }
    if !checkout::is_real(&folder) || (start != Start::AsItIs && !folder.is_dir()) {
        return Err(GitError::FolderNotInCommit(inside));
    }
    fs::create_dir_all(&folder).map_err(at(&folder))?;

    let (store, workspace, abort) = (checkpoints.clone(), workspace.to_owned(), git.abort.clone());
    let target = folder.clone();
    let ignored = blocking(move || {
        store.withhold(&target, &[])?;
        let mut ignored = Vec::new();
        if start == Start::AsItIs {
            checkout::mirror_ignore_files(&source, &top, &inside)?;
            ignored = checkout::mirror(&store, &workspace, &target)?;
        }
        let include = Include { checkpoints: &store, workspace: &workspace, source: &source, top: &top, abort: &abort };
        store.withhold(&target, &include.copy()?)?;
        Ok(ignored)
    });
    let ignored = ignored.await?;
    if is_checkout {
        checkout::track(git, &ignored).await?;
    }
    if git.abort.is_cancelled() {
        return Err(GitError::Aborted);
    }
    let (store, place) = (checkpoints.clone(), place.clone());
    blocking(move || {
        let worktree = Worktree { base: store.take(&folder)?.tree, folder };
        place.record(Some(&worktree)).map(|()| worktree)
    })
    .await
}

/// The repository and the commit to check out. Where there is none, the worktree is a plain copy.
async fn origin(
    git: Git<'_>,
    checkpoints: &Checkpoints,
    workspace: &Path,
    start: &Start,
) -> Result<Option<(Layout, String)>> {
    match (Layout::around(workspace, &checkpoints.excluded), start) {
        (None, Start::AsItIs) => Ok(None),
        (None, Start::Ref(name)) => Err(GitError::NotARepository { workspace: workspace.into(), name: name.clone() }),
        (Some(layout), Start::AsItIs) => Ok(git.commit(&layout.top, "HEAD").await?.map(|commit| (layout, commit))),
        (Some(layout), Start::Ref(name)) => {
            let commit = git.commit(&layout.top, name).await?.ok_or_else(|| GitError::UnknownRef(name.clone()))?;
            Ok(Some((layout, commit)))
        }
    }
}

/// Leaves the place empty and unknown to Git. Nothing is deleted until every commit is safe.
async fn clear(git: Git<'_>, workspace: &Path, place: &Place) -> Result<Vec<String>> {
    let (workspace, searched) = (workspace.to_owned(), place.clone());
    let entries = blocking(move || registry::entries(&workspace, &searched)).await?;
    let is_finished = place.recorded()?.is_some();
    if is_finished && entries.iter().any(registry::Entry::is_locked) {
        return Err(GitError::Locked(place.path.clone()));
    }
    let mut kept = Vec::new();
    for entry in &entries {
        match entry.keep_commits(git).await {
            // Git was cut off while it made this entry, so it cannot read it, and no commit was made there.
            Err(GitError::Failed { .. }) if entry.is_locked() => {}
            refs => kept.extend(refs?),
        }
    }
    if is_finished {
        place.record(None)?;
    }
    for entry in &entries {
        entry.drop(git).await?;
    }
    let place = place.clone();
    blocking(move || place.empty()).await.map(|()| kept)
}
