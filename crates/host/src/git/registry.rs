//! The entries by which repositories know a worktree: finding them, keeping their commits, and dropping them.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::command::Git;
use super::error::at;
use super::place::{self, Place};
use super::{Layout, Result, layout};
use crate::files;

/// No branch, so nothing lists, pushes or fetches these unasked.
const KEPT: &str = "refs/workcenter/kept";

pub(super) struct Entry {
    common: PathBuf,
    own: PathBuf,
}

/// Those of the worktree and of its submodules. Either side may be gone, so both are asked.
pub(super) fn entries(workspace: &Path, place: &Place) -> Result<Vec<Entry>> {
    let theirs = Layout::around(&files::real_location(workspace).map_err(at(workspace))?, &[]);
    let checkouts = place.contents()?.into_iter().filter_map(|top| Layout::at(&top)).chain(theirs);
    let commons: BTreeSet<_> = checkouts.flat_map(Layout::with_submodules).map(|layout| layout.common).collect();
    let leads_here = |own: &PathBuf| {
        let target = layout::pointer(&own.join("gitdir"), "").and_then(|target| files::real_location(&target).ok());
        target.is_some_and(|target| target.starts_with(&place.path))
    };
    let mut entries = Vec::new();
    for common in commons {
        let listed = fs::read_dir(common.join("worktrees")).into_iter().flatten().flatten().map(|entry| entry.path());
        entries.extend(listed.filter(leads_here).map(|own| Entry { common: common.clone(), own }));
    }
    Ok(entries)
}

impl Entry {
    /// By the user, or by Git while it makes the entry.
    pub fn is_locked(&self) -> bool {
        self.own.join("locked").exists()
    }

    /// Gives a ref to each line of commits that only this worktree's HEAD or its reflog leads to, and returns them.
    pub async fn keep_commits(&self, git: Git<'_>) -> Result<Vec<String>> {
        let mut visited = String::new();
        for how in ["--no-walk", "--walk-reflogs"] {
            visited +=
                &git.run(&self.own, &["--git-dir=.", "rev-list", "--ignore-missing", how, "HEAD", "--"], b"").await?;
        }
        let only_here = [
            "--git-dir=.",
            "rev-list",
            "--ignore-missing",
            "--parents",
            "--stdin",
            "--not",
            "--glob=refs/*",
            "HEAD",
            "--",
        ];
        let lines = git.run(&self.common, &only_here, visited.as_bytes()).await?;
        let parents: HashSet<_> = lines.lines().flat_map(|line| line.split(' ').skip(1)).collect();
        let mut kept = Vec::new();
        for tip in lines.lines().filter_map(|line| line.split(' ').next()).filter(|id| !parents.contains(id)) {
            let name = format!("{KEPT}/{tip}");
            git.run(&self.common, &["--git-dir=.", "update-ref", &name, tip], b"").await?;
            kept.push(name);
        }
        Ok(kept)
    }

    /// `git worktree remove` refuses an entry that is half made, and `prune` would drop the user's own ones too.
    pub async fn drop(&self, git: Git<'_>) -> Result<()> {
        let _turn = place::lock(&self.common, git.abort).await?;
        // Without this file Git passes over the rest, should a crash leave some.
        fs::remove_file(self.own.join("gitdir")).and_then(|()| fs::remove_dir_all(&self.own)).map_err(at(&self.own))
    }
}
