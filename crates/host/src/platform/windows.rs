//! Paths and files on Windows. This has been type-checked, and never run.

use std::borrow::Cow;
use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, Write};
use std::os::windows::fs::{FileTypeExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use tempfile::NamedTempFile;
use windows_sys::Win32::Foundation::ERROR_CANT_RESOLVE_FILENAME;
use windows_sys::Win32::Storage::FileSystem::{FILE_FLAG_BACKUP_SEMANTICS, FILE_SHARE_DELETE, FILE_SHARE_READ};

use super::Footprint;
pub use super::win32::close_to_others;
use super::win32::{self, Facts};

const NANOS: i64 = 1_000_000_000;

/// As Git writes a path: in UTF-8, with `/` between the names.
pub fn to_bytes(path: &Path) -> Cow<'_, [u8]> {
    path.as_os_str().as_encoded_bytes().replace(r"\", "/").into()
}

pub fn from_bytes(bytes: &[u8]) -> Cow<'_, Path> {
    PathBuf::from(bytes.to_str_lossy().replace('/', r"\")).into()
}

/// The prefix goes whatever the length, or a long path would not start with its own folder.
pub(super) fn canonicalize(path: &Path) -> io::Result<PathBuf> {
    let real = path.canonicalize()?;
    Ok(match real.to_str().and_then(|text| text.strip_prefix(r"\\?\")) {
        Some(share) if share.starts_with(r"UNC\") => share.replacen("UNC", r"\", 1).into(),
        Some(disk) if disk.get(1..2) == Some(":") => disk.into(),
        _ => real,
    })
}

/// `None` if it is neither a link nor a junction, or is not there.
pub fn link_target(path: &Path) -> io::Result<Option<PathBuf>> {
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_symlink() => fs::read_link(path).map(Some),
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause),
        _ => Ok(None),
    }
}

pub fn too_many_links() -> io::Error {
    io::Error::from_raw_os_error(ERROR_CANT_RESOLVE_FILENAME.cast_signed())
}

pub fn copy_link(from: &Path, to: &Path) -> io::Result<()> {
    win32::link(&fs::read_link(from)?, to, from.symlink_metadata()?.file_type().is_symlink_dir())
}

/// For reading. Nothing in a folder waits for a writer here.
pub fn open_at_once(path: &Path) -> io::Result<File> {
    File::open(path)
}

/// Creates it if need be, as private as its folder. A file that is open only for appending cannot be locked.
pub fn open_lock(path: &Path) -> io::Result<File> {
    OpenOptions::new().create(true).append(true).read(true).open(path)
}

/// A folder cannot be locked, so an empty file in the user's temporary folder stands for it.
pub fn open_folder_lock(folder: &Path) -> io::Result<File> {
    let locks = std::env::temp_dir().join("workcenter-locks");
    fs::create_dir_all(&locks)?;
    open_lock(&locks.join(crate::files::digest_bytes(&to_bytes(&canonicalize(folder)?))))
}

/// A new file that others can read, and that [`open_unheld`] refuses while it is open.
pub fn create_held(path: &Path) -> io::Result<File> {
    only_writer().create_new(true).open(path)
}

pub fn open_unheld(path: &Path) -> Option<File> {
    only_writer().open(path).ok()
}

/// A lock would keep readers out too.
fn only_writer() -> OpenOptions {
    OpenOptions::new().read(true).write(true).share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE).clone()
}

/// A temporary file that holds `bytes`. Like any new file, it has the access list that its folder hands down.
pub fn draft(folder: &Path, bytes: &[u8], _replaced: Option<&Metadata>) -> io::Result<NamedTempFile> {
    let mut draft = tempfile::Builder::new().prefix(&*crate::drafts::PREFIX).tempfile_in(folder)?;
    draft.write_all(bytes).map(|()| draft)
}

/// Makes it durable which names the folder holds, on the file systems that can flush a folder.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    let opened = OpenOptions::new().write(true).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(folder);
    match opened.and_then(|folder| folder.sync_all()) {
        Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::StorageFull) => Err(cause),
        _ => Ok(()),
    }
}

/// Creates the folder, for the user alone, and its parents. One that is there stays as it is.
pub fn create_missing_private_dir(path: &Path) -> io::Result<()> {
    if path.is_dir() { Ok(()) } else { fs::create_dir_all(path).and_then(|()| close_to_others(path)) }
}

/// Lets the user list and empty a folder of their own.
#[allow(clippy::permissions_set_readonly_false)]
pub fn open_to_user(folder: &Path) -> io::Result<()> {
    let mut permissions = folder.metadata()?.permissions();
    permissions.set_readonly(false);
    fs::set_permissions(folder, permissions)
}

/// Who may run the file. There are no such bits here: Git for Windows runs any hook that is there.
pub fn run_bits(_metadata: &Metadata) -> u32 {
    0o111
}

/// The program that Git's bash would run for `path`.
pub fn program_at(path: PathBuf) -> Option<PathBuf> {
    [path.with_added_extension("exe"), path].into_iter().find(|path| path.is_file())
}

/// In seconds and nanoseconds. It moves even when a program sets the time of the last write back.
pub fn changed_at(path: &Path, _metadata: &Metadata) -> Option<(i64, i64)> {
    let changed = Facts::of(&File::open(path).ok()?).ok()?.changed;
    Some((changed / NANOS, changed % NANOS))
}

/// `metadata` is that of `path` itself, even if it is a link. What cannot be opened counts with its length.
pub fn footprint(path: &Path, metadata: &Metadata) -> Footprint {
    match win32::look_at(path).and_then(|file| Facts::of(&file)) {
        Ok(facts) => Footprint { bytes: facts.allocated, shared: (facts.links > 1).then_some(facts.index) },
        Err(_) => Footprint { bytes: metadata.len(), shared: None },
    }
}
