//! The `AGENTS.md` files that a model is given.

use std::io;
use std::path::{Path, PathBuf};

use host::Workspace;
use host::process::Shell;
use host::sandbox::Sandbox;

use crate::workspaces::site::{Licence, Site};

const NAMES: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];

/// A file, and its text or why that is not given.
pub struct Instructions {
    pub path: PathBuf,
    text: io::Result<String>,
}

impl Instructions {
    /// The user's own, which lie beside their settings.
    pub fn standing(settings: &Path) -> Option<Self> {
        Self::read(file_in(settings)?, None)
    }

    /// Those of each folder from the repository's root down to the workspace.
    pub fn down_to(workspace: &Path, sandbox: Option<&Sandbox>) -> Vec<Self> {
        files_down_to(workspace).into_iter().filter_map(|path| Self::read(path, sandbox)).collect()
    }

    /// The same, for a model that has no shell. Making one may wait for the login shell, so only a link is worth that.
    pub async fn at(site: &Site, licence: Licence) -> Vec<Self> {
        let files = files_down_to(site.workspace.root());
        let shell = if files.iter().any(|path| path.is_symlink()) { Some(site.shell(licence).await) } else { None };
        files.into_iter().filter_map(|path| Self::read(path, shell.as_ref().and_then(Shell::sandbox))).collect()
    }

    /// A command can plant a link, so one is followed only to where `sandbox` lets commands read.
    fn read(path: PathBuf, sandbox: Option<&Sandbox>) -> Option<Self> {
        let text = match sandbox {
            Some(sandbox) if path.is_symlink() && !sandbox.may_read(&path) => {
                Err(io::Error::other("it is a link to a file that is closed to commands"))
            }
            _ => crate::text::read(&path).transpose()?,
        };
        Some(Self { path, text })
    }

    /// The path and the text of each, for a model, in about `room` bytes together.
    pub fn all_shown(all: &[Self], workspace: &Workspace, room: usize) -> Vec<(String, String)> {
        all.iter().map(|found| (workspace.relative(&found.path), found.shown(room / all.len()))).collect()
    }

    /// For a model, in about `room` bytes.
    pub fn shown(&self, room: usize) -> String {
        match &self.text {
            Ok(text) => work::text::clip(text.trim(), room).into(),
            Err(cause) => format!("(It is not shown here, since {cause}.)"),
        }
    }

    pub fn warning(&self) -> Option<String> {
        let cause = self.text.as_ref().err()?;
        Some(format!("The instructions in {} are left out: {cause}. Mend the file.", self.path.display()))
    }
}

fn file_in(folder: &Path) -> Option<PathBuf> {
    let entries: Vec<_> = std::fs::read_dir(folder).ok()?.flatten().collect();
    let named = |name| entries.iter().find(|entry| entry.file_name().eq_ignore_ascii_case(name));
    Some(NAMES.iter().find_map(named)?.path())
}

fn files_down_to(workspace: &Path) -> Vec<PathBuf> {
    let depth = workspace.ancestors().position(|folder| folder.join(".git").exists()).unwrap_or(0);
    let mut files: Vec<_> = workspace.ancestors().take(depth + 1).filter_map(file_in).collect();
    files.reverse();
    files
}
