//! Drops old checkpoints, and the objects that only they need.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use git2::{Odb, Oid, Repository};

use super::objects::{self, Writer};
use super::storage::{CACHES, PACKS, TAKEN, WITHHELD};
use super::tree::{FOLDER, LEFT_OUT};
use super::{At, Checkpoints, EMPTY, Result, withheld};

/// With more packs than this, the small ones are joined even if no checkpoint is dropped.
const MOST_PACKS: usize = 50;
const SMALL_PACK: u64 = 4 << 20;
/// A large pack stays as it is while less than one part in this many is no longer needed.
const WASTE: u64 = 10;

impl Checkpoints {
    /// All in `keep` stay. Of the others, the newest stay that are younger than `max_age` and that, with `keep`,
    /// hold no more than `max_bytes` before compression. Every other function waits while this runs.
    pub fn prune(&self, keep: &[String], max_age: Duration, max_bytes: u64) -> Result<()> {
        let opened = self.storage.exclusive()?;
        let (root, objects) = (self.storage.root(), opened.repository.odb()?);
        let mut marks = Vec::new();
        for mark in entries(&root.join(TAKEN))? {
            let name = mark.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if let Ok(tree) = self.storage.checkpoint(&name) {
                marks.push((!keep.contains(&name), age(&mark)?, tree, mark));
            }
        }
        marks.sort();
        let (mut needed, mut bytes, mut dropped) = (HashSet::new(), 0_u64, false);
        for (may_go, age, tree, mark) in marks {
            if !may_go || (age < max_age && !dropped) {
                let (more, more_bytes) = reach(&opened.repository, &objects, tree, &needed)?;
                bytes = bytes.saturating_add(more_bytes);
                if !may_go || bytes <= max_bytes {
                    needed.extend(more);
                    continue;
                }
            }
            dropped = true;
            fs::remove_file(&mark).at(mark)?;
        }
        for cache in entries(&root.join(CACHES))? {
            if age(&cache)? >= max_age {
                fs::remove_file(&cache).at(cache)?;
            }
        }
        for list in entries(&root.join(WITHHELD))?.into_iter().filter(|list| withheld::is_orphaned(list)) {
            fs::remove_file(&list).at(list)?;
        }
        if dropped || entries(&root.join(PACKS))?.len() > 2 * MOST_PACKS {
            // No mark may outlive its objects, not even through a power cut.
            crate::files::sync_folder(&root.join(TAKEN)).at(root)?;
            let kept = self.repack(&objects, needed)?;
            // On Windows a pack that is open cannot be deleted. The lock stays.
            drop(objects);
            drop(opened.repository);
            self.delete_all_but(&kept)?;
        }
        Ok(())
    }

    /// The packs that hold all that is needed. The new ones are on disk.
    fn repack(&self, objects: &Odb, needed: HashSet<Oid>) -> Result<HashSet<PathBuf>> {
        let (folder, mut homeless) = (self.storage.root().join(PACKS), needed);
        let mut kept = HashSet::new();
        for index in entries(&folder)?.iter().filter(|path| path.extension().is_some_and(|it| it == "idx")) {
            let size = fs::metadata(index.with_extension("pack")).map_or(0, |pack| pack.len());
            if size < SMALL_PACK {
                continue;
            }
            let Some(listed) = objects::listed_in(&fs::read(index).at(index)?) else { continue };
            let unneeded = listed.iter().filter(|id| !homeless.contains(id));
            let waste = unneeded.map(|id| Ok(objects.read_header(*id)?.0 as u64)).sum::<Result<u64>>()?;
            if waste < size / WASTE {
                for id in &listed {
                    homeless.remove(id);
                }
                kept.insert(index.with_extension(""));
            }
        }
        let writer = Writer::new(&self.storage, objects);
        for id in homeless {
            let object = objects.read(id)?;
            writer.pack(id, object.kind(), object.data())?;
        }
        kept.extend(writer.finish()?);
        Ok(kept)
    }

    fn delete_all_but(&self, kept: &HashSet<PathBuf>) -> Result<()> {
        let folder = self.storage.root().join(PACKS);
        // In order of name, an index goes before its pack.
        for file in entries(&folder)?.into_iter().filter(|file| !kept.contains(&file.with_extension(""))) {
            fs::remove_file(&file).at(file)?;
        }
        for loose in entries(&self.storage.root().join("objects"))?.into_iter().filter(|path| *path != folder) {
            if loose.is_dir() { fs::remove_dir_all(&loose) } else { fs::remove_file(&loose) }.at(loose)?;
        }
        Ok(())
    }
}

/// The objects of a tree that are not `known`, and their size.
fn reach(repository: &Repository, objects: &Odb, tree: Oid, known: &HashSet<Oid>) -> Result<(HashSet<Oid>, u64)> {
    let (mut found, mut bytes) = (HashSet::new(), 0);
    let mut waiting = if tree.to_string() == EMPTY { Vec::new() } else { vec![(tree, FOLDER)] };
    while let Some((id, mode)) = waiting.pop() {
        if mode == LEFT_OUT || known.contains(&id) || !found.insert(id) {
            continue;
        }
        bytes += objects.read_header(id)?.0 as u64;
        if mode == FOLDER {
            waiting
                .extend(repository.find_tree(id)?.iter().map(|entry| (entry.id(), entry.filemode().cast_unsigned())));
        }
    }
    Ok((found, bytes))
}

/// Sorted.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths =
        fs::read_dir(folder).at(folder)?.map(|entry| Ok(entry.at(folder)?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn age(file: &Path) -> Result<Duration> {
    Ok(fs::metadata(file).and_then(|metadata| metadata.modified()).at(file)?.elapsed().unwrap_or_default())
}
