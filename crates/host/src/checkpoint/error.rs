//! What can go wrong with a checkpoint.

use std::io;
use std::path::{Path, PathBuf};

use super::Limits;

#[derive(Debug, thiserror::Error)]
pub enum CheckpointError {
    #[error("The folder {} no longer exists. Restore it, or choose another.", .0.display())]
    MissingFolder(PathBuf),
    #[error(
        "{} is too large to checkpoint: the limit is {} files and folders, and {} MB. Choose a folder inside it, or list what is not part of the work in a .gitignore file.",
        folder.display(), limits.entries, limits.total_bytes / 1_000_000
    )]
    TooLarge { folder: PathBuf, limits: Limits },
    #[error("`{0}` does not name a checkpoint. A name is 40 hexadecimal digits.")]
    NotACheckpoint(String),
    #[error(
        "Checkpoint {0} is no longer kept: old ones are pruned by age and size. Its files cannot be shown or restored; use a later one."
    )]
    Pruned(String),
    #[error("Nothing was written, because these have changed or stand in the way: {}. Put them back or move them aside, and try again.", listed(.0))]
    Diverged(Vec<String>),
    #[error(
        "Only some files were written. {cause} These could not be put back: {}. Mend the cause and try again, which finishes the rest.",
        listed(paths)
    )]
    HalfApplied { cause: Box<CheckpointError>, paths: Vec<String> },
    #[error("The Git index {} cannot be read, so it is not known which files are tracked. Run `git status` there to see why.", .0.display())]
    Index(PathBuf),
    #[error("Nothing was merged, because Git refuses a file's name ({}). Rename that file, and try again.", .0.message())]
    RefusedName(git2::Error),
    #[error("The patterns in {} cannot be used: {cause}. Shorten or mend that file.", path.display())]
    Patterns { path: PathBuf, cause: ignore::Error },
    #[error("{} could not be read or written: {cause}. Check its permissions, and that the disk has room.", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("The checkpoint repository failed: {}. Check that the disk has room. If it is damaged, delete it; the workspace is not affected.", .0.message())]
    Repository(#[from] git2::Error),
}

/// Names the path that an error is about.
pub(crate) trait At<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T, CheckpointError>;
}

impl<T, E: Into<io::Error>> At<T> for Result<T, E> {
    fn at(self, path: impl AsRef<Path>) -> Result<T, CheckpointError> {
        self.map_err(|cause| CheckpointError::Io { path: path.as_ref().to_owned(), cause: cause.into() })
    }
}

fn listed(paths: &[String]) -> String {
    const SHOWN: usize = 20;
    match paths.split_at_checked(SHOWN) {
        Some((shown, rest)) if !rest.is_empty() => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => paths.join(", "),
    }
}
