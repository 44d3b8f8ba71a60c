//! What a folder looked like at its last checkpoint, so that a file that looks the same need not be read again.

use std::fs;
use std::path::Path;

use git2::Oid;

use super::objects::ID_BYTES;

const FORMAT: &[u8] = b"stat cache 1\n";
/// More than the coarsest timestamps in use, which are FAT's two seconds.
const GRANULARITY_NANOS: i64 = 3_000_000_000;

/// What `stat` says of a file. The default matches no file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Stamp {
    /// As Git has it. Zero for anything but a file or a link.
    pub mode: u32,
    pub size: u64,
    pub inode: u64,
    pub modified: i64,
    /// Unlike `modified`, no program can set this back.
    pub changed: i64,
}

impl Stamp {
    /// Whether any write after `now` is sure to change the stamp. One in the same tick as the last might not.
    pub fn is_settled(&self, now: i64) -> bool {
        now.saturating_sub(self.changed) > GRANULARITY_NANOS
            && now.saturating_sub(self.modified).saturating_abs() > GRANULARITY_NANOS
    }

    pub fn to_bytes(self) -> [u8; 40] {
        let (modified, changed) = (self.modified.cast_unsigned(), self.changed.cast_unsigned());
        let mut bytes = [0; 40];
        for (slot, word) in bytes.chunks_mut(8).zip([self.mode.into(), self.size, self.inode, modified, changed]) {
            slot.copy_from_slice(&word.to_le_bytes());
        }
        bytes
    }
}

#[derive(Debug, Default)]
pub(super) struct Folder {
    /// `None` until it is stored, and for a folder that holds no file.
    pub id: Option<Oid>,
    /// Sorted by name.
    pub entries: Vec<(Vec<u8>, Node)>,
}

#[derive(Debug)]
pub(super) enum Node {
    Folder(Folder),
    Stored { mode: u32, id: Oid, stamp: Stamp },
    Unread,
    LeftOut(Stamp),
}

impl Folder {
    pub fn get(&self, name: &[u8]) -> Option<&Node> {
        let at = self.entries.binary_search_by(|(other, _)| other.as_slice().cmp(name)).ok()?;
        Some(&self.entries[at].1)
    }

    /// `None` if there is no cache, or it is damaged.
    pub fn load(path: &Path) -> Option<Self> {
        let bytes = fs::read(path).ok()?;
        let (body, sum) = bytes.split_last_chunk()?;
        if crc32fast::hash(body) != u32::from_le_bytes(*sum) {
            return None;
        }
        Reader(body.strip_prefix(FORMAT)?).folder()
    }

    /// The checksum stands in for a flush to disk: a torn cache only costs time.
    pub fn save(&self, path: &Path) -> std::io::Result<()> {
        use std::io::Write;

        let mut bytes = FORMAT.to_vec();
        self.encode(&mut bytes);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        // Written in place, since ext4 flushes a file that is truncated to nothing or renamed over another.
        let mut file = fs::OpenOptions::new().write(true).create(true).truncate(false).open(path)?;
        file.write_all(&bytes)?;
        file.set_len(bytes.len() as u64)
    }

    fn encode(&self, bytes: &mut Vec<u8>) {
        bytes.extend_from_slice(self.id.as_ref().map_or(&[0; ID_BYTES], Oid::as_bytes));
        bytes.extend((self.entries.len() as u32).to_le_bytes());
        for (name, node) in &self.entries {
            bytes.extend((name.len() as u32).to_le_bytes());
            bytes.extend_from_slice(name);
            match node {
                Node::Folder(folder) => {
                    bytes.push(b'd');
                    folder.encode(bytes);
                }
                Node::Stored { id, stamp, .. } => {
                    bytes.push(b'f');
                    bytes.extend_from_slice(id.as_bytes());
                    bytes.extend_from_slice(&stamp.to_bytes());
                }
                Node::Unread | Node::LeftOut(_) => bytes.push(b'?'),
            }
        }
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn folder(&mut self) -> Option<Folder> {
        let id = Some(self.id()?).filter(|id| !id.is_zero());
        let count = u32::from_le_bytes(self.array()?) as usize;
        let mut entries = Vec::with_capacity(count.min(self.0.len()));
        for _ in 0..count {
            let length = u32::from_le_bytes(self.array()?) as usize;
            let name = self.0.split_off(..length)?.to_vec();
            let node = match &self.array()? {
                b"d" => Node::Folder(self.folder()?),
                b"f" => {
                    let (id, stamp) = (self.id()?, self.stamp()?);
                    Node::Stored { mode: stamp.mode, id, stamp }
                }
                _ => Node::Unread,
            };
            entries.push((name, node));
        }
        Some(Folder { id, entries })
    }

    fn stamp(&mut self) -> Option<Stamp> {
        Some(Stamp {
            mode: u64::from_le_bytes(self.array()?).try_into().ok()?,
            size: u64::from_le_bytes(self.array()?),
            inode: u64::from_le_bytes(self.array()?),
            modified: i64::from_le_bytes(self.array()?),
            changed: i64::from_le_bytes(self.array()?),
        })
    }

    fn id(&mut self) -> Option<Oid> {
        Oid::from_bytes(self.0.split_off(..ID_BYTES)?).ok()
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }
}
