//! The Workbench's Git: the user's own `git`, in the repository of a place.

mod changing;
pub mod discards;
mod locks;
mod reading;

use std::path::Path;
use std::sync::Arc;

use api::workbench::git::{GitOp, GitOutcome};
use api::workbench::{GitPresence, Place};
use api::{Error, ErrorCode, Response};
use host::Workspace;
use host::git::GitError;
use host::git::repository::Repository;
use host::process::Shell;
use tokio_util::sync::CancellationToken;

pub use locks::GitLocks;

use crate::agent::Agent;
use crate::failure::Failure;
use crate::spawning::off_thread;
use crate::workspaces::{git_guard, worktrees};

/// A place that is a repository's root.
struct Checkout<'a> {
    agent: &'a Arc<Agent>,
    /// Of the item or the Session.
    id: String,
    user_folder: String,
    access: work::Access,
    workspace: Workspace,
}

pub async fn handle(agent: &Arc<Agent>, place: &Place, op: GitOp) -> Result<Response, Failure> {
    let super::Found { id, user_folder, access, workspace, .. } = super::locate(agent, place).await?;
    let checkout = Checkout { agent, id, user_folder, access, workspace };
    checkout.require_root()?;
    let done = || Response::GitOutcome(GitOutcome { succeeded: true, ..GitOutcome::default() });
    match op {
        GitOp::Setup => reading::setup(&checkout).await.map(Response::GitSetup),
        GitOp::Trust { digest } if reading::setup(&checkout).await?.digest == digest => {
            git_guard::accept_folder(&agent.home, checkout.user_folder(), checkout.root());
            Ok(done())
        }
        GitOp::Trust { .. } => {
            Err(Error::new(ErrorCode::Stale, "Git's settings or hooks have changed again. Look at them once more.")
                .into())
        }
        GitOp::Stop => {
            agent.git.stop(checkout.root());
            Ok(done())
        }
        GitOp::Status | GitOp::Diff { .. } | GitOp::Log { .. } | GitOp::Show { .. } | GitOp::Branches => {
            let shell = checkout.shell().await?;
            reading::answer(&checkout, &checkout.repository(&shell, &agent.stopping)?, op).await
        }
        _ => {
            let lock = agent.git.take(checkout.root(), &agent.stopping).await?;
            let shell = checkout.shell().await?;
            let repository = checkout.repository(&shell, &lock.abort)?;
            // A Quit waits until Git has let go of its locks.
            let outcome = agent.supervisor.track(changing::carry_out(&checkout, &repository, op)).await;
            shell.close().await;
            outcome.map(Response::GitOutcome)
        }
    }
}

impl Checkout<'_> {
    fn root(&self) -> &Path {
        self.workspace.root()
    }

    /// The user's folder, of which this may be a worktree.
    fn user_folder(&self) -> &str {
        &self.user_folder
    }

    fn require_root(&self) -> Result<(), Failure> {
        let folder = self.root().display();
        let why = match super::git_presence(&self.workspace) {
            GitPresence::Root => return Ok(()),
            GitPresence::Subfolder { root } => format!("{folder} lies inside the repository {root}"),
            GitPresence::NoRepository => format!("{folder} is no Git repository"),
        };
        Err(Failure::refused(format!("{why}, and Git is offered only at a repository's root. Use a terminal.")))
    }

    /// The only way to `git`, so that it never runs on settings that the user has not seen.
    async fn shell(&self) -> Result<Shell, Failure> {
        let (home, user_folder, root) =
            (self.agent.home.clone(), self.user_folder().to_owned(), self.root().to_owned());
        if !off_thread(move || git_guard::trusts_folder(&home, &user_folder, &root)).await? {
            let message = "Git's settings or hooks changed while a Run or a hook was at work here, and they can make \
                           `git` run programs with no sandbox. Look at them, and accept them if they are harmless.";
            return Err(Error::new(ErrorCode::Untrusted, message).into());
        }
        Ok(worktrees::own_shell(self.agent, &self.agent.config().unwrap_or_default(), self.user_folder()).await)
    }

    fn repository<'a>(&self, shell: &'a Shell, abort: &'a CancellationToken) -> Result<Repository<'a>, Failure> {
        Repository::at(self.root(), shell, abort).ok_or_else(|| GitError::MissingWorkspace(self.root().into()).into())
    }

    /// As the Workbench tells it, which is not as the making of a worktree does.
    fn failure(&self, cause: GitError) -> Failure {
        let code = match cause {
            GitError::Aborted => return Failure::refused("Git was stopped. The status shows how far it came."),
            GitError::StaleHunk(_) => ErrorCode::Stale,
            GitError::BadBranchName(_) | GitError::WhichRemote(_) | GitError::UnusableName(_) => ErrorCode::Invalid,
            GitError::UnknownBranch(_) | GitError::UnknownRef(_) => ErrorCode::NotFound,
            _ => ErrorCode::Refused,
        };
        Error::new(code, self.agent.secrets.redact(&cause.to_string())).into()
    }
}

/// Git itself refuses a path that leaves the repository, but in words about pathspecs.
fn require_inside(path: &str) -> Result<(), Failure> {
    if path.trim_end_matches('/').split('/').any(|name| matches!(name, "" | "." | "..")) {
        return Err(Failure::invalid(format!("`{path}` is no path from the repository's root, such as src/main.rs.")));
    }
    Ok(())
}
