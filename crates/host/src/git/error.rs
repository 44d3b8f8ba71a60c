//! Why something could not be done to a repository or a worktree.

use std::io;
use std::path::{Path, PathBuf};

use crate::checkpoint::CheckpointError;
use crate::process::ProcessError;

#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error("The workspace {} no longer exists. Restore it, or choose another.", .0.display())]
    MissingWorkspace(PathBuf),
    #[error("The worktree in {} is missing. Restore it, or start the work again; checkpoints keep what was done there.", .0.display())]
    MissingWorktree(PathBuf),
    #[error("{} is in no Git repository, so work cannot start from `{name}`. Start from the folder as it is.", workspace.display())]
    NotARepository { workspace: PathBuf, name: String },
    #[error("`{0}` names no commit in this repository. Check the spelling, or fetch it first.")]
    UnknownRef(String),
    #[error("The commit that the worktree starts from has no folder {}. Start from one that has it.", .0.display())]
    FolderNotInCommit(PathBuf),
    #[error("The submodule {} does not have commit {commit}. Run `git fetch` in it, and try again.", path.display())]
    SubmoduleLacksCommit { path: PathBuf, commit: String },
    #[error("The work changes files in the submodule {}, which one commit cannot carry. Deliver the files instead.", .0.display())]
    InSubmodule(PathBuf),
    #[error("{} holds files that are no worktree, and was left as it is. Move them away.", .0.display())]
    Occupied(PathBuf),
    #[error("The worktree in {} is locked, and was left as it is. Run `git worktree unlock` on it to let it go.", .0.display())]
    Locked(PathBuf),
    #[error("`{0}` cannot be passed to Git, because it is not UTF-8 or holds a NUL. Rename it.")]
    UnusableName(String),
    #[error("Git was not found, and this cannot be done without it. Install it, or add it to your PATH.")]
    NotInstalled,
    #[error("`git {command}` failed in {}. Mend what it reports, and try again: {output}", folder.display())]
    Failed { command: String, folder: PathBuf, code: i32, output: String },
    #[error("`git {command}` did not finish within {minutes} minutes. Run it in a terminal to see what it waits for.")]
    TimedOut { command: String, minutes: u64 },
    #[error("{0} has changed since that hunk was shown, so nothing was done. Look at its diff again.")]
    StaleHunk(String),
    #[error("{0} still has conflict markers. Edit them away, or take one side, and then stage it.")]
    Unresolved(String),
    #[error("A folder stands where {0} belongs, or a file where its folder does. Move that away, and try again.")]
    Blocked(String),
    #[error("`{0}` cannot name a branch. Leave out spaces, a leading dash, `..` and the characters ~ ^ : ? * [ \\.")]
    BadBranchName(String),
    #[error("There is no branch `{0}`. Check the spelling, fetch first, or create it.")]
    UnknownBranch(String),
    #[error("HEAD is on no branch. Create a branch here, or switch to one.")]
    Detached,
    #[error("This branch has no commit yet. Commit first.")]
    NoCommit,
    #[error("This repository has no remote. Add one in a terminal: git remote add origin URL")]
    NoRemote,
    #[error("The branch {0} has no upstream to pull from. Push it first, which gives it one.")]
    NoUpstream(String),
    #[error("Name the remote to push to, which is one of these: {0}.")]
    WhichRemote(String),
    #[error("The work on the worktree was stopped.")]
    Aborted,
    #[error("{} could not be read or written: {cause}. Check its permissions, and that the disk has room.", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Checkpoint(#[from] CheckpointError),
    #[error(transparent)]
    Process(#[from] ProcessError),
}

/// Names the path that an error is about.
pub(super) fn at(path: &Path) -> impl FnOnce(io::Error) -> GitError {
    move |cause| GitError::Io { path: path.to_owned(), cause }
}
