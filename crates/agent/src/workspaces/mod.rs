//! The folders in which work happens, with their checkpoints and worktrees.

pub mod carrying;
pub mod changes;
pub mod checkpoints;
pub mod consent;
pub mod git_guard;
pub mod site;
pub mod tidying;
pub mod worktrees;

use api::{Error, ErrorCode};
use host::Workspace;

use crate::failure::Failure;

/// Of a folder as a person typed it.
pub fn canonical_path(folder: &str) -> Result<String, Failure> {
    let refuse = |message: String| Failure::from(Error::new(ErrorCode::Workspace, message));
    let path = host::files::with_home(folder);
    if folder.is_empty() {
        return Err(refuse("No folder is chosen. Choose the folder to work in.".into()));
    } else if path.is_relative() {
        return Err(refuse(format!("{folder} is not a whole path. Start it with / or ~/.")));
    }
    let workspace = Workspace::open(&path)?;
    let root = workspace.root().to_str().map(String::from);
    root.ok_or_else(|| refuse(format!("{folder} leads to a folder whose name is not UTF-8. Rename that folder.")))
}
