//! The folder in which Git keeps a workspace's repository.
//!
//! Git is not asked, because it believes a `.git` file. A command can write that file, and could so have any
//! folder made writable for the next Run. Here a pointer counts only if the other side bears it out.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::files;
use crate::platform::{self, Canonical};

const LONGEST_POINTER: u64 = 8192;

/// `workspace` is a real location, and so is the answer.
pub(super) fn of(workspace: &Path) -> Option<PathBuf> {
    let top = workspace.ancestors().find(|folder| folder.join(".git").exists())?;
    let entry = top.join(".git");
    let kind = entry.symlink_metadata().ok()?.file_type();
    if kind.is_dir() {
        return Some(entry);
    }
    let target = follow(&entry, "gitdir: ").filter(|_| kind.is_file())?;
    let shared = target.parent().filter(|folder| folder.ends_with("worktrees")).and_then(Path::parent);
    match shared {
        // A linked worktree, which its repository names in turn.
        Some(shared) if follow(&target.join("gitdir"), "") == Some(entry) => Some(shared.to_owned()),
        // A submodule, which is kept inside the Git folder of the repository around it.
        _ => target.starts_with(of(top.parent()?)?).then_some(target),
    }
    .filter(|folder| folder.join("HEAD").is_file() && folder.join("objects").is_dir())
}

/// The real location of the path that `file` holds after `prefix`.
fn follow(file: &Path, prefix: &str) -> Option<PathBuf> {
    let mut bytes = Vec::new();
    files::open_regular(file).ok()?.take(LONGEST_POINTER).read_to_end(&mut bytes).ok()?;
    let path = bytes.strip_prefix(prefix.as_bytes())?.trim_ascii_end();
    file.parent()?.join(platform::from_bytes(path)).canonical().ok()
}
