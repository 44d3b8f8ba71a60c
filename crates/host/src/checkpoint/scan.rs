//! The first half of a checkpoint: find every file and compare it with the cache, without reading any.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::cache::{Folder, Node, Stamp};
use super::confined::{self, OpenFolder, STAGING};
use super::rules::Rules;
use super::{At, CheckpointError, Limits, Result};
use crate::{drafts, platform};

/// A folder nested deeper is left out.
const DEEPEST: usize = 128;
/// Fewer names than this are not worth handing to another thread.
const BATCH: usize = 4;

pub(super) struct Scan<'a> {
    root: &'a Path,
    skipped: HashSet<OsString>,
    limits: Limits,
    entries: AtomicU64,
    bytes: AtomicU64,
}

/// Git's own folder, in any letter case, and ours.
pub(super) fn is_reserved(name: &[u8]) -> bool {
    name.eq_ignore_ascii_case(b".git") || name == STAGING.as_bytes()
}

impl<'a> Scan<'a> {
    pub fn new(root: &'a Path, skipped: HashSet<OsString>, limits: Limits) -> Self {
        Self { root, skipped, limits, entries: AtomicU64::new(0), bytes: AtomicU64::new(0) }
    }

    /// A folder comes back with its id only if all in it is as the cache has it.
    pub fn folder(
        &self,
        mut opened: OpenFolder,
        path: &Path,
        rules: Rules,
        old: Option<&Folder>,
        depth: usize,
    ) -> Result<Folder> {
        let names = opened.names().at(path)?;
        let rules =
            rules.inside(path, |name| names.binary_search_by(|it| it.as_slice().cmp(name.as_bytes())).is_ok())?;
        let look = |name: Vec<u8>| {
            let before = old.and_then(|old| old.get(&name));
            let node = self.entry(&opened, &name, path, &rules, before, depth).transpose()?;
            Some(node.map(|node| (name, node)))
        };
        let batch = if depth == 0 { 1 } else { BATCH };
        let entries: Vec<_> = names.into_par_iter().with_min_len(batch).filter_map(look).collect::<Result<_>>()?;
        let id = old.filter(|old| is_same(&old.entries, &entries)).and_then(|old| old.id);
        Ok(Folder { id, entries })
    }

    fn entry(
        &self,
        parent: &OpenFolder,
        name: &[u8],
        folder: &Path,
        rules: &Rules,
        before: Option<&Node>,
        depth: usize,
    ) -> Result<Option<Node>> {
        let path = folder.join(platform::from_bytes(name));
        // A merge would take a draft for a renamed file. Stored checkpoints may hold one, so its name is not reserved.
        if is_reserved(name) || drafts::is_draft(name) || self.skipped.contains(path.as_os_str()) {
            return Ok(None);
        }
        let stat = match parent.stat(name) {
            Ok(Some(stat)) => stat,
            Ok(None) => return Ok(None),
            Err(cause) if confined::is_denied(&cause) => {
                return Ok(rules.admits_file(&path)?.then_some(Node::LeftOut(Stamp::default())));
            }
            Err(cause) => return Err(cause).at(path),
        };
        let stamp = stat.stamp;
        if stat.is_folder {
            let Some(rules) = rules.admits_folder(&path)? else { return Ok(None) };
            self.count(0)?;
            let old = if let Some(Node::Folder(old)) = before { Some(old) } else { None };
            return match parent.folder(name) {
                Ok(_) if depth == DEEPEST => Ok(Some(Node::LeftOut(stamp))),
                Ok(opened) => {
                    let inner = self.folder(opened, &path, rules, old, depth + 1)?;
                    Ok((!inner.entries.is_empty()).then_some(Node::Folder(inner)))
                }
                Err(cause) if confined::is_denied(&cause) => Ok(Some(Node::LeftOut(stamp))),
                Err(cause) if confined::is_gone(&cause) => Ok(Some(Node::Unread)),
                Err(cause) => Err(cause).at(path),
            };
        }
        if stamp.mode == 0 || !rules.admits_file(&path)? {
            return Ok(None);
        } else if stamp.size > self.limits.file_bytes {
            return self.count(0).map(|()| Some(Node::LeftOut(stamp)));
        }
        self.count(stamp.size)?;
        Ok(Some(match before {
            Some(&Node::Stored { mode, id, stamp: known }) if known == stamp => Node::Stored { mode, id, stamp },
            _ => Node::Unread,
        }))
    }

    fn count(&self, bytes: u64) -> Result<()> {
        let entries = self.entries.fetch_add(1, Ordering::Relaxed) + 1;
        let bytes = self.bytes.fetch_add(bytes, Ordering::Relaxed) + bytes;
        if entries > self.limits.entries || bytes > self.limits.total_bytes {
            return Err(CheckpointError::TooLarge { folder: self.root.to_owned(), limits: self.limits });
        }
        Ok(())
    }
}

/// Only an entry that the cache has by the same name is stored already, so equal counts mean equal names.
fn is_same(old: &[(Vec<u8>, Node)], new: &[(Vec<u8>, Node)]) -> bool {
    let is_known = |node: &Node| matches!(node, Node::Stored { .. } | Node::Folder(Folder { id: Some(_), .. }));
    old.len() == new.len() && new.iter().all(|(_, node)| is_known(node))
}
