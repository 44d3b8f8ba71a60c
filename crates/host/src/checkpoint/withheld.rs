//! Paths that stay out of a folder's checkpoints whatever its ignore files come to say.
//!
//! A list holds the folder and then the paths, with a NUL between each two.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::storage::WITHHELD;
use super::{At, Checkpoints, Result};
use crate::{files, platform};

impl Checkpoints {
    /// Replaces the list of a canonical folder. The paths are absolute.
    pub(crate) fn withhold(&self, folder: &Path, paths: &[PathBuf]) -> Result<()> {
        let _unpruned = self.storage.shared()?;
        let list = self.storage.about(WITHHELD, folder);
        let paths = [folder].into_iter().chain(paths.iter().map(PathBuf::as_path));
        let paths: Vec<_> = paths.map(platform::to_bytes).collect();
        files::write_atomically(&list, &paths.join(&0)).at(list)
    }

    pub(crate) fn withheld(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let list = self.storage.about(WITHHELD, folder);
        match fs::read(&list) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            read => Ok(paths(&read.at(list)?).skip(1).collect()),
        }
    }

    pub(super) fn skipped(&self, root: &Path) -> Result<HashSet<OsString>> {
        Ok(self.excluded.iter().cloned().chain(self.withheld(root)?).map(OsString::from).collect())
    }
}

/// Whether the folder that a list is about is gone.
pub(super) fn is_orphaned(list: &Path) -> bool {
    fs::read(list).is_ok_and(|list| paths(&list).next().is_some_and(|folder| matches!(fs::exists(folder), Ok(false))))
}

fn paths(list: &[u8]) -> impl Iterator<Item = PathBuf> {
    list.split(|byte| *byte == 0).map(|path| platform::from_bytes(path).into_owned())
}
