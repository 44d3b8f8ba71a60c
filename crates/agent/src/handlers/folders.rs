//! The folders of this machine, for a window that is on another.

use std::path::Path;

use api::{Error, ErrorCode, Folders, Response, Subfolder};

use crate::failure::Failure;
use crate::spawning::off_thread;
use crate::workspaces;

const MOST: usize = 2_000;

pub async fn list(path: Option<String>, with_hidden: bool) -> Result<Response, Failure> {
    let path = workspaces::canonical_path(path.as_deref().filter(|path| !path.trim().is_empty()).unwrap_or("~"))?;
    off_thread(move || read(path, with_hidden)).await?.map(Response::Folders)
}

fn read(path: String, with_hidden: bool) -> Result<Folders, Failure> {
    let entries = std::fs::read_dir(&path).map_err(|cause| {
        Error::new(ErrorCode::Workspace, format!("{path} cannot be read: {cause}. Choose another folder."))
    })?;
    let is_folder = |entry: &std::fs::DirEntry| {
        entry.file_type().is_ok_and(|kind| kind.is_dir() || kind.is_symlink() && entry.path().is_dir())
    };
    // A name that is not UTF-8 cannot be a workspace's.
    let names = entries.flatten().filter(is_folder).filter_map(|entry| entry.file_name().into_string().ok());
    let mut names: Vec<_> = names.filter(|name| with_hidden || !name.starts_with('.')).collect();
    names.sort_by_cached_key(|name| name.to_lowercase());
    let (truncated, here) = (names.len() > MOST, Path::new(&path));
    let subfolder = |name: String| {
        let inner = here.join(&name);
        Subfolder { name, is_repository: inner.join(".git").exists(), path: inner.to_string_lossy().into() }
    };
    let folders = names.into_iter().take(MOST).map(subfolder).collect();
    Ok(Folders { parent: here.parent().map(|parent| parent.to_string_lossy().into()), path, folders, truncated })
}
