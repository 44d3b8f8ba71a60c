//! Fills a new worktree: the commit and its submodules from Git, then the uncommitted changes from a checkpoint.

use std::fs;
use std::path::{Path, PathBuf};

use super::command::{Git, text};
use super::error::at;
use super::index::Index;
use super::{GitError, Layout, Result, Start, place};
use crate::checkpoint::{CheckpointError, Checkpoints};
use crate::files;

/// Each submodule that the user has checked out becomes a worktree of their copy. That needs no network, and
/// finds commits that they have not pushed.
pub(super) async fn add(git: Git<'_>, source: Layout, commit: String, top: &Path, start: &Start) -> Result<()> {
    let mut waiting = vec![(source, commit, top.to_owned())];
    while let Some((source, commit, top)) = waiting.pop() {
        {
            // Git reads all entries when it adds one, and fails on one that is half written.
            let _turn = place::lock(&source.common, git.abort).await?;
            let arguments = ["worktree", "add", "--quiet", "--detach", "--no-checkout", text(&top)?, &commit];
            git.run(&source.top, &arguments, b"").await?;
        }
        git.run_in_checkout(&top, &["reset", "--quiet", "--hard", "--no-recurse-submodules"], b"").await?;
        let index = Layout::at(&top).and_then(|layout| Index::read(&layout));
        for (path, recorded) in index.ok_or_else(|| CheckpointError::Index(top.clone()))?.submodules {
            let Some(inner) = Layout::at(&source.top.join(&path)) else { continue };
            let name = if *start == Start::AsItIs { "HEAD" } else { &recorded };
            let Some(commit) = git.commit(&inner.top, name).await? else {
                return Err(GitError::SubmoduleLacksCommit { path: inner.top, commit: recorded });
            };
            waiting.push((inner, commit, top.join(path)));
        }
    }
    Ok(())
}

/// Makes the two obey the same rules where the workspace is the subfolder `inside` of its repository.
pub(super) fn mirror_ignore_files(source: &Path, top: &Path, inside: &Path) -> Result<()> {
    for name in inside.ancestors().skip(1).map(|above| above.join(".gitignore")) {
        let (theirs, ours) = (source.join(&name), top.join(&name));
        if ours.symlink_metadata().is_ok() {
            fs::remove_file(&ours).map_err(at(&ours))?;
        }
        if theirs.is_file() {
            fs::copy(&theirs, &ours).map_err(at(&theirs))?;
        }
    }
    Ok(())
}

/// Gives `folder` the files of the workspace. Returns those that the workspace tracks and the folder would ignore.
pub(super) fn mirror(checkpoints: &Checkpoints, workspace: &Path, folder: &Path) -> Result<Vec<PathBuf>> {
    let wanted = checkpoints.take(workspace)?.tree;
    let is_huge = |path: PathBuf| path.symlink_metadata().is_ok_and(|it| it.len() > checkpoints.limits.file_bytes);
    // `apply` leaves a huge file alone, but here one that the user has deleted or shrunk is only a copy.
    for path in checkpoints.left_out_changes(&checkpoints.take(folder)?.tree, &wanted)? {
        let copy = folder.join(&path);
        if is_huge(copy.clone()) && !is_huge(workspace.join(&path)) && is_real(copy.parent().unwrap_or(folder)) {
            fs::remove_file(&copy).map_err(at(&copy))?;
        }
    }
    checkpoints.apply(folder, &checkpoints.take(folder)?.tree, &wanted)?;
    let differing = checkpoints.changed_paths(&checkpoints.take(folder)?.tree, &wanted)?;
    let differing = differing.into_iter().map(|path| folder.join(path));
    Ok(differing.filter(|path| path.is_file() && !is_huge(path.clone())).collect())
}

/// Has the worktree's index name these files, as the user's does after `git add --force`.
pub(super) async fn track(git: Git<'_>, paths: &[PathBuf]) -> Result<()> {
    let layouts: Vec<_> = paths.iter().filter_map(|path| Some((Layout::around(path, &[])?.top, path))).collect();
    for group in layouts.chunk_by(|(one, _), (other, _)| one == other) {
        let names = group.iter().map(|(_, path)| text(*path)).collect::<Result<Vec<_>>>()?.join("\0") + "\0";
        git.run_in_checkout(&group[0].0, &["update-index", "--add", "-z", "--stdin"], names.as_bytes()).await?;
    }
    Ok(())
}

/// Whether the path leads through no link, so that what is written there stays in the worktree.
pub(super) fn is_real(path: &Path) -> bool {
    files::real_location(path).is_ok_and(|real| real == path)
}
