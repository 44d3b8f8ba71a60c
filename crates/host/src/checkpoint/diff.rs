//! What changed between two checkpoints.

use bstr::ByteSlice;
use git2::{DiffOptions, Oid, Repository};

use super::storage::Opened;
use super::tree::{self, Change, Entry};
use super::{ChangeKind, Checkpoints, FileChange, Patch, Result};

/// A larger file is not compared line by line.
const LARGEST_TEXT: usize = 8 << 20;
const LARGEST_ENCODED: usize = 256 << 10;
/// Git looks this far for a NUL to tell a binary file.
const SNIFFED: usize = 8000;

impl Checkpoints {
    /// `path` is one file, or a folder.
    pub fn changes(&self, from: &str, to: &str, path: Option<&str>) -> Result<Vec<FileChange>> {
        let (opened, changes) = self.compare(from, to)?;
        at(&changes, path).map(|change| counted(&opened.repository, change)).collect()
    }

    pub fn changed_paths(&self, from: &str, to: &str) -> Result<Vec<String>> {
        Ok(self.compare(from, to)?.1.iter().map(|change| change.path.to_string()).collect())
    }

    /// The changed paths that are left out on either side. `apply` cannot carry these changes.
    pub fn left_out_changes(&self, from: &str, to: &str) -> Result<Vec<String>> {
        let (_, changes) = self.compare(from, to)?;
        Ok(changes.iter().filter(|change| change.is_left_out()).map(|change| change.path.to_string()).collect())
    }

    /// In Git's format, cut between lines.
    pub fn patch(&self, from: &str, to: &str, path: Option<&str>, max_bytes: usize) -> Result<Patch> {
        let (opened, changes) = self.compare(from, to)?;
        let mut text = String::new();
        for change in at(&changes, path) {
            match (change.from, change.to) {
                // The format has no way to turn a file into a link.
                (Some(from), Some(to)) if from.is_regular() != to.is_regular() && !change.is_left_out() => {
                    for (from, to) in [(Some(from), None), (None, Some(to))] {
                        text += &printed(&opened.repository, &Change { path: change.path.clone(), from, to })?;
                    }
                }
                _ => text += &printed(&opened.repository, change)?,
            }
            if text.len() > max_bytes {
                text.truncate(text.as_bytes()[..max_bytes].rfind_byte(b'\n').map_or(0, |at| at + 1));
                return Ok(Patch { text, truncated: true });
            }
        }
        Ok(Patch { text, truncated: false })
    }

    pub(super) fn compare(&self, from: &str, to: &str) -> Result<(Opened, Vec<Change>)> {
        let opened = self.storage.shared()?;
        let changes = tree::compare(&opened.repository, self.storage.checkpoint(from)?, self.storage.checkpoint(to)?)?;
        Ok((opened, changes))
    }
}

fn at<'a>(changes: &'a [Change], path: Option<&str>) -> impl Iterator<Item = &'a Change> {
    let is_at = |change: &Change, path| std::path::Path::new(&*change.path.to_str_lossy()).starts_with(path);
    changes.iter().filter(move |change| path.is_none_or(|path| is_at(change, path)))
}

/// Empty for no entry, and `None` if it is not text.
pub(super) fn text_of(repository: &Repository, entry: Option<Entry>) -> Result<Option<Vec<u8>>> {
    let Some(entry) = entry else { return Ok(Some(Vec::new())) };
    if entry.mode == tree::LEFT_OUT || repository.odb()?.read_header(entry.id)?.0 > LARGEST_TEXT {
        return Ok(None);
    }
    let blob = repository.find_blob(entry.id)?;
    Ok(Some(blob.content()).filter(|bytes| !bytes[..bytes.len().min(SNIFFED)].contains(&0)).map(<[u8]>::to_vec))
}

fn with_lines<T>(
    repository: &Repository,
    change: &Change,
    read: impl FnOnce(git2::Patch) -> std::result::Result<T, git2::Error>,
) -> Result<Option<T>> {
    let Some((old, new)) = text_of(repository, change.from)?.zip(text_of(repository, change.to)?) else {
        return Ok(None);
    };
    Ok(Some(read(git2::Patch::from_buffers(&old, None, &new, None, Some(DiffOptions::new().force_text(true)))?)?))
}

