//! Which of a workspace's own MCP servers the user has allowed. Each consent is an empty file, named by a digest.

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;

use crate::Home;

fn folder(home: &Home, workspace: &str) -> PathBuf {
    home.workspace_data(workspace).join("consents")
}

pub fn given(home: &Home, workspace: &str) -> BTreeSet<String> {
    let files = std::fs::read_dir(folder(home, workspace)).into_iter().flatten().flatten();
    files.filter_map(|file| file.file_name().into_string().ok()).collect()
}

/// `digest` is that of a server which the workspace declares.
pub fn set(home: &Home, workspace: &str, digest: &str, allow: bool) -> io::Result<()> {
    let folder = folder(home, workspace);
    host::files::create_private_dir(&folder)?;
    match folder.join(digest) {
        file if allow => host::files::write_atomically(&file, &[]),
        file if file.exists() => std::fs::remove_file(file),
        _ => Ok(()),
    }
}
