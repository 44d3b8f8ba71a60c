//! The paths in the user's index. libgit2 refuses a sparse or a split index, and nothing more is needed from it.

use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::layout::{self, Layout};
use crate::{files, platform};

/// An entry starts with ten words from `stat`, of which the seventh is the mode.
const STAT_BYTES: usize = 40;
const MODE_AT: usize = 24;
const SUBMODULE: u32 = 0o160_000;
const HAS_MORE_FLAGS: u8 = 0x40;

#[derive(Default)]
pub(crate) struct Index {
    names: Vec<u8>,
    /// Into `names`, sorted by name.
    paths: Vec<Range<usize>>,
    /// Each with its commit.
    pub submodules: Vec<(PathBuf, String)>,
}

impl Index {
    /// `None` if it is damaged or in an unknown format. Of a split index, paths that were removed may be included.
    pub fn read(layout: &Layout) -> Option<Self> {
        let format = layout::settings(Some(layout))?.get_string("extensions.objectformat");
        let id_bytes = if format.is_ok_and(|format| format.eq_ignore_ascii_case("sha256")) { 32 } else { 20 };
        let mut index = Self::default();
        let bytes = match contents(&layout.own.join("index")) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Some(index),
            read => read.ok()?,
        };
        let extensions = index.add(&bytes, id_bytes)?;
        if let Some(shared) = shared_part(extensions, id_bytes) {
            index.add(&contents(&layout.own.join(format!("sharedindex.{}", files::hex(shared)))).ok()?, id_bytes)?;
            index.paths.sort_by_key(|range| &index.names[range.clone()]);
        }
        Some(index)
    }

    pub fn has_at_or_below(&self, path: &Path) -> bool {
        let first_from = |start: &[u8]| {
            let at = self.paths.partition_point(|range| self.names[range.clone()] < *start);
            self.paths.get(at).map(|range| &self.names[range.clone()])
        };
        let path = &*platform::to_bytes(path);
        let folder = [path, b"/"].concat();
        first_from(path) == Some(path) || first_from(&folder).is_some_and(|found| found.starts_with(&folder))
    }

    /// Returns what follows the entries.
    fn add<'a>(&mut self, bytes: &'a [u8], id_bytes: usize) -> Option<&'a [u8]> {
        let mut rest = bytes.strip_prefix(b"DIRC")?;
        let version = word(rest.split_off(..4)?).filter(|version| (2..=4).contains(version))?;
        let mut previous = 0..0;
        for _ in 0..word(rest.split_off(..4)?)? {
            let (before, start) = (rest.len(), self.names.len());
            let mode = word(&rest.split_off(..STAT_BYTES)?[MODE_AT..])?;
            let id = rest.split_off(..id_bytes)?;
            if rest.split_off(..2)?[0] & HAS_MORE_FLAGS != 0 {
                rest.split_off(..2)?;
            }
            if version == 4 {
                let shared = previous.len().checked_sub(dropped_bytes(&mut rest)?)?;
                self.names.extend_from_within(previous.start..previous.start + shared);
            }
            self.names.extend_from_slice(rest.split_off(..rest.find_byte(0)?)?);
            rest.split_off(..if version == 4 { 1 } else { 8 - (before - rest.len()) % 8 })?;
            previous = start..self.names.len();
            self.paths.push(previous.clone());
            if mode == SUBMODULE && !previous.is_empty() {
                self.submodules.push((platform::from_bytes(&self.names[start..]).into(), files::hex(id)));
            }
        }
        Some(rest)
    }
}

fn contents(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    files::open_regular(path)?.read_to_end(&mut bytes).map(|_| bytes)
}

fn word(bytes: &[u8]) -> Option<u32> {
    bytes.first_chunk().copied().map(u32::from_be_bytes)
}

/// In version 4, a path starts as the one before it does, less this many bytes.
fn dropped_bytes(rest: &mut &[u8]) -> Option<usize> {
    let mut number = 0_usize;
    loop {
        let byte = *rest.split_off_first()?;
        number = number.checked_mul(128)? | usize::from(byte & 0x7F);
        if byte & 0x80 == 0 {
            return Some(number);
        }
        number = number.checked_add(1)?;
    }
}

/// The id of the file that holds the rest of a split index.
fn shared_part(mut extensions: &[u8], id_bytes: usize) -> Option<&[u8]> {
    loop {
        let name = extensions.split_off(..4)?;
        let length = word(extensions.split_off(..4)?)? as usize;
        let body = extensions.split_off(..length)?;
        if name == b"link" {
            return body.get(..id_bytes).filter(|id| id.iter().any(|byte| *byte != 0));
        }
    }
}