fn counted(repository: &Repository, change: &Change) -> Result<FileChange> {
    let lines = with_lines(repository, change, |patch| patch.line_stats())?;
    let (_, added, removed) = lines.unwrap_or_default();
    let kind = match (change.from, change.to) {
        (None, _) => ChangeKind::Added,
        (_, None) => ChangeKind::Deleted,
        _ => ChangeKind::Changed,
    };
    let path = change.path.to_string();
    Ok(FileChange { path, kind, added: added as u64, removed: removed as u64, binary: lines.is_none() })
}

fn printed(repository: &Repository, change: &Change) -> Result<String> {
    let (old, new) = (quoted("a/", &change.path), quoted("b/", &change.path));
    let mut text = format!("diff --git {old} {new}\n");
    if change.is_left_out() {
        return Ok(text + "Not shown: it is too large or cannot be read, and is left out of checkpoints\n");
    }
    match (change.from, change.to) {
        (None, Some(to)) => text += &format!("new file mode {:o}\n", to.mode),
        (Some(from), None) => text += &format!("deleted file mode {:o}\n", from.mode),
        (Some(from), Some(to)) if from.mode != to.mode => {
            text += &format!("old mode {:o}\nnew mode {:o}\n", from.mode, to.mode);
        }
        _ => {}
    }
    if change.from.map(|entry| entry.id) == change.to.map(|entry| entry.id) {
        return Ok(text);
    }
    let (old, new) = (change.from.map_or("/dev/null", |_| &old), change.to.map_or("/dev/null", |_| &new));
    let end = |name: &str| if name.contains(' ') { "\t" } else { "" };
    match with_lines(repository, change, hunks)? {
        Some(hunks) if hunks.is_empty() => {}
        Some(hunks) if hunks.is_utf8() => {
            text += &format!("--- {old}{}\n+++ {new}{}\n{}", end(old), end(new), hunks.as_bstr());
        }
        _ => text += &encoded(repository, change)?.unwrap_or_else(|| format!("Binary files {old} and {new} differ\n")),
    }
    Ok(text)
}

/// In Git's binary form, which carries any bytes. `None` for a large file, which would crowd out the rest.
fn encoded(repository: &Repository, change: &Change) -> Result<Option<String>> {
    let mut sides = Vec::new();
    for entry in [change.from, change.to] {
        match entry {
            None => sides.push((Oid::ZERO_SHA1, Vec::new())),
            Some(entry) if repository.odb()?.read_header(entry.id)?.0 > LARGEST_ENCODED => return Ok(None),
            Some(entry) => sides.push((entry.id, repository.find_blob(entry.id)?.content().to_vec())),
        }
    }
    let [(from, old), (to, new)] = &sides[..] else { return Ok(None) };
    let mut options = DiffOptions::new();
    let printed = git2::Patch::from_buffers(old, None, new, None, Some(options.force_binary(true).show_binary(true)))?
        .to_buf()?;
    Ok(printed.find("GIT binary patch").map(|start| format!("index {from}..{to}\n{}", printed[start..].as_bstr())))
}

fn hunks(mut patch: git2::Patch) -> std::result::Result<Vec<u8>, git2::Error> {
    let mut bytes = Vec::new();
    patch.print(&mut |_, hunk, line| {
        if matches!(line.origin(), '+' | '-' | ' ') {
            bytes.push(line.origin() as u8);
        }
        if hunk.is_some() {
            bytes.extend_from_slice(line.content());
        }
        true
    })?;
    Ok(bytes)
}

/// As Git quotes a name, so that one with a line break cannot pass for part of the patch.
fn quoted(prefix: &str, path: &[u8]) -> String {
    let is_plain = |letter: char| !letter.is_control() && letter != '"' && letter != '\\';
    match path.to_str() {
        Ok(path) if path.chars().all(is_plain) => format!("{prefix}{path}"),
        _ => {
            let escape = |byte: &u8| match char::from(*byte) {
                letter if letter.is_ascii() && is_plain(letter) => letter.to_string(),
                _ => format!("\\{byte:03o}"),
            };
            format!("\"{prefix}{}\"", path.iter().map(escape).collect::<String>())
        }
    }
}
