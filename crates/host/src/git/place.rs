//! The folder under the home that holds one worktree, and the record of how far it has come.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bstr::ByteSlice;
use tokio_util::sync::CancellationToken;

use super::error::at;
use super::{GitError, Result, Worktree};
use crate::checkpoint::storage::Lock;
use crate::{files, platform};

/// Empty while the worktree is being made or removed. In between it holds the base, a line end and the folder.
const RECORD: &str = ".workcenter-start";
const RETRY: Duration = Duration::from_millis(10);
/// Levels of folders that are deleted in place.
const DEEPEST: usize = 64;

#[derive(Clone)]
pub(super) struct Place {
    /// Canonical.
    pub path: PathBuf,
}

impl Place {
    pub fn at(path: &Path) -> Result<Self> {
        Ok(Self { path: files::real_location(path).map_err(at(path))? })
    }

    /// Makes the folder if need be, and waits until nobody else works on it. One that holds other files is refused.
    pub async fn claim(&self, abort: &CancellationToken) -> Result<Lock> {
        files::create_private_dir(&self.path).map_err(at(&self.path))?;
        let lock = lock(&self.path, abort).await?;
        let record = self.path.join(RECORD);
        if !record.exists() {
            if !self.contents()?.is_empty() {
                return Err(GitError::Occupied(self.path.clone()));
            }
            File::create(&record).map_err(at(&record))?;
        }
        Ok(lock)
    }

    /// The worktree, if it was made to the end.
    pub fn recorded(&self) -> Result<Option<Worktree>> {
        let record = self.path.join(RECORD);
        let bytes = match fs::read(&record) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read.map_err(at(&record))?,
        };
        Ok(bytes.split_once_str("\n").map(|(base, folder)| Worktree {
            folder: self.path.join(platform::from_bytes(folder)),
            base: base.to_str_lossy().into_owned(),
        }))
    }

    pub fn record(&self, worktree: Option<&Worktree>) -> Result<()> {
        let bytes = worktree.map(|Worktree { folder, base }| {
            let folder = folder.strip_prefix(&self.path).unwrap_or(folder);
            [base.as_bytes(), b"\n", &platform::to_bytes(folder)].concat()
        });
        files::write_atomically(&self.path.join(RECORD), &bytes.unwrap_or_default()).map_err(at(&self.path))
    }

    /// All but the record.
    pub fn contents(&self) -> Result<Vec<PathBuf>> {
        let paths = fs::read_dir(&self.path).and_then(|listing| listing.map(|entry| Ok(entry?.path())).collect());
        let paths: Vec<PathBuf> = paths.map_err(at(&self.path))?;
        Ok(paths.into_iter().filter(|path| !path.ends_with(RECORD)).collect())
    }

    pub fn empty(&self) -> Result<()> {
        self.contents()?.iter().try_for_each(|path| delete(path).map_err(at(path)))
    }

    /// It must be empty.
    pub fn give_up(&self) -> Result<()> {
        fs::remove_file(self.path.join(RECORD)).and_then(|()| fs::remove_dir(&self.path)).map_err(at(&self.path))
    }
}

/// The lock leaves no file in the folder, and ends with the process.
pub(super) async fn lock(folder: &Path, abort: &CancellationToken) -> Result<Lock> {
    let opened = platform::open_folder_lock(folder).map_err(at(folder))?;
    loop {
        if let Some(lock) = Lock::try_on(&opened).map_err(at(folder))? {
            return Ok(lock);
        }
        abort.run_until_cancelled(tokio::time::sleep(RETRY)).await.ok_or(GitError::Aborted)?;
    }
}

/// Moves what lies deep to the top, since `remove_dir_all` recurses and a runaway tree would overflow the stack.
fn flatten(top: &Path) -> io::Result<()> {
    let mut waiting = vec![(top.to_owned(), 0)];
    while let Some((mut folder, mut depth)) = waiting.pop() {
        if depth == DEEPEST {
            [top, &folder].into_iter().chain(folder.parent()).try_for_each(platform::open_to_user)?;
            let moved = tempfile::tempdir_in(top)?.keep().join("deep");
            fs::rename(&folder, &moved)?;
            (folder, depth) = (moved, 0);
        }
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        waiting.extend(folders.map(|entry| (entry.path(), depth + 1)));
    }
    Ok(())
}

fn delete(path: &Path) -> io::Result<()> {
    // `remove_dir_all` takes a link too, and on Windows `remove_file` refuses one to a folder.
    let kind = path.symlink_metadata()?.file_type();
    if kind.is_symlink() {
        return fs::remove_dir_all(path);
    } else if !kind.is_dir() {
        return fs::remove_file(path);
    }
    flatten(path)?;
    fs::remove_dir_all(path).or_else(|_| {
        // Go and Bazel leave folders that may not be written.
        platform::open_to_user(path)?;
        fs::read_dir(path)?.try_for_each(|entry| delete(&entry?.path()))?;
        fs::remove_dir(path)
    })
}
