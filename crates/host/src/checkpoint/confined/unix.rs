//! By descriptors, with `openat` and its kin.

use std::fs::File;
use std::io::{self, Result, Write};
use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::fs::{AtFlags, Dir, FileType, Mode, OFlags, RawMode};
use rustix::io::Errno;

use super::{STAGING, Stat};
use crate::checkpoint::cache::Stamp;
use crate::checkpoint::tree::{EXECUTABLE, FILE, LINK};

const READ: OFlags = OFlags::RDONLY.union(OFlags::NOFOLLOW).union(OFlags::CLOEXEC).union(OFlags::NONBLOCK);

#[derive(Clone, Copy)]
pub(super) struct Access {
    user: u32,
    group: u32,
    bits: RawMode,
}

impl Stat {
    pub fn at(path: &Path) -> Result<Self> {
        Ok(Self::from_raw(&rustix::fs::lstat(path)?))
    }

    pub(super) fn of(file: &File) -> Result<Self> {
        Ok(Self::from_raw(&rustix::fs::fstat(file)?))
    }

    // The fields' types differ between systems.
    #[allow(clippy::unnecessary_cast)]
    fn from_raw(stat: &rustix::fs::Stat) -> Self {
        let nanos = |seconds: i64, nanos: i64| seconds.wrapping_mul(1_000_000_000).wrapping_add(nanos);
        let kind = FileType::from_raw_mode(stat.st_mode);
        let stamp = Stamp {
            mode: match kind {
                FileType::RegularFile if stat.st_mode & 0o100 != 0 => EXECUTABLE,
                FileType::RegularFile => FILE,
                FileType::Symlink => LINK,
                _ => 0,
            },
            size: stat.st_size as u64,
            inode: stat.st_ino as u64,
            modified: nanos(stat.st_mtime as i64, stat.st_mtime_nsec as i64),
            changed: nanos(stat.st_ctime as i64, stat.st_ctime_nsec as i64),
        };
        let access = Access { user: stat.st_uid, group: stat.st_gid, bits: stat.st_mode & 0o777 };
        Self { stamp, is_folder: kind == FileType::Directory, has_one_name: stat.st_nlink == 1, access }
    }
}

pub(in crate::checkpoint) struct OpenFolder(Dir);

impl OpenFolder {
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(rustix::fs::open(path, READ | OFlags::DIRECTORY, Mode::empty())?)
    }

    pub fn folder(&self, name: &[u8]) -> Result<Self> {
        Self::new(rustix::fs::openat(self.0.fd()?, name, READ | OFlags::DIRECTORY, Mode::empty())?)
    }

    pub(super) fn try_clone(&self) -> Result<Self> {
        Self::new(rustix::io::fcntl_dupfd_cloexec(self.0.fd()?, 0)?)
    }

    fn new(opened: OwnedFd) -> Result<Self> {
        Ok(Self(Dir::new(opened)?))
    }

    pub(super) fn list(&mut self) -> Result<Vec<Vec<u8>>> {
        let mut names = Vec::new();
        for entry in &mut self.0 {
            let entry = entry?;
            let name = entry.file_name().to_bytes();
            if name != b"." && name != b".." {
                names.push(name.to_vec());
            }
        }
        Ok(names)
    }

    pub(super) fn look_at(&self, name: &[u8]) -> Result<Stat> {
        Ok(Stat::from_raw(&rustix::fs::statat(self.0.fd()?, name, AtFlags::SYMLINK_NOFOLLOW)?))
    }

    pub(super) fn open_file(&self, name: &[u8]) -> Result<File> {
        Ok(rustix::fs::openat(self.0.fd()?, name, READ, Mode::empty())?.into())
    }

    pub(super) fn read_link(&self, name: &[u8]) -> Result<Vec<u8>> {
        Ok(rustix::fs::readlinkat(self.0.fd()?, name, Vec::new())?.into_bytes())
    }

    pub(super) fn make_folder(&self, name: &[u8]) -> Result<()> {
        Ok(rustix::fs::mkdirat(self.0.fd()?, name, Mode::from_raw_mode(0o777))?)
    }

    pub fn make_staging(&self) -> Result<()> {
        Ok(rustix::fs::mkdirat(self.0.fd()?, STAGING, Mode::RWXU)?)
    }

    pub fn make_link(&self, name: &[u8], target: &[u8], _destination: &Path) -> Result<()> {
        Ok(rustix::fs::symlinkat(target, self.0.fd()?, name)?)
    }

    /// `mode` is Git's. The owner and all other bits are those of the regular file that it is to replace.
    pub fn make_file(&self, name: &[u8], bytes: &[u8], mode: u32, replaced: Option<&Stat>) -> Result<File> {
        let bits = Mode::from_raw_mode(if mode == EXECUTABLE { 0o777 } else { 0o666 });
        let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
        let mut file = File::from(rustix::fs::openat(self.0.fd()?, name, flags, bits)?);
        file.write_all(bytes)?;
        if let Some(old) = replaced {
            // Only root may give a file away; for anyone else the file becomes their own.
            let _ = std::os::unix::fs::fchown(&file, Some(old.access.user), Some(old.access.group));
            let bits = match old.access.bits {
                bits if old.stamp.mode == mode => bits,
                bits if mode == EXECUTABLE => bits | (bits & 0o444) >> 2,
                bits => bits & 0o666,
            };
            rustix::fs::fchmod(&file, Mode::from_raw_mode(bits))?;
        }
        Ok(file)
    }

    pub fn rename(&self, name: &[u8], to: &Self, new_name: &[u8]) -> Result<()> {
        Ok(rustix::fs::renameat(self.0.fd()?, name, to.0.fd()?, new_name)?)
    }

    /// A file or a link.
    pub fn remove(&self, name: &[u8]) -> Result<()> {
        Ok(rustix::fs::unlinkat(self.0.fd()?, name, AtFlags::empty())?)
    }

    /// It must be empty.
    pub fn remove_folder(&self, name: &[u8]) -> Result<()> {
        Ok(rustix::fs::unlinkat(self.0.fd()?, name, AtFlags::REMOVEDIR)?)
    }

    pub fn flush(&self) -> Result<()> {
        Ok(rustix::fs::fsync(self.0.fd()?)?)
    }
}

pub(in crate::checkpoint) fn is_denied(cause: &io::Error) -> bool {
    matches!(Errno::from_io_error(cause), Some(Errno::ACCESS | Errno::PERM))
}

/// It was deleted, or became something else, since it was last looked at.
pub(in crate::checkpoint) fn is_gone(cause: &io::Error) -> bool {
    matches!(Errno::from_io_error(cause), Some(Errno::NOENT | Errno::NOTDIR | Errno::LOOP | Errno::NXIO | Errno::INVAL))
}
