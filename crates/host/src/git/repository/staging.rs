//! Moves whole files between the folder and the index. Names go through standard input, as the bytes that they are.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use bstr::ByteSlice;

use super::{Change, Mark, Repository, Result, Side, records};
use crate::git::GitError;
use crate::git::error::at;
use crate::markers;

impl Repository<'_> {
    pub async fn stage(&self, changes: &[Change]) -> Result<()> {
        let is_unresolved =
            |change: &&Change| change.mark == Mark::Conflicted && markers::has_pair(&self.location(change));
        if let Some(change) = changes.iter().find(is_unresolved) {
            return Err(GitError::Unresolved(change.name()));
        }
        // First, since a folder or a link may now stand where these were.
        let (deleted, present): (Vec<_>, Vec<_>) = changes.iter().partition(|change| change.mark == Mark::Deleted);
        self.for_each(&["update-index", "--force-remove"], deleted).await?;
        self.for_each(&["update-index", "--add", "--remove", "--replace"], present).await
    }

    /// Both names of a renamed file go back.
    pub async fn unstage(&self, changes: &[Change]) -> Result<()> {
        let mut input = Vec::new();
        for Change { path, from, mark, committed, .. } in changes {
            let absent = format!("0 {}", "0".repeat(committed.fields().last().map_or(0, <[u8]>::len)));
            let is_new = matches!(mark, Mark::Added | Mark::Renamed);
            let own = (if is_new { absent.as_bytes() } else { committed.as_slice() }, path);
            for (entry, path) in [own].into_iter().chain(from.iter().map(|from| (committed.as_slice(), from))) {
                input.extend([entry, b"\t", path, b"\0"].concat());
            }
        }
        self.run(&["update-index", "-z", "--index-info"], &input).await.map(drop)
    }

    /// Makes the files what the index holds. It keeps no copy. Gives those that it left, since something that was
    /// not named stands in their place.
    pub async fn discard(&self, changes: &[Change]) -> Result<Vec<String>> {
        let (new, known): (Vec<_>, Vec<_>) =
            changes.iter().partition(|change| matches!(change.mark, Mark::Untracked | Mark::Added));
        for change in &new {
            self.delete(change)?;
        }
        let intended = new.into_iter().filter(|change| change.mark == Mark::Added);
        self.for_each(&["update-index", "--force-remove"], intended.collect()).await?;
        let (blocked, free): (Vec<_>, Vec<_>) = known.into_iter().partition(|change| self.is_blocked(change));
        self.for_each(&["checkout-index", "--force", "--index"], free).await?;
        Ok(blocked.into_iter().map(Change::name).collect())
    }

    /// Gives a file in conflict one side's version, which may be its deletion, and stages that. It keeps no copy.
    pub async fn resolve(&self, change: &Change, side: Side) -> Result<()> {
        let (name, stage) = (change.name(), if side == Side::Ours { "2" } else { "3" });
        let listed = self.run(&["ls-files", "--unmerged", "-z"], b"").await?;
        let ending = [b" ", stage.as_bytes(), b"\t", &change.path].concat();
        if self.is_blocked(change) {
            return Err(GitError::Blocked(name));
        } else if records(&listed).any(|record| record.ends_with(&ending)) {
            self.for_each(&["checkout-index", "--force", &format!("--stage={stage}")], vec![change]).await?;
        } else {
            self.delete(change)?;
        }
        self.for_each(&["update-index", "--add", "--remove"], vec![change]).await
    }

    async fn for_each(&self, command: &[&str], changes: Vec<&Change>) -> Result<()> {
        let names: Vec<u8> = changes.iter().flat_map(|change| change.path.iter().copied().chain([0])).collect();
        if !names.is_empty() {
            self.run(&[command, &["-z", "--stdin"]].concat(), &names).await?;
        }
        Ok(())
    }

    pub fn location(&self, change: &Change) -> PathBuf {
        self.top().join(change.path.to_path_lossy())
    }

    /// With the folders that this empties.
    fn delete(&self, change: &Change) -> Result<()> {
        let file = self.location(change);
        match fs::remove_file(&file) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(at(&file)(cause)),
            _ => drop(file.ancestors().skip(1).take_while(|above| *above != self.top()).try_for_each(fs::remove_dir)),
        }
        Ok(())
    }

    /// Git would delete a folder at the file's path, ignored files and all, or a file where it needs a folder.
    fn is_blocked(&self, change: &Change) -> bool {
        let file = self.location(change);
        let mut above = file.ancestors().skip(1).take_while(|above| *above != self.top());
        file.symlink_metadata().is_ok_and(|it| it.is_dir())
            || above.any(|folder| folder.symlink_metadata().is_ok_and(|it| !it.is_dir()))
    }
}
