//! File operations relative to an open folder. None of them follows a link, even one that appears meanwhile.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;

use bstr::ByteSlice;
use rustix::fs::{AtFlags, Dir, FileType, Mode, OFlags, Stat};
use rustix::io::{Errno, Result};

use super::cache::Stamp;
use super::tree::LINK;

/// Where `apply` prepares files, inside the folder that it writes. No checkpoint holds it.
pub(super) const STAGING: &str = ".workcenter-apply";
/// How often a file that is being written is read before it is taken as it is.
const ATTEMPTS: usize = 3;
const READ: OFlags = OFlags::RDONLY.union(OFlags::NOFOLLOW).union(OFlags::CLOEXEC).union(OFlags::NONBLOCK);

pub(super) enum Content {
    /// Not there, or a folder, pipe, socket or device.
    None,
    /// The stamp is from before the bytes were read.
    Bytes(Stamp, Vec<u8>),
    LeftOut(Stamp),
}

pub(super) fn open_root(path: &Path) -> Result<OwnedFd> {
    rustix::fs::open(path, READ | OFlags::DIRECTORY, Mode::empty())
}

pub(super) fn open_folder(parent: impl AsFd, name: &[u8]) -> Result<OwnedFd> {
    rustix::fs::openat(parent, name, READ | OFlags::DIRECTORY, Mode::empty())
}

/// The folder that holds `path`, and the last name of `path`. With `make`, missing folders are made.
pub(super) fn open_parent<'a>(root: BorrowedFd, path: &'a [u8], make: bool) -> Result<(OwnedFd, &'a [u8])> {
    let mut folder = rustix::io::fcntl_dupfd_cloexec(root, 0)?;
    let mut rest = path;
    while let Some((name, below)) = rest.split_once_str("/") {
        folder = match open_folder(&folder, name) {
            Err(Errno::NOENT) if make => {
                rustix::fs::mkdirat(&folder, name, Mode::from_raw_mode(0o777))?;
                open_folder(&folder, name)?
            }
            opened => opened?,
        };
        rest = below;
    }
    Ok((folder, rest))
}

/// Sorted.
pub(super) fn names(folder: &mut Dir) -> Result<Vec<Vec<u8>>> {
    let mut names = Vec::new();
    for entry in folder {
        let entry = entry?;
        let name = entry.file_name().to_bytes();
        if name != b"." && name != b".." {
            names.push(name.to_vec());
        }
    }
    names.sort_unstable();
    names.dedup();
    Ok(names)
}

pub(super) fn stat(parent: impl AsFd, name: &[u8]) -> Result<Option<Stat>> {
    match rustix::fs::statat(parent, name, AtFlags::SYMLINK_NOFOLLOW) {
        Err(Errno::NOENT) => Ok(None),
        found => found.map(Some),
    }
}

pub(super) fn is_folder(stat: &Stat) -> bool {
    FileType::from_raw_mode(stat.st_mode) == FileType::Directory
}

pub(super) fn is_denied(cause: Errno) -> bool {
    cause == Errno::ACCESS || cause == Errno::PERM
}

/// It was deleted, or became something else, since it was last looked at.
pub(super) fn is_gone(cause: Errno) -> bool {
    [Errno::NOENT, Errno::NOTDIR, Errno::LOOP, Errno::NXIO, Errno::INVAL].contains(&cause)
}

/// A file's bytes, or a link's target.
pub(super) fn read(parent: BorrowedFd, name: &[u8], most_bytes: u64) -> io::Result<Content> {
    let mut content = Content::None;
    for _ in 0..ATTEMPTS {
        let stamp = stat(parent, name)?.map(|stat| Stamp::of(&stat)).unwrap_or_default();
        if stamp.mode == 0 {
            return Ok(Content::None);
        }
        let opened = if stamp.mode == LINK {
            match rustix::fs::readlinkat(parent, name, Vec::new()) {
                Ok(target) => return Ok(Content::Bytes(stamp, target.into_bytes())),
                Err(cause) => Err(cause),
            }
        } else if stamp.size > most_bytes {
            return Ok(Content::LeftOut(stamp));
        } else {
            rustix::fs::openat(parent, name, READ, Mode::empty())
        };
        let file = match opened {
            Ok(file) => File::from(file),
            Err(cause) if is_denied(cause) => return Ok(Content::LeftOut(stamp)),
            Err(cause) if is_gone(cause) => continue,
            Err(cause) => return Err(cause.into()),
        };
        let stamp = Stamp::of(&rustix::fs::fstat(&file)?);
        if stamp.mode == 0 {
            continue;
        }
        let mut bytes = Vec::with_capacity(stamp.size.min(most_bytes) as usize + 1);
        (&file).take(most_bytes.saturating_add(1)).read_to_end(&mut bytes)?;
        content = if bytes.len() as u64 > most_bytes { Content::LeftOut(stamp) } else { Content::Bytes(stamp, bytes) };
        if Stamp::of(&rustix::fs::fstat(&file)?) == stamp {
            break;
        }
    }
    Ok(content)
}
