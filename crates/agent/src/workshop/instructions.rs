//! The `AGENTS.md` files that a seat is given.

use std::io;
use std::path::{Path, PathBuf};

use host::sandbox::Sandbox;

const NAMES: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];

/// A file, and its text or why that is not given.
pub struct Instructions {
    pub path: PathBuf,
    text: io::Result<String>,
}

impl Instructions {
    /// A command can plant a link, so one is followed only to where `sandbox` lets commands read.
    pub fn in_folder(folder: &Path, sandbox: Option<&Sandbox>) -> Option<Self> {
        let entries: Vec<_> = std::fs::read_dir(folder).ok()?.flatten().collect();
        let named = |name| entries.iter().find(|entry| entry.file_name().eq_ignore_ascii_case(name));
        let path = NAMES.iter().find_map(named)?.path();
        let text = match sandbox {
            Some(sandbox) if path.is_symlink() && !sandbox.may_read(&path) => {
                Err(io::Error::other("it is a link to a file that is closed to commands"))
            }
            _ => crate::text::read(&path).transpose()?,
        };
        Some(Self { path, text })
    }

    /// Those of each folder from the repository's root down to the workspace.
    pub fn down_to(workspace: &Path, sandbox: Option<&Sandbox>) -> Vec<Self> {
        let depth = workspace.ancestors().position(|folder| folder.join(".git").exists()).unwrap_or(0);
        let folders = workspace.ancestors().take(depth + 1);
        let mut found: Vec<_> = folders.filter_map(|folder| Self::in_folder(folder, sandbox)).collect();
        found.reverse();
        found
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
