//! The operations that change the index, the files or the history.

use std::collections::HashSet;
use std::time::Duration;

use api::workbench::git::{GitOp, GitOutcome, GitSide};
use host::git::GitError;
use host::git::repository::{Change, Command, HunkMove, Mark, Repository, Side};
use work::changes::Paths;

use super::discards::{self, Keeping};
use super::{Checkout, require_inside};
use crate::failure::Failure;
use crate::items::queue::Permit;
use crate::workspaces::git_guard::Watch;
use crate::workspaces::site::{Licence, Site};

/// A person is waiting, and a Run may keep its turn for hours.
const PATIENCE: Duration = Duration::from_secs(2);
const LONGEST_MESSAGE: usize = 1 << 20;

pub async fn carry_out(checkout: &Checkout<'_>, repository: &Repository<'_>, op: GitOp) -> Result<GitOutcome, Failure> {
    let writes_files = !matches!(
        op,
        GitOp::Stage { .. } | GitOp::Unstage { .. } | GitOp::Commit { .. } | GitOp::Fetch | GitOp::Push { .. }
    ) && !matches!(op, GitOp::Switch { create: Some(true), .. });
    let _turn = if writes_files { Some(turn_to_write(checkout).await?) } else { None };
    let changer = Changer { checkout, repository };
    let (command, unconfined) = match op {
        GitOp::Stage { paths, hunk } => return changer.shift(HunkMove::Stage, paths, hunk).await,
        GitOp::Unstage { paths, hunk } => return changer.shift(HunkMove::Unstage, paths, hunk).await,
        GitOp::Discard { paths, hunk } => return changer.shift(HunkMove::Discard, paths, hunk).await,
        GitOp::Restore { discard } => return discards::restore(checkout, &discard).await,
        GitOp::Resolve { path, side } => return changer.resolve(path, side).await,
        GitOp::Abort => return changer.abort().await,
        GitOp::Commit { message, unconfined } => (Ok(changer.commit(&message).await?), unconfined),
        GitOp::Switch { branch, create: Some(true), unconfined } => {
            (repository.create_branch(branch.trim()).await, unconfined)
        }
        GitOp::Switch { branch, unconfined, .. } => (repository.switch(branch.trim()).await, unconfined),
        GitOp::Fetch => (repository.fetch().await, None),
        GitOp::Pull { rebase, unconfined } => (repository.pull(rebase).await, unconfined),
        GitOp::Push { remote, unconfined } => (repository.push(remote.as_deref()).await, unconfined),
        GitOp::Continue { unconfined } => (Ok(Command::go_on(changer.operation().await?)), unconfined),
        _ => return Err(Failure::invalid("That operation changes nothing.")),
    };
    changer.run(&changer.told(command)?, unconfined == Some(true)).await
}

/// Or what Git wrote would be taken for the Action's work, and what the Action wrote could be lost.
async fn turn_to_write(checkout: &Checkout<'_>) -> Result<Permit, Failure> {
    checkout.agent.queue.turn_within(&checkout.id, checkout.root(), PATIENCE).await
}

struct Changer<'a> {
    checkout: &'a Checkout<'a>,
    repository: &'a Repository<'a>,
}

