//! File operations relative to an open folder. None of them follows a link, even one that appears meanwhile.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::io::{self, Read};

use bstr::ByteSlice;

pub(super) use self::system::{OpenFolder, is_denied, is_gone};
use super::cache::Stamp;
use super::tree::LINK;

/// Where `apply` prepares files, inside the folder that it writes. No checkpoint holds it.
pub(super) const STAGING: &str = ".workcenter-apply";
/// How often a file that is being written is read before it is taken as it is.
const ATTEMPTS: usize = 3;

/// Of a link itself, never of its target.
#[derive(Clone, Copy)]
pub(super) struct Stat {
    pub stamp: Stamp,
    pub is_folder: bool,
    pub has_one_name: bool,
    #[cfg(unix)]
    access: system::Access,
}

pub(super) enum Content {
    /// Not there, or a folder, pipe, socket or device.
    None,
    /// The stamp is from before the bytes were read.
    Bytes(Stamp, Vec<u8>),
    LeftOut(Stamp),
}

impl OpenFolder {
    /// The folder that holds `path`, and the last name of `path`. With `make`, missing folders are made.
    pub fn parent_of<'a>(&self, path: &'a [u8], make: bool) -> io::Result<(Self, &'a [u8])> {
        let mut folder = self.try_clone()?;
        let mut rest = path;
        while let Some((name, below)) = rest.split_once_str("/") {
            folder = match folder.folder(name) {
                Err(cause) if make && cause.kind() == io::ErrorKind::NotFound => {
                    folder.make_folder(name)?;
                    folder.folder(name)?
                }
                opened => opened?,
            };
            rest = below;
        }
        Ok((folder, rest))
    }

    /// Sorted. It can be asked once.
    pub fn names(&mut self) -> io::Result<Vec<Vec<u8>>> {
        let mut names = self.list()?;
        names.sort_unstable();
        names.dedup();
        Ok(names)
    }

    pub fn stat(&self, name: &[u8]) -> io::Result<Option<Stat>> {
        match self.look_at(name) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            found => found.map(Some),
        }
    }

    /// A file's bytes, or a link's target.
    pub fn read(&self, name: &[u8], most_bytes: u64) -> io::Result<Content> {
        let mut content = Content::None;
        for _ in 0..ATTEMPTS {
            let stamp = self.stat(name)?.map(|stat| stat.stamp).unwrap_or_default();
            if stamp.mode == 0 {
                return Ok(Content::None);
            }
            let opened = if stamp.mode == LINK {
                match self.read_link(name) {
                    Ok(target) => return Ok(Content::Bytes(stamp, target)),
                    Err(cause) => Err(cause),
                }
            } else if stamp.size > most_bytes {
                return Ok(Content::LeftOut(stamp));
            } else {
                self.open_file(name)
            };
            let file = match opened {
                Ok(file) => file,
                Err(cause) if is_denied(&cause) => return Ok(Content::LeftOut(stamp)),
                Err(cause) if is_gone(&cause) => continue,
                Err(cause) => return Err(cause),
            };
            let stamp = Stat::of(&file)?.stamp;
            if stamp.mode == 0 {
                continue;
            }
            let mut bytes = Vec::with_capacity(stamp.size.min(most_bytes) as usize + 1);
            (&file).take(most_bytes.saturating_add(1)).read_to_end(&mut bytes)?;
            let is_huge = bytes.len() as u64 > most_bytes;
            content = if is_huge { Content::LeftOut(stamp) } else { Content::Bytes(stamp, bytes) };
            if Stat::of(&file)?.stamp == stamp {
                break;
            }
        }
        Ok(content)
    }
}
