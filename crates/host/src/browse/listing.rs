//! One folder's entries, in the order of a file manager.

use std::fs::{self, DirEntry};

use super::{BrowseError, failed, locate};
use crate::{PathError, Workspace};

pub(super) const MOST_ENTRIES: usize = 5_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Folder,
    File,
    /// A link that leads out of the workspace.
    Outside,
    /// A broken link, a pipe, a device, or a name that is not UTF-8.
    Other,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub name: String,
    pub kind: Kind,
    pub is_link: bool,
}

#[derive(Debug)]
pub struct Listing {
    /// The first of them, folders before the rest.
    pub entries: Vec<Entry>,
    pub total: usize,
}

pub fn list(workspace: &Workspace, path: &str) -> Result<Listing, BrowseError> {
    let (mut first, mut total) = (Vec::new(), 0);
    for found in fs::read_dir(locate(workspace, path)?).map_err(failed(path, "listed"))? {
        let entry = describe(workspace, &found.map_err(failed(path, "listed"))?);
        if entry.name == ".git" {
            continue;
        }
        total += 1;
        first.push((entry.kind != Kind::Folder, order(&entry.name), entry));
        if first.len() == 2 * MOST_ENTRIES {
            first.select_nth_unstable(MOST_ENTRIES);
            first.truncate(MOST_ENTRIES);
        }
    }
    first.sort_unstable();
    Ok(Listing { entries: first.into_iter().take(MOST_ENTRIES).map(|(.., entry)| entry).collect(), total })
}

/// Only a link costs a look of its own.
fn describe(workspace: &Workspace, found: &DirEntry) -> Entry {
    let own = found.file_type().ok();
    let is_link = own.is_some_and(|own| own.is_symlink());
    let name = match found.file_name().into_string() {
        Ok(name) => name,
        Err(name) => return Entry { name: name.to_string_lossy().into(), kind: Kind::Other, is_link },
    };
    let target = match is_link.then(|| workspace.confine(&found.path().to_string_lossy())) {
        None => own,
        Some(Err(PathError::Outside { .. })) => return Entry { name, kind: Kind::Outside, is_link },
        Some(real) => real.ok().and_then(|real| real.metadata().ok()).map(|target| target.file_type()),
    };
    let kind = match target {
        Some(target) if target.is_dir() => Kind::Folder,
        Some(target) if target.is_file() => Kind::File,
        _ => Kind::Other,
    };
    Entry { name, kind, is_link }
}

/// Blind to case, and with each number led by its length, so that 9 comes before 10.
fn order(name: &str) -> Vec<u8> {
    let mut key = Vec::with_capacity(name.len() + 4);
    for run in name.to_lowercase().as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        let zeros = run.iter().take_while(|byte| **byte == b'0').count();
        if run[0].is_ascii_digit() {
            key.extend([b'0', u8::try_from(run.len() - zeros).unwrap_or(u8::MAX)]);
        }
        key.extend(&run[zeros..]);
    }
    key
}
