//! Git trees: writing them, and finding where two differ.

use std::collections::BTreeMap;

use bstr::{BString, ByteSlice};
use git2::{ObjectType, Oid, Repository};

use super::Result;
use super::objects::Writer;

pub(super) const FOLDER: u32 = 0o040_000;
pub(super) const FILE: u32 = 0o100_644;
pub(super) const EXECUTABLE: u32 = 0o100_755;
pub(super) const LINK: u32 = 0o120_000;
/// Git's mode for a submodule, the one kind of entry that needs no object. Its id is made from size and times.
pub(super) const LEFT_OUT: u32 = 0o160_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Entry {
    pub mode: u32,
    pub id: Oid,
}

impl Entry {
    pub fn is_regular(self) -> bool {
        self.mode == FILE || self.mode == EXECUTABLE
    }
}

/// A file or link that differs. Neither side is ever a folder.
#[derive(Debug)]
pub(super) struct Change {
    pub path: BString,
    pub from: Option<Entry>,
    pub to: Option<Entry>,
}

impl Change {
    pub fn is_left_out(&self) -> bool {
        self.from.into_iter().chain(self.to).any(|entry| entry.mode == LEFT_OUT)
    }
}

pub(super) fn write(writer: &Writer, mut entries: Vec<(&[u8], Entry)>) -> Result<Oid> {
    // Git sorts a folder as if its name ended in a slash.
    fn key<'a>((name, entry): &(&'a [u8], Entry)) -> impl Iterator<Item = &'a u8> + use<'a> {
        name.iter().chain((entry.mode == FOLDER).then_some(&b'/'))
    }
    entries.sort_by(|one, other| key(one).cmp(key(other)));
    let mut bytes = Vec::new();
    for (name, entry) in entries {
        for part in [format!("{:o} ", entry.mode).as_bytes(), name, b"\0", entry.id.as_bytes()] {
            bytes.extend_from_slice(part);
        }
    }
    writer.put(ObjectType::Tree, &bytes)
}

/// `files` are sorted by path, and none lies below another.
pub(super) fn write_paths(writer: &Writer, files: &[(&[u8], Entry)]) -> Result<Oid> {
    fn folder(path: &[u8]) -> Option<&[u8]> {
        path.split_once_str("/").map(|(folder, _)| folder)
    }
    let mut entries = Vec::new();
    for group in files.chunk_by(|(one, _), (other, _)| folder(one) == folder(other)) {
        match folder(group[0].0) {
            None => entries.extend_from_slice(group),
            Some(name) => {
                let inside: Vec<_> = group.iter().map(|(path, entry)| (&path[name.len() + 1..], *entry)).collect();
                entries.push((name, Entry { mode: FOLDER, id: write_paths(writer, &inside)? }));
            }
        }
    }
    write(writer, entries)
}

/// Sorted by path. Folders that are the same are not opened, so the time grows with the change alone.
pub(super) fn compare(repository: &Repository, from: Oid, to: Oid) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    let mut folders = vec![(BString::default(), [Some(from), Some(to)])];
    while let Some((prefix, trees)) = folders.pop() {
        let mut names = BTreeMap::<Vec<u8>, [Option<Entry>; 2]>::new();
        for (side, tree) in trees.into_iter().enumerate() {
            let Some(tree) = tree else { continue };
            for entry in &repository.find_tree(tree)? {
                let found = Entry { mode: entry.filemode().cast_unsigned(), id: entry.id() };
                names.entry(entry.name_bytes().to_vec()).or_default()[side] = Some(found);
            }
        }
        for (name, sides) in names.into_iter().filter(|(_, [from, to])| from != to) {
            let path = joined(&prefix, &name);
            let inner = sides.map(|side| side.filter(|entry| entry.mode == FOLDER).map(|entry| entry.id));
            if inner != [None, None] {
                folders.push((path.clone(), inner));
            }
            let [from, to] = sides.map(|side| side.filter(|entry| entry.mode != FOLDER));
            if from != to {
                changes.push(Change { path, from, to });
            }
        }
    }
    changes.sort_unstable_by(|one, other| one.path.cmp(&other.path));
    Ok(changes)
}

pub(super) fn joined(folder: &[u8], name: &[u8]) -> BString {
    if folder.is_empty() { name.into() } else { [folder, b"/", name].concat().into() }
}

/// Of `a/b/c`: `a`, then `a/b`.
pub(super) fn folders_above(path: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    (0..path.len()).filter(|at| path[*at] == b'/').map(|at| &path[..at])
}
