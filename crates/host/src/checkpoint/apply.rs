//! Turns a folder's files from one checkpoint into another: all of them, or none.

use std::path::Path;
use std::{fs, io};

use bstr::ByteSlice;
use git2::Repository;

use super::confined::{OpenFolder, STAGING, Stat};
use super::plan::{Step, Target};
use super::rules::Rules;
use super::tree::{self, EXECUTABLE, Entry, FILE, LINK};
use super::{At, CheckpointError, Checkpoints, Result, canonical};

/// Past this many steps, only files that replace others are flushed to disk one by one.
const MOST_FLUSHED: usize = 200;

impl Checkpoints {
    /// Writes only the files that differ. Paths in [`Checkpoints::left_out_changes`] stay as they are, or refuse.
    pub fn apply(&self, folder: &Path, from: &str, to: &str) -> Result<()> {
        let root = canonical(folder)?;
        let (opened, changes) = self.compare(from, to)?;
        let _turn = self.storage.lock_folder(&root)?;
        let folder = OpenFolder::open(&root).at(&root)?;
        let target =
            Target { root: &root, opened: &folder, excluded: &self.excluded, file_bytes: self.limits.file_bytes };
        let steps = target.plan(&changes)?;
        let staging = root.join(STAGING);
        match fs::remove_dir_all(&staging) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause).at(staging),
            _ if steps.is_empty() => return Ok(()),
            _ => {}
        }
        folder.make_staging().at(&root)?;
        let writing = Writing {
            repository: &opened.repository,
            staging: folder.folder(STAGING.as_bytes()).at(&staging)?,
            flush_all: steps.len() <= MOST_FLUSHED,
            target,
        };
        let outcome = writing.all(&steps);
        // On Windows a folder that is open cannot be removed.
        drop(writing);
        let _ = fs::remove_dir_all(&staging);
        outcome
    }
}

struct Writing<'a> {
    repository: &'a Repository,
    target: Target<'a>,
    staging: OpenFolder,
    flush_all: bool,
}

impl Writing<'_> {
    fn all(&self, steps: &[Step]) -> Result<()> {
        // A full disk shows here, before the folder has changed.
        for (number, step) in steps.iter().enumerate() {
            if let Some(entry) = step.change.to {
                self.draft(&number.to_string(), entry, step)?;
            }
        }
        let mut done = Vec::new();
        let Err(cause) = self.commit(steps, &mut done) else { return Ok(()) };
        let stuck = done.into_iter().rev().filter(|step| self.take_back(step).is_err());
        let paths: Vec<_> = stuck.map(|step| step.change.path.to_string()).collect();
        Err(if paths.is_empty() { cause } else { CheckpointError::HalfApplied { cause: cause.into(), paths } })
    }

    fn commit<'s>(&self, steps: &'s [Step], done: &mut Vec<&'s Step<'s>>) -> Result<()> {
        let deletions = steps.iter().filter(|step| step.change.to.is_none());
        let (first, last): (Vec<_>, Vec<_>) =
            deletions.partition(|step| step.makes_way || is_ignore_file(&step.change.path));
        for step in first {
            self.delete(&step.change.path, step.found.as_ref())?;
            done.push(step);
        }
        for (number, step) in steps.iter().enumerate().filter(|(_, step)| step.change.to.is_some()) {
            self.place(&number.to_string(), &step.change.path, step.found.as_ref())?;
            done.push(step);
        }
        // A file also drops out of a checkpoint by becoming ignored or leaving Git's index, and nobody meant to delete it.
        let rules = Rules::above(self.target.root, self.target.excluded)?;
        for step in last {
            if !rules.ignores_below(self.target.root, &self.target.full(&step.change.path))? {
                self.delete(&step.change.path, step.found.as_ref())?;
                done.push(step);
            }
        }
        Ok(())
    }

    fn take_back(&self, step: &Step) -> Result<()> {
        let path = &step.change.path;
        let written = step.change.to.and_then(|_| Stat::at(&self.target.full(path)).ok());
        match step.change.from.filter(|_| step.found.is_some()) {
            None => self.delete(path, written.as_ref()),
            Some(entry) => {
                let name = uuid::Uuid::new_v4().to_string();
                self.draft(&name, entry, step).and_then(|()| self.place(&name, path, written.as_ref()))
            }
        }
    }

    fn draft(&self, name: &str, entry: Entry, step: &Step) -> Result<()> {
        let (blob, full) = (self.repository.find_blob(entry.id)?, self.target.full(&step.change.path));
        if entry.mode == LINK {
            return self.staging.make_link(name.as_bytes(), blob.content(), &full).at(full);
        }
        let replaced = step.found.as_ref().filter(|old| matches!(old.stamp.mode, FILE | EXECUTABLE));
        let file = self.staging.make_file(name.as_bytes(), blob.content(), entry.mode, replaced).at(&full)?;
        if self.flush_all || replaced.is_some() {
            file.sync_all().at(&full)?;
        }
        Ok(())
    }

    fn place(&self, draft: &str, path: &[u8], expected: Option<&Stat>) -> Result<()> {
        let full = self.target.full(path);
        let (parent, name) = self.target.opened.parent_of(path, true).at(&full)?;
        if parent.stat(name).at(&full)?.is_some_and(|stat| stat.is_folder) {
            remove_empty(&parent, name).at(&full)?;
        }
        self.require_unchanged(&parent, name, path, expected)?;
        self.staging.rename(draft.as_bytes(), &parent, name).at(&full)?;
        self.flush(&parent);
        Ok(())
    }

    fn delete(&self, path: &[u8], expected: Option<&Stat>) -> Result<()> {
        let full = self.target.full(path);
        let (parent, name) = self.target.opened.parent_of(path, false).at(&full)?;
        self.require_unchanged(&parent, name, path, expected)?;
        parent.remove(name).at(&full)?;
        self.flush(&parent);
        drop(parent);
        // Folders that this emptied go too. The first that holds something ends it.
        let _ = tree::folders_above(path).rev().try_for_each(|above| {
            let (parent, name) = self.target.opened.parent_of(above, false)?;
            parent.remove_folder(name)
        });
        Ok(())
    }

    /// The user's editor takes no lock, and may have saved since the plan was made.
    fn require_unchanged(&self, parent: &OpenFolder, name: &[u8], path: &[u8], expected: Option<&Stat>) -> Result<()> {
        let now = parent.stat(name).at(self.target.full(path))?;
        // Replacing one hard link moves the change time of the others, so that is not compared.
        let key = |stat: &Stat| (stat.stamp.inode, stat.stamp.size, stat.stamp.modified);
        if now.as_ref().map(key) == expected.map(key) {
            return Ok(());
        }
        Err(CheckpointError::Diverged(vec![path.to_str_lossy().into_owned()]))
    }

    fn flush(&self, folder: &OpenFolder) {
        // Some file systems cannot flush a folder, and the step is done either way.
        if self.flush_all {
            let _ = folder.flush();
        }
    }
}

fn is_ignore_file(path: &[u8]) -> bool {
    path.rsplit_str("/").next() == Some(b".gitignore")
}

/// Removes a folder that holds nothing but folders.
fn remove_empty(parent: &OpenFolder, name: &[u8]) -> io::Result<()> {
    let mut folder = parent.folder(name)?;
    for inner in folder.names()? {
        remove_empty(&folder, &inner)?;
    }
    drop(folder);
    parent.remove_folder(name)
}
