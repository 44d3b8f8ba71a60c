//! Reading and writing files without hanging on one or leaving one half written.

use std::fs::{self, File, Metadata};
use std::io::{self, BufRead, BufReader};
use std::path::{Component, Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::platform;
pub use crate::platform::{Canonical, Footprint, create_missing_private_dir, footprint, sync_folder};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// A path as people type it: `~` is their own folder.
pub fn with_home(path: &str) -> PathBuf {
    in_home(path).unwrap_or_else(|| path.into())
}

/// `None` unless the path begins with `~`.
pub(crate) fn in_home(path: &str) -> Option<PathBuf> {
    let rest = Path::new(path).strip_prefix("~").ok()?;
    Some(std::env::home_dir()?.join(rest))
}

/// Opens a regular file for reading. A folder, FIFO, socket or device is refused at once.
pub fn open_regular(path: &Path) -> io::Result<File> {
    require_regular(&fs::metadata(path)?)?;
    open_listed(path)
}

/// For a file that its folder lists as a regular one. It may have been swapped for a FIFO since.
pub fn open_listed(path: &Path) -> io::Result<File> {
    let file = platform::open_at_once(path)?;
    require_regular(&file.metadata()?)?;
    Ok(file)
}

fn require_regular(metadata: &Metadata) -> io::Result<()> {
    if metadata.is_file() {
        Ok(())
    } else if metadata.is_dir() {
        Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder, not a file"))
    } else {
        Err(io::Error::new(io::ErrorKind::InvalidInput, "it is a pipe, socket or device, not a regular file"))
    }
}

/// The extension of what a crash may leave beside a file of [`swap_in`].
pub const UNFINISHED: &str = "new";

/// For a small file in the home. It is whole or as it was when the Agent dies, and is not synced against a power cut.
pub fn swap_in(file: &Path, text: &str) -> io::Result<()> {
    file.parent().map_or(Ok(()), create_private_dir)?;
    let unfinished = file.with_extension(UNFINISHED);
    fs::write(&unfinished, text)?;
    fs::rename(unfinished, file)
}

/// The SHA-256 of a regular file, in hex.
pub fn digest(path: &Path) -> io::Result<String> {
    let mut reader = BufReader::with_capacity(1 << 16, open_regular(path)?);
    let mut hasher = Sha256::new();
    loop {
        let chunk = reader.fill_buf()?;
        let length = chunk.len();
        if length == 0 {
            return Ok(hex(&hasher.finalize()));
        }
        hasher.update(chunk);
        reader.consume(length);
    }
}

pub fn digest_bytes(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// After a crash the file holds all of the old bytes or all of the new. Its folder must exist.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = real_location(path)?;
    let existing = match fs::metadata(&target) {
        Ok(metadata) => require_regular(&metadata).map(|()| Some(metadata))?,
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
        Err(cause) => return Err(cause),
    };
    let folder = target.parent().unwrap_or(&target);
    let draft = platform::draft(folder, bytes, existing.as_ref())?;
    draft.as_file().sync_all()?;
    draft.persist(&target)?;
    sync_folder(folder)
}

/// Copies a file or a folder. A link stays a link. What is there already, what vanishes meanwhile, pipes and sockets are
/// passed over.
pub fn copy_all(from: &Path, to: &Path) -> io::Result<()> {
    let mut waiting = vec![(from.to_owned(), to.to_owned())];
    while let Some((from, to)) = waiting.pop() {
        let copied = from.symlink_metadata().and_then(|metadata| {
            if metadata.is_symlink() {
                platform::copy_link(&from, &to)?;
            } else if metadata.is_file() {
                let (mut original, mut copy) = (open_regular(&from)?, File::create_new(&to)?);
                copy.set_permissions(metadata.permissions())?;
                io::copy(&mut original, &mut copy)?;
                copy.set_modified(metadata.modified()?)?;
            } else if metadata.is_dir() {
                create_missing_private_dir(&to)?;
                for entry in fs::read_dir(&from)? {
                    let name = entry?.file_name();
                    waiting.push((from.join(&name), to.join(name)));
                }
            }
            Ok(())
        });
        match copied {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound && from.symlink_metadata().is_err() => {}
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
            copied => copied.map_err(|cause| io::Error::new(cause.kind(), format!("{}: {cause}", from.display())))?,
        }
    }
    Ok(())
}

/// Has a folder reach the disk with all that is in it.
pub fn sync_all(folder: &Path) -> io::Result<()> {
    let mut waiting = vec![folder.to_owned()];
    while let Some(folder) = waiting.pop() {
        for entry in fs::read_dir(&folder)? {
            let (kind, path) = entry.and_then(|entry| Ok((entry.file_type()?, entry.path())))?;
            if kind.is_dir() {
                waiting.push(path);
            } else if kind.is_file() {
                // Windows syncs only a file that is open for writing, and so none that is read-only.
                let opened = File::options().read(true).write(cfg!(windows)).open(&path);
                opened.map_or(Ok(()), |file| file.sync_all())?;
            }
        }
        sync_folder(&folder)?;
    }
    Ok(())
}

/// As [`write_atomically`], but a new file is the user's alone, whatever the umask.
pub fn write_privately(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if !path.exists() {
        platform::open_lock(path)?;
    }
    write_atomically(path, bytes)
}

/// Creates the folder and its parents. Only the user can enter it, even if it was there already.
pub fn create_private_dir(path: &Path) -> io::Result<()> {
    create_missing_private_dir(path)?;
    platform::close_to_others(path)
}

/// Like `canonicalize`, but the path, or what a link in it points to, need not exist.
pub(crate) fn real_location(path: &Path) -> io::Result<PathBuf> {
    let mut real = PathBuf::new();
    follow(&mut real, &std::path::absolute(path)?, &mut 0)?;
    // There one name has many spellings: any letter case, and a short form such as `PROGRA~1`.
    if cfg!(windows) {
        let respelled = |above: &Path| {
            let below = real.strip_prefix(above).ok()?;
            Some(above.canonical().ok()?.components().chain(below.components()).collect())
        };
        return Ok(real.ancestors().find_map(respelled).unwrap_or_else(|| real.clone()));
    }
    Ok(real)
}

fn follow(real: &mut PathBuf, path: &Path, links: &mut usize) -> io::Result<()> {
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(real.pop()),
            Component::RootDir | Component::Prefix(_) => real.push(component),
            Component::Normal(name) => {
                real.push(name);
                if let Some(target) = platform::link_target(real)? {
                    if *links == MAX_LINKS {
                        return Err(platform::too_many_links());
                    }
                    *links += 1;
                    real.pop();
                    follow(real, &target, links)?;
                }
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs::Permissions;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    use super::*;

    fn mode(path: &Path) -> u32 {
        fs::metadata(path).unwrap().mode() & 0o777
    }

    #[test]
    fn a_file_and_its_bytes_have_the_same_sha256() {
        let folder = tempfile::tempdir().unwrap();
        let (path, bytes) = (folder.path().join("a"), vec![7; 200_000]);
        fs::write(&path, &bytes).unwrap();
        assert_eq!(digest(&path).unwrap(), digest_bytes(&bytes));
        assert_eq!(digest_bytes(b"abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    }

    #[test]
    fn a_fifo_or_a_folder_is_neither_read_nor_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let fifo = folder.path().join("fifo");
        assert!(std::process::Command::new("mkfifo").arg(&fifo).status().unwrap().success());
        for (path, kind) in
            [(fifo.as_path(), io::ErrorKind::InvalidInput), (folder.path(), io::ErrorKind::IsADirectory)]
        {
            assert_eq!(digest(path).unwrap_err().kind(), kind);
            assert_eq!(write_atomically(path, b"x").unwrap_err().kind(), kind);
        }
    }

    #[test]
    fn a_write_goes_through_a_link_keeps_the_mode_and_leaves_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        let (script, link) = (folder.path().join("go.sh"), folder.path().join("link"));
        symlink("go.sh", &link).unwrap();
        write_atomically(&link, b"old").unwrap();
        fs::set_permissions(&script, Permissions::from_mode(0o775)).unwrap();
        write_atomically(&link, b"new").unwrap();
        assert_eq!((fs::read(&script).unwrap(), mode(&script), link.is_symlink()), (b"new".to_vec(), 0o775, true));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }

    #[test]
    fn a_new_file_has_the_usual_mode() {
        let folder = tempfile::tempdir().unwrap();
        let (ours, usual) = (folder.path().join("ours"), folder.path().join("usual"));
        write_atomically(&ours, b"").unwrap();
        fs::write(&usual, b"").unwrap();
        assert_eq!(mode(&ours), mode(&usual));
    }

    #[test]
    fn a_private_folder_is_private_even_if_it_was_there() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a/b");
        create_private_dir(&path).unwrap();
        assert_eq!(mode(&path), 0o700);
        fs::set_permissions(&path, Permissions::from_mode(0o755)).unwrap();
        create_private_dir(&path).unwrap();
        assert_eq!(mode(&path), 0o700);
    }
}
