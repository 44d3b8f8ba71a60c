//! The private repository on disk: its layout, its locks and the list of the checkpoints that it keeps.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use git2::{Oid, Repository};

use super::{At, CheckpointError, EMPTY, Result};
use crate::files;
use crate::platform::{self, Canonical};

/// One empty file for each checkpoint, dated when it was last taken. It is made once all its objects are on disk.
pub(super) const TAKEN: &str = "taken";
pub(super) const CACHES: &str = "caches";
pub(super) const WITHHELD: &str = "withheld";
pub(super) const PACKS: &str = "objects/pack";
const LOCKS: &str = "locks";

const CONFIG: &str = "[core]\nbare = true\nrepositoryformatversion = 0\nfsyncObjectFiles = true\n\
                      ignoreCase = false\nprotectNTFS = false\nprotectHFS = false\n";
/// Outranks the user's global attributes, where a merge driver could settle a conflict by dropping one side.
const ATTRIBUTES: &str = "* merge\n";

#[derive(Debug)]
pub(crate) struct Storage {
    root: PathBuf,
}

/// The repository, which is not pruned while this lives.
pub(super) struct Opened {
    pub repository: Repository,
    _lock: Lock,
}

pub(crate) struct Lock(File);

impl Lock {
    /// `None` if someone else holds it.
    pub fn try_on(file: &File) -> std::io::Result<Option<Self>> {
        let file = file.try_clone()?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self(file))),
            Err(fs::TryLockError::WouldBlock) => Ok(None),
            Err(fs::TryLockError::Error(cause)) => Err(cause),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough: a child that is between fork and exec has a copy of the descriptor.
        let _ = self.0.unlock();
    }
}

impl Storage {
    pub(super) fn open(root: &Path) -> Result<Self> {
        files::create_private_dir(root).at(root)?;
        let root = root.canonical().at(root)?;
        // HEAD comes last, so a repository that has it is whole. Two makers at once write the same bytes.
        if !root.join("HEAD").exists() {
            for folder in [PACKS, "refs", "info", TAKEN, CACHES, WITHHELD, LOCKS] {
                fs::create_dir_all(root.join(folder)).at(&root)?;
            }
            for (name, text) in
                [("config", CONFIG), ("info/attributes", ATTRIBUTES), ("HEAD", "ref: refs/heads/none\n")]
            {
                files::write_atomically(&root.join(name), text.as_bytes()).at(&root)?;
            }
        }
        Ok(Self { root })
    }

    pub(super) fn root(&self) -> &Path {
        &self.root
    }

    /// Where something of the given kind is kept about a canonical folder.
    pub fn about(&self, kind: &str, folder: &Path) -> PathBuf {
        self.root.join(kind).join(key(folder))
    }

    pub(super) fn shared(&self) -> Result<Opened> {
        self.opened(File::lock_shared)
    }

    pub(super) fn exclusive(&self) -> Result<Opened> {
        self.opened(File::lock)
    }

    fn opened(&self, lock: fn(&File) -> std::io::Result<()>) -> Result<Opened> {
        let file = self.lock_file("objects")?;
        lock(&file).at(&self.root)?;
        let lock = Lock(file);
        Ok(Opened { repository: Repository::open_bare(&self.root)?, _lock: lock })
    }

    /// Keeps a checkpoint from seeing half of an `apply`.
    pub(super) fn lock_folder(&self, folder: &Path) -> Result<Lock> {
        // A lock file can never be removed safely, so folders share 256 of them.
        let file = self.lock_file(&format!("folder-{}", &key(folder)[..2]))?;
        file.lock().at(&self.root)?;
        Ok(Lock(file))
    }

    fn lock_file(&self, name: &str) -> Result<File> {
        let path = self.root.join(LOCKS).join(name);
        platform::open_lock(&path).at(path)
    }

    pub(super) fn mark(&self, tree: Oid) -> Result<()> {
        let path = self.mark_of(tree);
        let is_new = !path.exists();
        File::create(&path).and_then(|mark| mark.set_modified(SystemTime::now())).at(&path)?;
        if is_new {
            files::sync_folder(&self.root.join(TAKEN)).at(&path)?;
        }
        Ok(())
    }

    pub(super) fn mark_of(&self, tree: Oid) -> PathBuf {
        self.root.join(TAKEN).join(tree.to_string())
    }

    pub(super) fn checkpoint(&self, name: &str) -> Result<Oid> {
        let tree = Oid::from_str(name).ok().filter(|_| name.len() == EMPTY.len());
        let tree = tree.ok_or_else(|| CheckpointError::NotACheckpoint(name.into()))?;
        if name == EMPTY || self.mark_of(tree).exists() { Ok(tree) } else { Err(CheckpointError::Pruned(name.into())) }
    }
}

fn key(folder: &Path) -> String {
    files::digest_bytes(&platform::to_bytes(folder))
}