impl Changer<'_> {
    fn told<T>(&self, result: Result<T, GitError>) -> Result<T, Failure> {
        result.map_err(|cause| self.checkout.failure(cause))
    }

    async fn shift(
        &self,
        how: HunkMove,
        paths: Option<Vec<String>>,
        hunk: Option<String>,
    ) -> Result<GitOutcome, Failure> {
        let mut outcome = GitOutcome { succeeded: true, ..GitOutcome::default() };
        paths.iter().flatten().try_for_each(|path| require_inside(path))?;
        let hunk = match (&hunk, paths.as_deref()) {
            (None, _) => None,
            (Some(id), Some([path])) => Some((path, id)),
            _ => return Err(Failure::invalid("A hunk belongs to one file. Name that file, and no other.")),
        };
        if let Some((path, id)) = hunk.filter(|_| how != HunkMove::Discard) {
            return self.told(self.repository.move_hunk(path, id, how).await).map(|()| outcome);
        }
        let mut status = self.told(self.repository.status().await)?;
        if how == HunkMove::Unstage {
            let changes = chosen(status.staged, paths.as_deref(), "staged")?;
            return self.told(self.repository.unstage(&changes).await).map(|()| outcome);
        } else if let Some(paths) = paths.as_ref().filter(|_| how == HunkMove::Stage) {
            status.unstaged.extend(status.conflicts.into_iter().filter(|change| paths.contains(&change.name())));
        }
        let changes = chosen(status.unstaged, paths.as_deref(), "unstaged")?;
        if how == HunkMove::Stage {
            // As a submodule its settings would count, and nobody has looked at them.
            let (left, changes): (Vec<_>, Vec<_>) =
                changes.into_iter().partition(|change| change.is_repository && change.mark == Mark::Untracked);
            outcome.left = left.iter().map(Change::name).collect();
            return self.told(self.repository.stage(&changes).await).map(|()| outcome);
        }
        let (keeping, changes, mut left) = Keeping::begin(self.checkout, self.repository, changes).await?;
        let discarded = match hunk.filter(|_| !changes.is_empty()) {
            Some((path, id)) => self.repository.move_hunk(path, id, how).await,
            None => self.repository.discard(&changes).await.map(|blocked| left.extend(blocked)),
        };
        outcome.discard = keeping.end(true).await?;
        self.told(discarded).map(|()| GitOutcome { left: left.into_iter().collect(), ..outcome })
    }

    async fn resolve(&self, path: String, side: GitSide) -> Result<GitOutcome, Failure> {
        let mut conflicts = self.told(self.repository.status().await)?.conflicts;
        conflicts.retain(|change| change.name() == path);
        let (keeping, changes) = self.keep_all(conflicts).await?;
        let side = if side == GitSide::Ours { Side::Ours } else { Side::Theirs };
        let resolved = match changes.first() {
            Some(change) => self.told(self.repository.resolve(change, side).await),
            None => Err(Failure::refused(format!("{path} is not in conflict. Look at the status again."))),
        };
        let discard = keeping.end(true).await?;
        resolved.map(|()| GitOutcome { succeeded: true, discard, ..GitOutcome::default() })
    }

    async fn abort(&self) -> Result<GitOutcome, Failure> {
        let command = Command::abort(self.operation().await?);
        let mut status = self.told(self.repository.status().await)?;
        status.unstaged.retain(|change| change.mark != Mark::Untracked && !change.is_repository);
        let (keeping, _) = self.keep_all([status.conflicts, status.unstaged].concat()).await?;
        let outcome = self.run(&command, false).await;
        let discard = keeping.end(false).await?;
        Ok(GitOutcome { discard, ..outcome? })
    }

    async fn keep_all(&self, changes: Vec<Change>) -> Result<(Keeping<'_>, Vec<Change>), Failure> {
        let (keeping, changes, left) = Keeping::begin(self.checkout, self.repository, changes).await?;
        if left.is_empty() {
            return Ok((keeping, changes));
        }
        keeping.end(true).await?;
        let left = Paths::from_iter(left);
        Err(Failure::refused(format!("No checkpoint can hold {left}, which this would overwrite. Use a terminal.")))
    }

    async fn operation(&self) -> Result<host::git::repository::Operation, Failure> {
        let operation = self.told(self.repository.operation().await)?;
        operation.ok_or_else(|| Failure::refused("No merge or rebase is under way. Look at the status again."))
    }

    async fn commit(&self, message: &str) -> Result<Command, Failure> {
        let message = message.trim_start_matches('\u{feff}').trim().replace("\r\n", "\n");
        if message.is_empty() || message.len() > LONGEST_MESSAGE {
            return Err(Failure::invalid("A commit needs a message, of at most 1 MiB. Say what it changes."));
        }
        let status = self.told(self.repository.status().await)?;
        if status.staged.is_empty() && self.told(self.repository.operation().await)?.is_none() {
            return Err(Failure::refused("Nothing is staged. Stage the changes to commit first."));
        }
        Ok(Command::commit(&message))
    }

    /// A hook runs code that a model may have written. With none, Git is as free as in the user's terminal.
    async fn run(&self, command: &Command, unconfined: bool) -> Result<GitOutcome, Failure> {
        let Checkout { agent, id, user_folder, access, workspace } = self.checkout;
        let site = Site::at(agent, agent.config()?, (id, user_folder), workspace.clone()).await?;
        let has_hook = self.repository.has_hook_for(command);
        let access = if has_hook && !unconfined { *access } else { work::Access::Full };
        let shell = site.shell(Licence { access, writes: true }).await;
        let watch = has_hook.then(|| Watch::begin(&site)).transpose()?;
        let said = self.repository.carry_out(command, &shell).await;
        shell.close().await;
        drop(watch);
        let said = self.told(said)?;
        if said.succeeded && self.checkout.shell().await.is_ok() {
            self.told(self.repository.finish(command).await)?;
        }
        let (output, confined) = (agent.secrets.redact(&said.output), shell.sandbox().is_some());
        Ok(GitOutcome { succeeded: said.succeeded, output, confined, ..GitOutcome::default() })
    }
}

/// The changes at or below the paths. A path that has none is refused, since the user saw something that has passed.
fn chosen(mut changes: Vec<Change>, paths: Option<&[String]>, kind: &str) -> Result<Vec<Change>, Failure> {
    let Some(paths) = paths else { return Ok(changes) };
    let wanted: HashSet<_> = paths.iter().map(|path| path.trim_end_matches('/')).collect();
    let mut unmet = wanted.clone();
    changes.retain(|change| {
        let name = change.name();
        let above = name.match_indices('/').map(|(at, _)| &name[..at]);
        let met: Vec<_> = above.chain([name.as_str()]).filter(|path| wanted.contains(path)).collect();
        for path in &met {
            unmet.remove(*path);
        }
        !met.is_empty()
    });
    match unmet.into_iter().min() {
        Some(path) => Err(Failure::not_found(format!("{path} has no {kind} change. Look at the status again."))),
        None => Ok(changes),
    }
}
