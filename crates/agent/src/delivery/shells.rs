//! The two shells in which Git is run for an item: with no sandbox to reach the remote, and in it for the worktree.

use std::path::Path;
use std::sync::Arc;

use engine::Abort;
use forge::ErrorKind;
use host::git::{GitError, OwnBranch, Upstream};
use host::process::Shell;
use work::pull::{PullFact, Route};
use work::text::clip;
use work::{Fact, Fault, FaultKind, Item, Refusal};

use super::forges::{self, refusal};
use super::{note, pull_of};
use crate::failure::Failure;
use crate::workspaces::git_guard::{self, Watch};
use crate::workspaces::site::{Licence, Site};
use crate::workspaces::worktrees;

pub struct BranchShells {
    pub site: Site,
    route: Route,
    own: Shell,
    sandboxed: Shell,
    _watch: Watch,
}

impl BranchShells {
    pub async fn of(site: &Site) -> Result<Self, Failure> {
        let item = site.item().await?;
        Ok(Self {
            route: pull_of(&item)?.route.clone(),
            own: worktrees::own_shell(&site.agent, &site.config, &site.user_folder).await,
            sandboxed: site.shell(Licence { access: item.contract.access, writes: true }).await,
            _watch: Watch::begin(site)?,
            site: site.clone(),
        })
    }

    /// Asked for at each use, since a hook or a check may have changed Git's settings since the last.
    pub fn upstream<'a>(&'a self, abort: &'a Abort) -> Result<Upstream<'a>, Fault> {
        git_guard::require_trust(&self.site.agent.home, &self.site.user_folder)?;
        Ok(Upstream::new(&self.own, Path::new(&self.site.user_folder), abort))
    }

    pub fn branch<'a>(&'a self, abort: &'a Abort) -> OwnBranch<'a> {
        OwnBranch::new(&self.sandboxed, self.site.workspace.root(), self.site.config.work.check_timeout(), abort)
    }

    /// `what` says what was not done.
    pub fn refused(&self, what: &str, cause: GitError) -> Failure {
        let said = match cause {
            GitError::Aborted => return Refusal::Late.into(),
            GitError::Failed { output, .. } => output,
            other => other.to_string(),
        };
        let message = format!(
            "{what} The work is kept. Mend the cause and resume, or tell the Coordinator to.\n{}",
            clip(&said, 3_000)
        );
        Fault::new(FaultKind::Forge, self.site.agent.secrets.redact(message.trim_end())).into()
    }

    /// Git does not say whether a remote is down or has refused, so the forge is asked. One that is down is waited for.
    pub async fn refused_by_remote(&self, what: &str, cause: GitError) -> Failure {
        let asked = async { Ok(forges::connect(&self.site.agent, &self.route).await?.project().await?) };
        if matches!(cause, GitError::Failed { .. })
            && let Err(Failure::Forge(error)) = asked.await
            && error.kind == ErrorKind::Down
        {
            return error.into();
        }
        self.refused(what, cause)
    }

    /// The head of this branch on the remote, brought here.
    pub async fn fetch(&self, branch: &str, abort: &Abort) -> Result<Option<String>, Failure> {
        let remote = &self.route.remote;
        match self.upstream(abort)?.fetch(remote, branch).await {
            Ok(head) => Ok(head),
            Err(cause) => {
                Err(self.refused_by_remote(&format!("{branch} could not be fetched from {remote}."), cause).await)
            }
        }
    }

    pub async fn fetch_existing(&self, branch: &str, abort: &Abort) -> Result<String, Failure> {
        let gone = || format!("{} no longer has the branch {branch}. Put it back and resume.", self.route.remote);
        self.fetch(branch, abort).await?.ok_or_else(|| refusal(ErrorKind::Refused, gone()))
    }

    /// Makes the worktree's tracked files those of the commit. It is brief, and no stop cuts it short.
    pub async fn stand_on(&self, commit: &str, is_theirs: bool) -> Result<(), Failure> {
        // So that whatever is reset away is in a checkpoint.
        self.site.checkpoints.take(self.site.workspace.root()).await?;
        self.note(PullFact::Unsettled { commit: commit.into(), is_theirs }).await?;
        let reset = self.branch(&Abort::new()).reset(commit).await;
        reset.map_err(|cause| self.refused("The worktree could not be brought to its commit.", cause))?;
        let checkpoint = self.site.checkpoints.take(self.site.workspace.root()).await?;
        self.site.record(Fact::Seen(checkpoint.clone())).await?;
        let item = self.note(PullFact::Settled { checkpoint }).await?;
        worktrees::refresh(&self.site.agent, &self.site.checkpoints, &item, None).await.map(drop)
    }

    pub async fn note(&self, fact: PullFact) -> Result<Arc<Item>, Failure> {
        note(&self.site.agent, &self.site.id, fact).await
    }

    /// Ends what its commands have left behind.
    pub async fn close(self) {
        self.sandboxed.close().await;
        self.own.close().await;
    }
}
