//! Creating, renaming and trashing. None of them replaces anything, and a link is handled as itself.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::{BrowseError, failed, locate_entry};
use crate::Workspace;

/// With the folders that lead to it.
pub fn create(workspace: &Workspace, path: &str, is_folder: bool) -> Result<(), BrowseError> {
    let place = locate_entry(workspace, path)?;
    let make = || if is_folder { fs::create_dir(&place) } else { File::create_new(&place).map(drop) };
    make_way(&place).and_then(|()| make()).map_err(failed(path, "created"))
}

pub fn rename(workspace: &Workspace, path: &str, to: &str) -> Result<(), BrowseError> {
    let (old, new) = (locate_entry(workspace, path)?, locate_entry(workspace, to)?);
    old.symlink_metadata().map_err(failed(path, "renamed"))?;
    // Where names are blind to case, `a` is found at `A` and may still be renamed to it.
    let is_itself = !old.is_symlink() && !new.is_symlink() && old.canonicalize().ok() == new.canonicalize().ok();
    if new.symlink_metadata().is_ok() && !is_itself {
        return Err(BrowseError::Exists(to.into()));
    } else if new.starts_with(&old) && !is_itself {
        return Err(failed(path, "renamed")(io::Error::other("it cannot be moved into itself")));
    }
    make_way(&new).and_then(|()| fs::rename(old, &new)).map_err(failed(path, "renamed"))
}

/// To the system's trash, and never for good.
pub fn trash(workspace: &Workspace, path: &str) -> Result<(), BrowseError> {
    let place = locate_entry(workspace, path)?;
    place.symlink_metadata().map_err(failed(path, "moved to the trash"))?;
    trash::delete(place).map_err(|error| {
        let cause = std::error::Error::source(&error).map_or_else(|| error.to_string(), ToString::to_string);
        BrowseError::Untrashed { path: path.into(), cause }
    })
}

fn make_way(place: &Path) -> io::Result<()> {
    place.parent().map_or(Ok(()), fs::create_dir_all).map_err(|cause| match cause.kind() {
        io::ErrorKind::AlreadyExists => io::Error::other("a file stands where its folder would be"),
        _ => cause,
    })
}
