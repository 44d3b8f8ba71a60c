//! Before `apply` writes anything: what is still to be done, and whether all of it can be.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use git2::ObjectType;

use super::confined::{self, Content, OpenFolder, Stat};
use super::scan::is_reserved;
use super::tree::{self, Change, Entry, LEFT_OUT};
use super::{At, CheckpointError, Result, objects};
use crate::platform;

pub(super) struct Step<'a> {
    pub change: &'a Change,
    /// The file that is replaced or deleted, as it was when it was checked.
    pub found: Option<Stat>,
    /// A deletion that a write depends on.
    pub makes_way: bool,
}

enum Found {
    Nothing,
    File(Entry, Stat),
    Obstacle,
}

pub(super) struct Target<'a> {
    pub root: &'a Path,
    pub opened: &'a OpenFolder,
    pub excluded: &'a [PathBuf],
    pub file_bytes: u64,
}

/// The paths that change, as sets. Some file systems take two letter cases for one name.
struct Paths<'a> {
    deleted: HashSet<&'a [u8]>,
    deleted_in_any_case: HashMap<Vec<u8>, &'a Change>,
    written_in_any_case: HashSet<Vec<u8>>,
    above_written_in_any_case: HashSet<Vec<u8>>,
}

impl<'a> Paths<'a> {
    fn of(changes: &[&'a Change]) -> Self {
        let deleted = || changes.iter().copied().filter(|change| change.to.is_none());
        let written = || changes.iter().filter(|change| change.to.is_some()).map(|change| &change.path);
        let above_written = written().flat_map(|path| tree::folders_above(path));
        Self {
            deleted: deleted().map(|change| change.path.as_slice()).collect(),
            deleted_in_any_case: deleted().map(|change| (change.path.to_lowercase(), change)).collect(),
            written_in_any_case: written().map(|path| path.to_lowercase()).collect(),
            above_written_in_any_case: above_written.map(|path| path.to_lowercase()).collect(),
        }
    }

    fn is_written(&self, path: &[u8]) -> bool {
        self.written_in_any_case.contains(&path.to_lowercase())
    }

    fn makes_way(&self, path: &[u8]) -> bool {
        self.above_written_in_any_case.contains(&path.to_lowercase())
            || tree::folders_above(path).chain([path]).any(|path| self.is_written(path))
    }
}

impl Target<'_> {
    pub fn full(&self, path: &[u8]) -> PathBuf {
        self.root.join(platform::from_bytes(path))
    }

    /// A path that is as it should be already needs no step, which is how an interrupted `apply` is finished.
    pub fn plan<'c>(&self, changes: &'c [Change]) -> Result<Vec<Step<'c>>> {
        // What is left out can be neither written nor, since it could never be brought back, deleted.
        let can_be_carried = |change: &&Change| change.to.map_or(!change.is_left_out(), |to| to.mode != LEFT_OUT);
        let changes: Vec<_> = changes.iter().filter(can_be_carried).collect();
        let paths = Paths::of(&changes);
        let (mut steps, mut refused) = (Vec::new(), Vec::new());
        for change in changes {
            let (entry, found) = match self.look(change, &paths)? {
                Found::Nothing => (None, None),
                Found::File(entry, stat) => (Some(entry), Some(stat)),
                Found::Obstacle => {
                    refused.push(change.path.to_string());
                    continue;
                }
            };
            if entry == change.to {
                continue;
            } else if entry == change.from.filter(|from| from.mode != LEFT_OUT) {
                steps.push(Step { change, found, makes_way: change.to.is_none() && paths.makes_way(&change.path) });
            } else {
                refused.push(change.path.to_string());
            }
        }
        if refused.is_empty() { Ok(steps) } else { Err(CheckpointError::Diverged(refused)) }
    }

    fn look(&self, change: &Change, paths: &Paths) -> Result<Found> {
        let (path, full) = (change.path.as_slice(), self.full(&change.path));
        let nothing_if = |clear: bool| Ok(if clear { Found::Nothing } else { Found::Obstacle });
        if path.split_str("/").any(|name| is_reserved(name) || matches!(name, b"" | b"." | b".."))
            || self.excluded.iter().any(|excluded| full.starts_with(excluded) && !self.root.starts_with(excluded))
        {
            return Ok(Found::Obstacle);
        }
        let (parent, name) = match self.opened.parent_of(path, false) {
            Ok(opened) => opened,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Found::Nothing),
            // A file or link is where a folder would be. If that is a change too, its own step decides.
            Err(cause) if confined::is_gone(&cause) => {
                let changes_too = |above| paths.deleted.contains(above) || paths.is_written(above);
                return nothing_if(tree::folders_above(path).any(changes_too));
            }
            Err(cause) => return Err(cause).at(full),
        };
        let Some(stat) = parent.stat(name).at(&full)? else { return Ok(Found::Nothing) };
        if stat.is_folder {
            return nothing_if(match change.to {
                None => paths.above_written_in_any_case.contains(&path.to_lowercase()),
                Some(_) => will_be_empty(&parent, name, path, paths).at(&full)?,
            });
        } else if change.from.is_none() && self.is_other_case_of_deleted(path, &stat, paths) {
            return Ok(Found::Nothing);
        }
        Ok(match parent.read(name, self.file_bytes).at(&full)? {
            Content::Bytes(stamp, bytes) => {
                Found::File(Entry { mode: stamp.mode, id: objects::hash(ObjectType::Blob, &bytes)? }, stat)
            }
            Content::None | Content::LeftOut(_) => Found::Obstacle,
        })
    }

    fn is_other_case_of_deleted(&self, path: &[u8], stat: &Stat, paths: &Paths) -> bool {
        let twin = paths.deleted_in_any_case.get(&path.to_lowercase());
        let twin = twin.and_then(|twin| Stat::at(&self.full(&twin.path)).ok());
        twin.is_some_and(|twin| twin.stamp.inode == stat.stamp.inode && twin.has_one_name)
    }
}

fn will_be_empty(parent: &OpenFolder, name: &[u8], path: &[u8], paths: &Paths) -> io::Result<bool> {
    let mut folder = parent.folder(name)?;
    for name in folder.names()? {
        let path = tree::joined(path, &name);
        let goes = match folder.stat(&name)? {
            Some(stat) if stat.is_folder => will_be_empty(&folder, &name, &path, paths)?,
            Some(_) => paths.deleted.contains(path.as_slice()),
            None => true,
        };
        if !goes {
            return Ok(false);
        }
    }
    Ok(true)
}
