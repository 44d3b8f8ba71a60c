//! The first lines of a result, in order of path, from threads that find them in any order.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

pub struct Earliest {
    most: usize,
    kept: Mutex<Kept>,
}

#[derive(Default)]
struct Kept {
    files: BTreeMap<PathBuf, Vec<String>>,
    lines: usize,
}

impl Earliest {
    /// It keeps more than `most` lines if there are more, so that a listing learns that it is full.
    pub fn new(most: usize) -> Self {
        Self { most, kept: Mutex::default() }
    }

    pub fn add(&self, path: &Path, lines: Vec<String>) {
        if lines.is_empty() {
            return;
        }
        let kept = &mut *self.kept.lock();
        kept.lines += lines.len();
        kept.files.insert(path.into(), lines);
        while let Some(last) = kept.files.last_entry().filter(|last| kept.lines - last.get().len() > self.most) {
            kept.lines -= last.remove().len();
        }
    }

    /// Whether nothing at or below `path` can be among the first lines any more.
    pub fn is_past(&self, path: &Path) -> bool {
        let kept = self.kept.lock();
        kept.lines > self.most && kept.files.last_key_value().is_some_and(|(last, _)| path > last.as_path())
    }

    pub fn take_lines(&self) -> impl Iterator<Item = String> + use<> {
        std::mem::take(&mut *self.kept.lock()).files.into_values().flatten()
    }
}
