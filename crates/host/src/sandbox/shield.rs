//! Which paths are closed to reading.

use std::path::{Path, PathBuf};

use crate::files::{self, Canonical};

/// Of the folders that hold a path, the innermost decides. All are real locations.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Shield {
    pub(super) denied: Vec<PathBuf>,
    pub(super) readable: Vec<PathBuf>,
}

impl Shield {
    pub fn admits(&self, path: &Path) -> bool {
        if self.denied.is_empty() {
            return true;
        }
        let path = real(path);
        let depth = |folders: &[PathBuf]| {
            folders.iter().filter(|folder| path.starts_with(folder)).map(|folder| folder.components().count()).max()
        };
        depth(&self.denied) <= depth(&self.readable)
    }

    pub fn admits_all_of(&self, folder: &Path) -> bool {
        let folder = real(folder);
        self.admits(&folder) && !self.denied.iter().any(|denied| denied.starts_with(&folder))
    }
}

/// `canonicalize` comes first, since only it mends letter case where the file system ignores that.
pub(super) fn real(path: &Path) -> PathBuf {
    path.canonical().or_else(|_| files::real_location(path)).unwrap_or_else(|_| path.to_owned())
}
