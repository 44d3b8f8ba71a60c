//! The user's repository, and worktrees of it. Whatever depends on its format is left to their own `git`.

mod branch;
mod checkout;
mod command;
mod error;
mod guard;
mod include;
pub(crate) mod index;
pub(crate) mod layout;
mod place;
mod registry;
mod remote;
pub mod repository;
#[cfg(test)]
mod tests;
mod worktree;

pub use branch::{Content, OwnBranch};
pub use error::GitError;
pub use guard::{exclusions_changed_at, guarded_digest, guarded_files};
pub use layout::Layout;
pub use remote::{Upstream, remote_addresses};
pub use worktree::{Start, Worktree};

type Result<T> = std::result::Result<T, GitError>;

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    match tokio::task::spawn_blocking(work).await.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(outcome) => outcome,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        Err(Err(_)) => Err(GitError::Aborted),
    }
}
