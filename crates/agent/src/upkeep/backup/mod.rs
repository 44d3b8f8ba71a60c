//! Copying a home into a folder, and putting such a copy back. Neither ever overwrites or deletes anything of the user's.

mod restore;
mod take;

use std::io;
use std::path::{Path, PathBuf};

use host::files::{self, Canonical};

pub use restore::{require_no_loss, restore};
pub use take::take;

use crate::home::WORKSPACES;

fn stamped(folder: &Path, name: &str) -> PathBuf {
    let first = format!("{name}-{}", chrono::Local::now().format("%Y-%m-%d-%H%M%S"));
    let names = [first.clone()].into_iter().chain((2..).map(|number| format!("{first}-{number}")));
    names.map(|name| folder.join(name)).find(|path| !path.exists()).unwrap_or_default()
}

/// Nothing, where there is no such folder.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Copies `inner` of each workspace's folder from one home, or backup, into another.
fn copy_of_each_workspace(from: &Path, to: &Path, inner: &str) -> io::Result<()> {
    entries(&from.join(WORKSPACES)).try_for_each(|about| {
        let copy = to.join(WORKSPACES).join(about.file_name().unwrap_or_default());
        files::copy_all(&about.join(inner), &copy.join(inner))
    })
}

fn real(path: &Path) -> PathBuf {
    path.canonical().unwrap_or_else(|_| path.to_owned())
}
