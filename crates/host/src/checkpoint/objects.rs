//! Writes objects from many threads at once: a few as loose files, more as packs.
//!
//! libgit2's own pack builder wants every object stored once before, and then searches for deltas.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use git2::{ObjectType, Odb, OdbLookupFlags, Oid};
use parking_lot::Mutex;
use sha1::{Digest, Sha1};

use super::storage::{PACKS, Storage};
use super::{At, Result};

/// Each loose object costs a flush to disk, and each pack slows every later look-up.
const MOST_LOOSE: usize = 16;
const LARGEST_LOOSE: usize = 1 << 20;
/// A pack is written when this much waits in memory.
const PACK_BYTES: usize = 32 << 20;
const INDEX_HEADER: &[u8] = b"\xfftOc\0\0\0\x02";
pub(super) const ID_BYTES: usize = 20;

pub(super) fn hash(kind: ObjectType, bytes: &[u8]) -> Result<Oid> {
    let header = format!("{} {}\0", kind.str(), bytes.len());
    Ok(Oid::from_bytes(&Sha1::new().chain_update(header).chain_update(bytes).finalize())?)
}

pub(super) struct Writer<'a> {
    objects: &'a Odb<'a>,
    folder: PathBuf,
    waiting: Mutex<Waiting>,
}

#[derive(Default)]
struct Waiting {
    seen: HashSet<Oid>,
    loose: Vec<(Oid, ObjectType, Vec<u8>)>,
    packed: Vec<(Oid, Vec<u8>)>,
    packed_bytes: usize,
    written: Vec<PathBuf>,
}

impl<'a> Writer<'a> {
    pub fn new(storage: &Storage, objects: &'a Odb<'a>) -> Self {
        Self { objects, folder: storage.root().join(PACKS), waiting: Mutex::default() }
    }

    /// The object can be read after `finish`.
    pub fn put(&self, kind: ObjectType, bytes: &[u8]) -> Result<Oid> {
        let id = hash(kind, bytes)?;
        if self.objects.exists_ext(id, OdbLookupFlags::NO_REFRESH) {
            return Ok(id);
        }
        let mut waiting = self.waiting.lock();
        if !waiting.seen.insert(id) {
            return Ok(id);
        } else if waiting.loose.len() < MOST_LOOSE && bytes.len() <= LARGEST_LOOSE {
            waiting.loose.push((id, kind, bytes.to_vec()));
            return Ok(id);
        }
        drop(waiting);
        self.pack(id, kind, bytes).map(|()| id)
    }

    /// Into a new pack, even if the repository has it.
    pub fn pack(&self, id: Oid, kind: ObjectType, bytes: &[u8]) -> Result<()> {
        let entry = pack_entry(kind, bytes).at(&self.folder)?;
        let mut waiting = self.waiting.lock();
        waiting.packed_bytes += entry.len();
        waiting.packed.push((id, entry));
        if waiting.packed_bytes >= PACK_BYTES {
            self.flush(&mut waiting)?;
        }
        Ok(())
    }

    /// Everything is on disk when this returns. Gives the packs that were written, without extension.
    pub fn finish(self) -> Result<Vec<PathBuf>> {
        let loose = std::mem::take(&mut self.waiting.lock().loose);
        for (id, kind, bytes) in loose {
            if self.waiting.lock().packed.is_empty() {
                self.objects.write(kind, &bytes)?;
            } else {
                self.pack(id, kind, &bytes)?;
            }
        }
        let mut waiting = self.waiting.lock();
        if !waiting.packed.is_empty() {
            self.flush(&mut waiting)?;
        }
        Ok(std::mem::take(&mut waiting.written))
    }

    fn flush(&self, waiting: &mut Waiting) -> Result<()> {
        waiting.packed_bytes = 0;
        let pack = write_pack(&self.folder, std::mem::take(&mut waiting.packed)).at(&self.folder)?;
        waiting.written.push(pack);
        Ok(())
    }
}

fn pack_entry(kind: ObjectType, bytes: &[u8]) -> io::Result<Vec<u8>> {
    let code: u8 = if kind == ObjectType::Tree { 2 } else { 3 };
    let (mut entry, mut byte, mut rest) = (Vec::new(), code << 4 | (bytes.len() & 0xF) as u8, bytes.len() >> 4);
    while rest > 0 {
        entry.push(byte | 0x80);
        (byte, rest) = ((rest & 0x7F) as u8, rest >> 7);
    }
    entry.push(byte);
    let mut encoder = ZlibEncoder::new(entry, Compression::fast());
    encoder.write_all(bytes)?;
    encoder.finish()
}

/// A pack and its index, both in version 2 of Git's formats.
fn write_pack(folder: &Path, mut entries: Vec<(Oid, Vec<u8>)>) -> io::Result<PathBuf> {
    let word = |number: usize| i32::try_from(number).map(i32::to_be_bytes).map_err(io::Error::other);
    entries.sort_unstable_by_key(|(id, _)| *id);
    let mut index = INDEX_HEADER.to_vec();
    for first in 0..=u8::MAX {
        index.extend(word(entries.partition_point(|(id, _)| id.as_bytes()[0] <= first))?);
    }
    index.extend(entries.iter().flat_map(|(id, _)| id.as_bytes()));
    index.extend(entries.iter().flat_map(|(_, entry)| crc32fast::hash(entry).to_be_bytes()));
    let mut pack = [b"PACK\0\0\0\x02".as_slice(), &word(entries.len())?].concat();
    for (_, entry) in entries {
        index.extend(word(pack.len())?);
        pack.extend_from_slice(&entry);
    }
    let sum = Sha1::digest(&pack);
    pack.extend_from_slice(&sum);
    index.extend_from_slice(&sum);
    index.extend_from_slice(&Sha1::digest(&index));

    let path = folder.join(format!("pack-{}", Oid::from_bytes(&sum).map_err(io::Error::other)?));
    // Readers find a pack by its index, so that comes second.
    for (extension, bytes) in [("pack", pack), ("idx", index)] {
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(&bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(path.with_extension(extension))?;
    }
    crate::files::sync_folder(folder)?;
    Ok(path)
}

/// The objects that a pack's index lists.
pub(super) fn listed_in(index: &[u8]) -> Option<Vec<Oid>> {
    let (fan_out, names) = index.strip_prefix(INDEX_HEADER)?.split_at_checked(256 * 4)?;
    let count = u32::from_be_bytes(*fan_out.last_chunk()?) as usize;
    names.get(..count * ID_BYTES)?.chunks(ID_BYTES).map(|name| Oid::from_bytes(name).ok()).collect()
}
