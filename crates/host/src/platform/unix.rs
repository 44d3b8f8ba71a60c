//! Paths and files on Linux and macOS.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs::{self, DirBuilder, File, Metadata, OpenOptions, Permissions};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use rustix::fs::OFlags;
use rustix::io::Errno;
use tempfile::NamedTempFile;

use super::Footprint;

/// The unit of `st_blocks`.
const BLOCK: u64 = 512;

/// As Git writes a path.
pub fn to_bytes(path: &Path) -> Cow<'_, [u8]> {
    path.as_os_str().as_bytes().into()
}

pub fn from_bytes(bytes: &[u8]) -> Cow<'_, Path> {
    Path::new(OsStr::from_bytes(bytes)).into()
}

pub(super) fn canonicalize(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

/// `None` if it is no link, or is not there.
pub fn link_target(path: &Path) -> io::Result<Option<PathBuf>> {
    match fs::read_link(path) {
        Err(cause) if matches!(Errno::from_io_error(&cause), Some(Errno::INVAL | Errno::NOENT)) => Ok(None),
        target => target.map(Some),
    }
}

pub fn too_many_links() -> io::Error {
    Errno::LOOP.into()
}

pub fn copy_link(from: &Path, to: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(fs::read_link(from)?, to)
}

/// For reading. A FIFO does not hold it up.
pub fn open_at_once(path: &Path) -> io::Result<File> {
    OpenOptions::new().read(true).custom_flags(OFlags::NONBLOCK.bits().cast_signed()).open(path)
}

/// Creates it if need be, for the user alone.
pub fn open_lock(path: &Path) -> io::Result<File> {
    OpenOptions::new().create(true).append(true).mode(0o600).open(path)
}

/// The folder itself, so that its lock leaves no file behind.
pub fn open_folder_lock(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// A new file that others can read, and that [`open_unheld`] refuses while it is open.
pub fn create_held(path: &Path) -> io::Result<File> {
    let file = File::create_new(path)?;
    file.lock().map(|()| file)
}

pub fn open_unheld(path: &Path) -> Option<File> {
    crate::files::open_regular(path).ok().filter(|file| file.try_lock().is_ok())
}

/// A temporary file that holds `bytes`, with the owner and mode of the file that it is to replace.
pub fn draft(folder: &Path, bytes: &[u8], replaced: Option<&Metadata>) -> io::Result<NamedTempFile> {
    // A new file is left to the umask. A replacement stays private until it has the old one's mode.
    let mode = Permissions::from_mode(if replaced.is_some() { 0o600 } else { 0o666 });
    let mut draft = tempfile::Builder::new().prefix(&*crate::drafts::PREFIX).permissions(mode).tempfile_in(folder)?;
    io::Write::write_all(&mut draft, bytes)?;
    if let Some(old) = replaced {
        // Only root may give a file away; for anyone else the file becomes their own.
        let _ = fchown(draft.as_file(), Some(old.uid()), Some(old.gid()));
        draft.as_file().set_permissions(old.permissions())?;
    }
    Ok(draft)
}

/// Makes it durable which names the folder holds.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    File::open(folder)?.sync_all()
}

/// Creates the folder and its parents for the user alone. One that is there stays as it is.
pub fn create_missing_private_dir(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

pub fn close_to_others(folder: &Path) -> io::Result<()> {
    if fs::metadata(folder)?.mode() & 0o077 == 0 { Ok(()) } else { open_to_user(folder) }
}

/// Lets the user list and empty a folder of their own.
pub fn open_to_user(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, Permissions::from_mode(0o700))
}

/// Who may run the file.
pub fn run_bits(metadata: &Metadata) -> u32 {
    metadata.mode() & 0o111
}

/// The program that a shell would run for `path`.
pub fn program_at(path: PathBuf) -> Option<PathBuf> {
    path.metadata().is_ok_and(|it| it.is_file() && run_bits(&it) != 0).then_some(path)
}

/// In seconds and nanoseconds. Unlike the time of the last write, no program can set it back.
pub fn changed_at(_path: &Path, metadata: &Metadata) -> Option<(i64, i64)> {
    Some((metadata.ctime(), metadata.ctime_nsec()))
}

/// `metadata` is that of `path` itself, even if it is a link.
pub fn footprint(_path: &Path, metadata: &Metadata) -> Footprint {
    let shared = (!metadata.is_dir() && metadata.nlink() != 1).then(|| metadata.ino());
    Footprint { bytes: metadata.blocks() * BLOCK, shared }
}
