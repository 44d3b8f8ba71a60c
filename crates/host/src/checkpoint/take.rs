//! Taking a checkpoint: scan the folder, then read and store what has changed.

use std::io;
use std::path::Path;
use std::time::SystemTime;

use git2::ObjectType;
use parking_lot::Mutex;
use rayon::prelude::*;

use super::cache::{Folder, Node, Stamp};
use super::confined::{self, Content, OpenFolder};
use super::objects::{self, Writer};
use super::rules::Rules;
use super::scan::Scan;
use super::storage::CACHES;
use super::tree::{self, Entry, FOLDER, LEFT_OUT};
use super::{At, Checkpoint, Checkpoints, EMPTY, MOST_NAMED, Result, canonical};
use crate::platform;

const MOST_THREADS: usize = 8;
const STACK_BYTES: usize = 32 << 20;

impl Checkpoints {
    pub fn take(&self, folder: &Path) -> Result<Checkpoint> {
        let root = canonical(folder)?;
        let opened = self.storage.shared()?;
        let _turn = self.storage.lock_folder(&root)?;
        let objects = opened.repository.odb()?;
        let cache = self.storage.about(CACHES, &root);
        let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let reading = Reading {
            root: &root,
            writer: Writer::new(&self.storage, &objects),
            began: since_epoch.as_nanos().try_into().unwrap_or_default(),
            file_bytes: self.limits.file_bytes,
            left_out: Mutex::default(),
        };
        // A pool of its own, so that a large first checkpoint holds up no other folder's.
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
        let (found, is_cached) = pool.map_err(io::Error::other).at(&root)?.install(|| -> Result<_> {
            // The cache names objects, which went with its checkpoint if that was pruned.
            let old = Folder::load(&cache).filter(|old| old.id.is_some_and(|id| self.storage.mark_of(id).exists()));
            let scan = Scan::new(&root, self.skipped(&root)?, self.limits);
            let rules = Rules::above(&root, &self.excluded)?;
            let mut found = scan.folder(OpenFolder::open(&root).at(&root)?, &root, rules, old.as_ref(), 0)?;
            rayon::spawn(move || drop(old));
            let is_cached = found.id.is_some();
            if !is_cached {
                reading.folder(&OpenFolder::open(&root).at(&root)?, &root, &mut found)?;
            }
            Ok((found, is_cached))
        })?;
        reading.writer.finish()?;
        if let Some(tree) = found.id {
            self.storage.mark(tree)?;
        }
        if !is_cached && let Err(cause) = found.save(&cache) {
            tracing::warn!(%cause, "a stat cache could not be saved");
        }
        let mut left_out = reading.left_out.into_inner();
        left_out.sort_unstable();
        left_out.truncate(MOST_NAMED);
        Ok(Checkpoint { tree: found.id.map_or(EMPTY.into(), |tree| tree.to_string()), left_out })
    }
}

struct Reading<'a> {
    root: &'a Path,
    writer: Writer<'a>,
    /// In nanoseconds since the epoch.
    began: i64,
    file_bytes: u64,
    left_out: Mutex<Vec<String>>,
}

impl Reading<'_> {
    /// Gives the folder its id, unless all in it has vanished.
    fn folder(&self, opened: &OpenFolder, path: &Path, folder: &mut Folder) -> Result<()> {
        let stored = folder.entries.par_iter_mut().filter_map(|(name, node)| {
            let entry = self.entry(opened, name, path, node).transpose()?;
            Some(entry.map(|entry| (name.as_slice(), entry)))
        });
        let entries: Vec<_> = stored.collect::<Result<_>>()?;
        if !entries.is_empty() {
            folder.id = Some(tree::write(&self.writer, entries)?);
        }
        Ok(())
    }

    fn entry(&self, parent: &OpenFolder, name: &[u8], folder: &Path, node: &mut Node) -> Result<Option<Entry>> {
        let path = || folder.join(platform::from_bytes(name));
        match node {
            Node::Unread => match parent.read(name, self.file_bytes).at(path())? {
                Content::None => {}
                Content::LeftOut(stamp) => *node = Node::LeftOut(stamp),
                Content::Bytes(stamp, bytes) => {
                    let id = self.writer.put(ObjectType::Blob, &bytes)?;
                    let trusted = if stamp.is_settled(self.began) { stamp } else { Stamp::default() };
                    *node = Node::Stored { mode: stamp.mode, id, stamp: trusted };
                }
            },
            Node::Folder(inner) if inner.id.is_none() => match parent.folder(name) {
                Ok(opened) => self.folder(&opened, &path(), inner)?,
                Err(cause) if confined::is_gone(&cause) => *node = Node::Unread,
                Err(cause) => return Err(cause).at(path()),
            },
            _ => {}
        }
        Ok(match *node {
            Node::Unread => None,
            Node::Folder(Folder { id, .. }) => id.map(|id| Entry { mode: FOLDER, id }),
            Node::Stored { mode, id, .. } => Some(Entry { mode, id }),
            Node::LeftOut(stamp) => {
                let path = path();
                let shown = platform::shown(path.strip_prefix(self.root).unwrap_or(&path));
                self.left_out.lock().push(shown);
                Some(Entry { mode: LEFT_OUT, id: objects::hash(ObjectType::Blob, &stamp.to_bytes())? })
            }
        })
    }
}
