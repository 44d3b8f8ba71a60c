//! `.worktreeinclude`: files that no checkpoint holds, such as `.env`, and that a worktree needs all the same.

use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use ignore::gitignore::Gitignore;
use tokio_util::sync::CancellationToken;

use super::checkout::is_real;
use super::error::at;
use super::{GitError, Result};
use crate::checkpoint::Checkpoints;
use crate::checkpoint::rules::{self, Rules};

const NAME: &str = ".worktreeinclude";

pub(super) struct Include<'a> {
    pub checkpoints: &'a Checkpoints,
    pub workspace: &'a Path,
    /// The top of the user's checkout, and of the worktree.
    pub source: &'a Path,
    pub top: &'a Path,
    pub abort: &'a CancellationToken,
}

impl Include<'_> {
    /// Follows the workspace's list and the one at the top of its repository. Returns the copies.
    pub fn copy(&self) -> Result<Vec<PathBuf>> {
        // A workspace that is a worktree itself passes its own copies on.
        let mut wanted = self.checkpoints.withheld(self.workspace)?;
        wanted.retain(|path| path.symlink_metadata().is_ok());
        for folder in [self.workspace].into_iter().chain((self.source != self.workspace).then_some(self.source)) {
            let list = folder.join(NAME);
            let patterns = rules::patterns(folder, &list, rules::read_patterns(&list).lines(), false)?;
            if !patterns.is_empty() {
                wanted.extend(self.listed(folder, &patterns)?);
            }
        }
        // A folder comes before what is in it.
        wanted.sort();
        let mut copies = Vec::new();
        for inside in wanted.iter().filter_map(|path| path.strip_prefix(self.source).ok()) {
            let copy = self.top.join(inside);
            let parent = copy.parent().unwrap_or(self.top);
            if copy.symlink_metadata().is_err() && is_real(parent) {
                fs::create_dir_all(parent).map_err(at(parent))?;
                self.duplicate(&self.source.join(inside), &copy)?;
                copies.push(copy);
            }
        }
        Ok(copies)
    }

    /// A folder that is listed and ignored as a whole stands for all in it.
    fn listed(&self, root: &Path, patterns: &Gitignore) -> Result<Vec<PathBuf>> {
        let mut found = Vec::new();
        // A folder without rules is ignored.
        let mut waiting = vec![(root.to_owned(), Some(Rules::above(root, &self.checkpoints.excluded)?), false)];
        while let Some((folder, rules, all_listed)) = waiting.pop() {
            let rules = rules.map(|rules| rules.inside(&folder, |name| folder.join(name).exists())).transpose()?;
            for (path, metadata) in self.entries(&folder)? {
                let is_listed = all_listed || patterns.matched(&path, metadata.is_dir()).is_ignore();
                if path.ends_with(".git") {
                    continue;
                } else if metadata.is_dir() {
                    match rules.as_ref().map(|rules| rules.admits_folder(&path)).transpose()?.flatten() {
                        None if is_listed => found.push(path),
                        inner => waiting.push((path, inner, is_listed)),
                    }
                } else if is_listed {
                    let is_admitted = rules.as_ref().map_or(Ok(false), |rules| rules.admits_file(&path))?;
                    if !is_admitted || metadata.len() > self.checkpoints.limits.file_bytes {
                        found.push(path);
                    }
                }
            }
        }
        Ok(found)
    }

    /// A link stays a link. Pipes and sockets are passed over.
    fn duplicate(&self, from: &Path, to: &Path) -> Result<()> {
        let mut waiting = vec![(from.to_owned(), from.symlink_metadata().map_err(at(from))?, to.to_owned())];
        while let Some((from, metadata, to)) = waiting.pop() {
            if metadata.is_symlink() {
                crate::platform::copy_link(&from, &to).map_err(at(&from))?;
            } else if metadata.is_file() {
                fs::copy(&from, &to).map_err(at(&from))?;
            } else if metadata.is_dir() {
                fs::create_dir(&to).map_err(at(&to))?;
                for (path, metadata) in self.entries(&from)? {
                    let copy = to.join(path.file_name().unwrap_or_default());
                    waiting.push((path, metadata, copy));
                }
            }
        }
        Ok(())
    }

    /// None of a folder that is closed to the user, such as a database's, or that has just vanished.
    fn entries(&self, folder: &Path) -> Result<Vec<(PathBuf, Metadata)>> {
        if self.abort.is_cancelled() {
            return Err(GitError::Aborted);
        }
        let listing = match fs::read_dir(folder) {
            Err(cause) if matches!(cause.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::NotFound) => {
                return Ok(Vec::new());
            }
            listing => listing.map_err(at(folder))?,
        };
        let entries = listing.flatten().filter_map(|entry| Some((entry.path(), entry.metadata().ok()?)));
        Ok(entries.filter(|(path, _)| path != self.top && !self.checkpoints.excluded.contains(path)).collect())
    }
}
