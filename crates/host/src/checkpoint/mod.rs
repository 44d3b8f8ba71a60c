//! Checkpoints: the content of a folder at one moment, named by its tree hash and kept in a private Git repository.
//!
//! Every function blocks. Any number of threads, handles and processes may use one repository at once.

mod apply;
mod cache;
mod confined;
mod diff;
mod error;
mod merge;
mod objects;
mod paths;
mod plan;
mod prune;
pub(crate) mod rules;
mod scan;
pub(crate) mod storage;
mod take;
#[cfg(test)]
mod tests;
mod tree;
mod withheld;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use error::CheckpointError;
pub use merge::{Sides, is_unresolved};

use error::At;
use storage::Storage;

use crate::platform::Canonical;

pub type Result<T> = std::result::Result<T, CheckpointError>;

/// The checkpoint of a folder with nothing in it. Every repository has it.
pub const EMPTY: &str = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
/// How many names [`Checkpoint::left_out`] holds at most.
pub const MOST_NAMED: usize = 100;

#[derive(Debug, Clone)]
pub struct Checkpoints {
    storage: Arc<Storage>,
    /// Canonical. The repository itself is one of them.
    pub(crate) excluded: Arc<[PathBuf]>,
    pub(crate) limits: Limits,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// A larger file is left out.
    pub file_bytes: u64,
    /// A folder with more files and folders that are not ignored is refused.
    pub entries: u64,
    /// So is one in which they hold more than this.
    pub total_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { file_bytes: 50_000_000, entries: 500_000, total_bytes: 5_000_000_000 }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Checkpoint {
    pub tree: String,
    /// Huge or unreadable. Their content is not kept, but a change of their size or times does change `tree`.
    pub left_out: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileChange {
    pub path: String,
    pub kind: ChangeKind,
    pub added: u64,
    pub removed: u64,
    /// Lines were not counted: the file is binary, very large or left out.
    pub binary: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChangeKind {
    Added,
    Changed,
    Deleted,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Patch {
    pub text: String,
    pub truncated: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Merged {
    Tree(String),
    Conflicts(Vec<String>),
}

impl Checkpoints {
    /// Makes the repository if need be. Whatever lies at an `excluded` path inside a folder is neither read nor written.
    pub fn open(repository: &Path, excluded: &[PathBuf]) -> Result<Self> {
        let storage = Storage::open(repository)?;
        let mut real = vec![storage.root().to_owned()];
        for path in excluded {
            real.push(crate::files::real_location(path).at(path)?);
        }
        Ok(Self { storage: Arc::new(storage), excluded: real.into(), limits: Limits::default() })
    }

    #[cfg(test)]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Whether the checkpoint is still kept.
    pub fn has(&self, tree: &str) -> bool {
        self.storage.checkpoint(tree).is_ok()
    }
}

fn canonical(folder: &Path) -> Result<PathBuf> {
    match folder.canonical() {
        Ok(real) if real.is_dir() => Ok(real),
        Err(cause) if cause.kind() == std::io::ErrorKind::PermissionDenied => Err(cause).at(folder),
        _ => Err(CheckpointError::MissingFolder(folder.to_owned())),
    }
}
