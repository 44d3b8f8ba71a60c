//! What the model has read of each file, so that it never replaces text that it has not seen.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use host::files::digest_bytes;
use parking_lot::{Mutex, MutexGuard};

#[derive(Clone, Default)]
pub struct Seen(Arc<Mutex<Readings>>);

impl Seen {
    /// A tool that writes holds this from its read to its write, so that two calls cannot undo each other.
    pub fn lock(&self) -> MutexGuard<'_, Readings> {
        self.0.lock()
    }
}

/// By real location.
#[derive(Default)]
pub struct Readings(HashMap<PathBuf, Reading>);

struct Reading {
    digest: String,
    /// The first line that has not been shown, or `None` when all have.
    unread: Option<usize>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Knowledge {
    Unread,
    Outdated,
    UnreadFrom(usize),
    Whole,
}

impl Readings {
    pub fn shown(&mut self, path: PathBuf, content: &[u8], lines: Range<usize>, to_the_end: bool) {
        let digest = digest_bytes(content);
        let before = self.0.get(&path).filter(|reading| reading.digest == digest).map_or(Some(1), |it| it.unread);
        let unread = match before {
            Some(line) if lines.contains(&line) => (!to_the_end).then_some(lines.end),
            other => other,
        };
        self.0.insert(path, Reading { digest, unread });
    }

    /// The page that began at `line` did not reach the model whole after all.
    pub fn missed(&mut self, path: &Path, line: usize) {
        if let Some(reading) = self.0.get_mut(path) {
            reading.unread = Some(reading.unread.map_or(line, |unread| unread.min(line)));
        }
    }

    /// The model knows the new content if it gave all of it (there is no `before`), or knew all that it changed.
    pub fn changed(&mut self, path: PathBuf, before: Option<&[u8]>, after: &[u8]) {
        if before.is_none_or(|before| self.knowledge(&path, before) == Knowledge::Whole) {
            self.0.insert(path, Reading { digest: digest_bytes(after), unread: None });
        }
    }

    pub fn knowledge(&self, path: &Path, content: &[u8]) -> Knowledge {
        match self.0.get(path) {
            None => Knowledge::Unread,
            Some(reading) if reading.digest != digest_bytes(content) => Knowledge::Outdated,
            Some(reading) => reading.unread.map_or(Knowledge::Whole, Knowledge::UnreadFrom),
        }
    }
}
