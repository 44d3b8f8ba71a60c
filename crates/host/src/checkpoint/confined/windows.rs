//! By paths. A folder is held open so that it, and so those above it, cannot be renamed, deleted or swapped for a link.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Result, Write};
use std::os::windows::fs::{FileTypeExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use windows_sys::Win32::Foundation::{ERROR_NOT_A_REPARSE_POINT, ERROR_SHARING_VIOLATION};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_BACKUP_SEMANTICS, FILE_FLAG_OPEN_REPARSE_POINT, FILE_SHARE_READ, FILE_SHARE_WRITE,
};

use super::{STAGING, Stat};
use crate::checkpoint::cache::Stamp;
use crate::checkpoint::tree::{FILE, LINK};
use crate::platform::win32::Facts;
use crate::platform::{self, win32};

impl Stat {
    pub fn at(path: &Path) -> Result<Self> {
        Self::of(&win32::look_at(path)?)
    }

    /// A junction counts as a link, and no file as executable.
    pub(super) fn of(file: &File) -> Result<Self> {
        let (metadata, Facts { index, links, modified, changed, .. }) = (file.metadata()?, Facts::of(file)?);
        let mode = match metadata.file_type() {
            kind if kind.is_symlink() => LINK,
            kind if kind.is_file() => FILE,
            _ => 0,
        };
        let stamp = Stamp { mode, size: metadata.len(), inode: index, modified, changed };
        Ok(Self { stamp, is_folder: metadata.is_dir(), has_one_name: links == 1 })
    }
}

pub(in crate::checkpoint) struct OpenFolder {
    /// It begins with `\\?\`, so that names such as `nul` and `a.` stand for themselves.
    path: PathBuf,
    held: File,
}

impl OpenFolder {
    pub fn open(path: &Path) -> Result<Self> {
        let held = hold(path)?;
        Ok(Self { path: path.canonicalize()?, held })
    }

    pub fn folder(&self, name: &[u8]) -> Result<Self> {
        let path = self.entry(name)?;
        Ok(Self { held: hold(&path)?, path })
    }

    pub(super) fn try_clone(&self) -> Result<Self> {
        Ok(Self { path: self.path.clone(), held: self.held.try_clone()? })
    }

    /// Refuses a name that would lead elsewhere: to another folder, a stream, or `.git` by its short name.
    fn entry(&self, name: &[u8]) -> Result<PathBuf> {
        let is_plain = |name: &&str| {
            !name.contains(['/', '\\', ':']) && !matches!(*name, "" | "." | "..") && !name.eq_ignore_ascii_case("git~1")
        };
        let name = str::from_utf8(name).ok().filter(is_plain);
        let refusal = || io::Error::new(ErrorKind::PermissionDenied, "that name is not safe to use on Windows");
        name.map(|name| self.path.join(name)).ok_or_else(refusal)
    }

    pub(super) fn list(&mut self) -> Result<Vec<Vec<u8>>> {
        fs::read_dir(&self.path)?.map(|entry| Ok(entry?.file_name().into_encoded_bytes())).collect()
    }

    pub(super) fn look_at(&self, name: &[u8]) -> Result<Stat> {
        Stat::at(&self.entry(name)?)
    }

    /// In the usual way, or a file that a cloud drive keeps would not be fetched. So a link is noticed afterwards.
    pub(super) fn open_file(&self, name: &[u8]) -> Result<File> {
        let file = File::open(self.entry(name)?)?;
        let (opened, named) = (Stat::of(&file)?.stamp, self.look_at(name)?.stamp);
        if named.mode == FILE && named.inode == opened.inode { Ok(file) } else { Err(ErrorKind::NotFound.into()) }
    }

    pub(super) fn read_link(&self, name: &[u8]) -> Result<Vec<u8>> {
        Ok(platform::to_bytes(&fs::read_link(self.entry(name)?)?).into_owned())
    }

    pub(super) fn make_folder(&self, name: &[u8]) -> Result<()> {
        fs::create_dir(self.entry(name)?)
    }

    /// Not private, since a file keeps its access list when it is moved out.
    pub fn make_staging(&self) -> Result<()> {
        self.make_folder(STAGING.as_bytes())
    }

    /// A link is made for a file or for a folder, so this looks at what it will lead to from its `destination`.
    pub fn make_link(&self, name: &[u8], target: &[u8], destination: &Path) -> Result<()> {
        let target = platform::from_bytes(target);
        win32::link(&target, &self.entry(name)?, destination.with_file_name(&*target).is_dir())
    }

    /// There are no modes to set or to keep.
    pub fn make_file(&self, name: &[u8], bytes: &[u8], _mode: u32, _replaced: Option<&Stat>) -> Result<File> {
        let mut file = File::create_new(self.entry(name)?)?;
        file.write_all(bytes).map(|()| file)
    }

    pub fn rename(&self, name: &[u8], to: &Self, new_name: &[u8]) -> Result<()> {
        fs::rename(self.entry(name)?, to.entry(new_name)?)
    }

    /// A file or a link.
    pub fn remove(&self, name: &[u8]) -> Result<()> {
        let path = self.entry(name)?;
        if path.symlink_metadata()?.file_type().is_symlink_dir() { fs::remove_dir(path) } else { fs::remove_file(path) }
    }

    /// It must be empty, and not be held.
    pub fn remove_folder(&self, name: &[u8]) -> Result<()> {
        // The call would remove a link to a folder too.
        if self.look_at(name)?.is_folder {
            fs::remove_dir(self.entry(name)?)
        } else {
            Err(ErrorKind::NotADirectory.into())
        }
    }

    pub fn flush(&self) -> Result<()> {
        platform::sync_folder(&self.path)
    }
}

fn hold(folder: &Path) -> Result<File> {
    let held = OpenOptions::new()
        .read(true)
        .share_mode(FILE_SHARE_READ | FILE_SHARE_WRITE)
        .custom_flags(FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT)
        .open(folder)?;
    if held.metadata()?.is_dir() { Ok(held) } else { Err(ErrorKind::NotADirectory.into()) }
}

/// A file that another program keeps to itself counts too.
pub(in crate::checkpoint) fn is_denied(cause: &io::Error) -> bool {
    cause.kind() == ErrorKind::PermissionDenied || cause.raw_os_error() == Some(ERROR_SHARING_VIOLATION.cast_signed())
}

/// It was deleted, or became something else, since it was last looked at.
pub(in crate::checkpoint) fn is_gone(cause: &io::Error) -> bool {
    matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
        || cause.raw_os_error() == Some(ERROR_NOT_A_REPARSE_POINT.cast_signed())
}
