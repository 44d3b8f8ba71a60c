//! A workspace as its owner browses and edits it. Paths go from its root, with `/` between names, and none leads out.

mod content;
mod entries;
mod lines;
mod listing;
mod names;
mod search;
#[cfg(test)]
#[cfg(unix)]
mod tests;
mod watch;

use std::io;
use std::path::{Path, PathBuf};

pub use content::{Body, Content, ReadOnly, read, save};
pub use entries::{create, rename, trash};
pub use lines::LineEnds;
pub use listing::{Entry, Kind, Listing, list};
pub use names::{Names, walker};
pub use search::{Found, Hit, Query, search};
pub use watch::{Changes, Watch};

use crate::{PathError, Workspace};

#[derive(Debug, thiserror::Error)]
pub enum BrowseError {
    #[error(transparent)]
    Path(#[from] PathError),
    #[error("{0} does not exist. It may have been moved or deleted.")]
    Missing(String),
    #[error("{0} exists already. Choose another name.")]
    Exists(String),
    #[error("\"{0}\" names no file or folder of its own. Give a name inside the workspace.")]
    Unnamed(String),
    #[error("{0} changed on disk after it was read, so nothing was written. Compare the two versions, and save again.")]
    Changed(String),
    #[error("{path} was not written, because {why}. Change it in your own editor.")]
    Unwritable { path: String, why: &'static str },
    #[error("{path} was left where it is, because the trash did not take it: {cause}. Remove it in the Terminal.")]
    Untrashed { path: String, cause: String },
    #[error("The search cannot be made: {0}")]
    Pattern(String),
    #[error("{path} could not be {verb}: {cause}.")]
    Io { path: String, verb: &'static str, cause: io::Error },
}

fn failed(path: &str, verb: &'static str) -> impl Fn(io::Error) -> BrowseError {
    move |cause| match cause.kind() {
        io::ErrorKind::NotFound => BrowseError::Missing(path.into()),
        io::ErrorKind::AlreadyExists => BrowseError::Exists(path.into()),
        _ => BrowseError::Io { path: path.into(), verb, cause },
    }
}

/// Where `path` really is. Here `~` is a name like any other.
fn locate(workspace: &Workspace, path: &str) -> Result<PathBuf, PathError> {
    workspace.confine(&if path.starts_with('~') { format!("./{path}") } else { path.into() })
}

/// Where a regular file really is.
pub fn locate_file(workspace: &Workspace, path: &str) -> Result<PathBuf, BrowseError> {
    let real = locate(workspace, path)?;
    crate::files::open_regular(&real).map(|_| real).map_err(failed(path, "opened"))
}

/// Where the entry itself is: of a link, the link and not its target.
fn locate_entry(workspace: &Workspace, path: &str) -> Result<PathBuf, BrowseError> {
    let given = Path::new(path);
    let (Some(folder), Some(name)) = (given.parent().and_then(Path::to_str), given.file_name()) else {
        return Err(BrowseError::Unnamed(path.into()));
    };
    Ok(locate(workspace, folder)?.join(name))
}
