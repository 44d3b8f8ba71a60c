//! Commits an item's changes, proves that very commit, pushes it, and sees that it has its one pull request.

use std::sync::Arc;

use engine::Abort;
use forge::{Forge, NewPull};
use host::git::Content;
use work::changes::Paths;
use work::pull::{Pull, PullFact, Stage};
use work::{Command, Fault, FaultKind, Item, Refusal, evidence};

use super::shells::BranchShells;
use super::{description, forges, pull_of, record, start_on_branch, watching};
use crate::checks;
use crate::failure::Failure;
use crate::items::preparing;
use crate::items::shift::Shift;
use crate::workspaces::site::Site;
use crate::workspaces::worktrees;

pub async fn publish(shift: &Shift) -> Result<(), Failure> {
    let (item, _active) = (shift.item().await?, shift.agent.activity.begin());
    let forge = shift.unless_aborted(forges::connect(&shift.agent, &pull_of(&item)?.route)).await??;
    if pull_of(&item)?.number.is_some() {
        // One that has been closed or merged ends the duty here.
        shift.unless_aborted(watching::look(&shift.agent, &forge, &item)).await??;
    }
    let mut site = preparing::ensure_workspace(shift).await?;
    if pull_of(&*shift.item().await?)?.commit.is_none() {
        site = start_on_branch(shift, &site).await?;
    }
    let _turn = shift.claim(false, Some(&site.workspace)).await?;
    let publisher = Publisher { shift, forge, shells: BranchShells::of(&site).await? };
    let published = publisher.publish().await;
    publisher.shells.close().await;
    published
}

struct Publisher<'a> {
    shift: &'a Shift,
    forge: Forge,
    shells: BranchShells,
}

/// The commit that the worktree stands on, and the branch.
fn footing(pull: &Pull) -> Result<(&str, &str), Refusal> {
    pull.commit.as_deref().zip(pull.branch.as_deref()).ok_or(Refusal::Late)
}

struct ToCommit {
    changed: Vec<String>,
    /// Those of them that may be added if Git does not track them yet.
    new: Vec<String>,
    /// Cited by a Run, but in no checkpoint.
    ignored: Vec<String>,
}

/// `now` is the checkpoint that the commit is made from.
async fn paths_to_commit(site: &Site, item: &Item, now: &str) -> Result<ToCommit, Failure> {
    let pull = pull_of(item)?;
    let began = &item.apart().ok_or(Refusal::NotIsolated)?.base;
    let mut changed = site.checkpoints.changed(pull.checkpoint.as_ref().unwrap_or(began), now).await?;
    // What the set-up or a check left there before the work is not new, and stays out unless a Run has cited it.
    let before_the_work = pull.checkpoint.as_ref().or(item.origin.as_ref()).unwrap_or(began);
    let mut new = site.checkpoints.lacks(before_the_work, changed.clone()).await?;
    let mut cited = Vec::from_iter(work::outputs::cited_files(item).into_keys().map(String::from));
    let ignored = site.checkpoints.lacks(now, cited.clone()).await?;
    cited.retain(|path| !ignored.contains(path));
    changed.extend(cited.clone());
    new.extend(cited);
    Ok(ToCommit { changed, new, ignored })
}

fn commit_message(pull: &Pull) -> String {
    let Some((commit, conflicts)) = &pull.merging else { return pull.message.clone() };
    let resolution = if conflicts.is_empty() { "" } else { pull.message.as_str() };
    format!("Merge commit '{commit}'\n\n{resolution}").trim().into()
}

impl Publisher<'_> {
    /// The item, unless it has been handed back or stopped.
    async fn item(&self) -> Result<Arc<Item>, Failure> {
        let item = self.shift.item().await?;
        let is_ours = !self.shift.abort.is_cancelled() && pull_of(&item)?.stage == Stage::Publishing;
        if is_ours { Ok(item) } else { Err(Refusal::Late.into()) }
    }

    async fn publish(&self) -> Result<(), Failure> {
        let (shift, abort) = (self.shift, &self.shift.abort);
        let item = self.item().await?;
        let theirs = self.shells.fetch(footing(pull_of(&item)?)?.1, abort).await?;
        let base = self.shells.fetch_existing(&pull_of(&item)?.route.base, abort).await?;
        for is_last in [false, true] {
            self.commit().await?;
            while self.take_in(pull_of(&*self.item().await?)?, theirs.as_deref(), &base).await? {
                self.commit().await?;
            }
            if self.prove(is_last).await? {
                break;
            }
        }
        let item = self.item().await?;
        let (pull, (commit, _)) = (pull_of(&item)?, footing(pull_of(&item)?)?);
        if theirs.is_none() && self.shells.upstream(abort)?.contains(&base, commit).await? {
            return record(shift, PullFact::Empty).await.map(drop);
        }
        if theirs.as_deref() != Some(commit) {
            self.push(pull, theirs.as_deref()).await?;
        }
        if pull.remote_head.as_deref() != Some(commit) {
            record(shift, PullFact::Pushed { commit: commit.into() }).await?;
        }
        record(shift, shift.unless_aborted(self.open(&item)).await??).await.map(drop)
    }

    /// False if the checks rewrote tracked files, as a formatter does, so that what passed is not the commit. A check
    /// that does so every time is accepted in the end, with its flag.
    async fn prove(&self, is_last: bool) -> Result<bool, Failure> {
        let (shells, abort, item) = (&self.shells, &self.shift.abort, self.item().await?);
        let (pull, (commit, _)) = (pull_of(&item)?, footing(pull_of(&item)?)?);
        if pull.proven.as_deref() == Some(commit) && evidence::progress(&item).gaps.is_empty() {
            return Ok(true);
        } else if let Some(fault) = checks::verify(&shells.site, abort).await? {
            return Err(fault.into());
        } else if !is_last && !shells.branch(abort).edited().await?.is_empty() {
            return Ok(false);
        }
        worktrees::refresh(&shells.site.agent, &shells.site.checkpoints, &*self.item().await?, None).await?;
        record(self.shift, PullFact::Checked { commit: commit.into() }).await.map(|_| true)
    }

    /// Afterwards the worktree's tracked files are exactly the commit.
    async fn commit(&self) -> Result<(), Failure> {
        let (shells, site, abort) = (&self.shells, &self.shells.site, &self.shift.abort);
        let item = self.item().await?;
        let (pull, (parent, _)) = (pull_of(&item)?, footing(pull_of(&item)?)?);
        if let Some(((_, conflicts), tree)) = pull.merging.as_ref().zip(item.worktree.as_ref()) {
            let left = site.unresolved(conflicts, &tree.base).await?;
            if !left.is_empty() {
                record(self.shift, PullFact::Unresolved(left)).await?;
                return Err(Refusal::Late.into());
            }
        }
        let (mut commit, now, mut left_out) = self.make_commit(&item, parent).await?;
        // Hooks can take minutes, and what was saved meanwhile must not be reset away.
        let later = site.checkpoints.changed(&now, &site.checkpoints.take(site.workspace.root()).await?).await?;
        if shells.branch(abort).edited().await?.iter().any(|path| later.contains(path)) {
            (commit, _, left_out) = self.make_commit(&item, parent).await?;
        }
        if commit != parent && !left_out.is_empty() {
            let text = format!(
                "These are left out of the commit, since Git ignores them, or the set-up or a check made them and no \
                 Action cited them: {left_out}."
            );
            self.shift.apply(Command::Note { duty: self.shift.duty, text }).await?;
        }
        if commit != parent {
            let signed = shells.upstream(abort)?.sign(&commit).await;
            commit = signed.map_err(|cause| shells.refused("The commit could not be signed.", cause))?;
        }
        shells.stand_on(&commit, false).await
    }

    /// Also gives the checkpoint that it was made from, and the files that it leaves out.
    async fn make_commit(&self, item: &Item, parent: &str) -> Result<(String, String, Paths), Failure> {
        let (shells, site, pull) = (&self.shells, &self.shells.site, pull_of(item)?);
        let now = site.checkpoints.take(site.workspace.root()).await?;
        let ToCommit { changed, new, ignored } = paths_to_commit(site, item, &now).await?;
        let merging = pull.merging.as_ref().map(|(commit, _)| commit.as_str());
        let message = commit_message(pull);
        let content =
            Content { parent, merging, changed: &changed, new: &new, message: &site.agent.secrets.redact(&message) };
        let made = shells.branch(&self.shift.abort).commit(content).await;
        let (commit, left_out) = made.map_err(|cause| shells.refused("The commit was refused.", cause))?;
        Ok((commit, now, left_out.into_iter().chain(ignored).collect()))
    }

    /// Begins to take in what others have pushed or, if the forge needs that, the base. Says whether there was any.
    async fn take_in(&self, pull: &Pull, theirs: Option<&str>, base: &str) -> Result<bool, Failure> {
        let (git, (commit, branch)) = (self.shells.upstream(&self.shift.abort)?, footing(pull)?);
        let known = pull.remote_head.as_deref();
        match theirs {
            Some(theirs) if theirs != commit && known == Some(commit) => self.shells.stand_on(theirs, true).await?,
            Some(theirs) if !git.contains(commit, theirs).await? => {
                // Merging would bring back what they took out.
                if !git.contains(theirs, known.unwrap_or(commit)).await? {
                    let message = format!(
                        "Someone has rewritten the branch {branch} while this item was mending it, and Work Center \
                         pushes over nobody's commits. The work is kept. Put the branch back and resume, or deliver \
                         the files."
                    );
                    return Err(Fault::new(FaultKind::Forge, message).into());
                }
                self.merge(commit, theirs, false).await?;
            }
            _ if pull.outdated && !git.contains(commit, base).await? => self.merge(commit, base, true).await?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    async fn merge(&self, ours: &str, other: &str, is_base: bool) -> Result<(), Failure> {
        let (shells, site, never) = (&self.shells, &self.shells.site, Abort::new());
        let (branch, failed) =
            (shells.branch(&never), |cause| shells.refused("A merge into the branch failed.", cause));
        shells.note(PullFact::Unsettled { commit: ours.into(), is_theirs: false }).await?;
        let mut base = None;
        if is_base {
            branch.reset(other).await.map_err(failed)?;
            base = Some(site.checkpoints.take(site.workspace.root()).await?);
            branch.reset(ours).await.map_err(failed)?;
        }
        let conflicts = branch.merge(other).await.map_err(failed)?.into_iter().collect();
        shells.note(PullFact::Merging { commit: other.into(), conflicts, base }).await.map(drop)
    }

    async fn push(&self, pull: &Pull, theirs: Option<&str>) -> Result<(), Failure> {
        let (shells, abort, remote) = (&self.shells, &self.shift.abort, &pull.route.remote);
        let (commit, branch) = footing(pull)?;
        shells.upstream(abort)?.advance(branch, commit).await?;
        let allowed = shells.branch(abort).before_push(remote, branch, commit, theirs).await;
        allowed.map_err(|cause| shells.refused("The pre-push hook refused the push.", cause))?;
        let Err(cause) = shells.upstream(abort)?.push(remote, commit, branch, false).await else { return Ok(()) };
        if shells.fetch(branch, abort).await?.as_deref() != theirs {
            // Someone pushed while the checks ran, and that is taken in on the next round.
            return Err(Refusal::Stale.into());
        }
        Err(shells.refused_by_remote(&format!("{remote} refused the push of {branch}."), cause).await)
    }

    /// Or finds it, and renews this item's part of its body.
    async fn open(&self, item: &Item) -> Result<PullFact, Failure> {
        let (pull, site) = (pull_of(item)?, &self.shells.site);
        let ((commit, branch), base) = (footing(pull)?, &pull.route.base);
        let kind = forges::of_route(&site.config, &pull.route)?.setting.kind;
        let customs = description::customs(self.shells.upstream(&self.shift.abort)?, kind, commit).await?;
        let section = description::section(&site.agent, item, commit).await?;
        let (title, body) =
            (work::text::headline(&item.title, 200), description::with(&customs.template, item, &section));
        let number = match pull.number {
            Some(number) => number,
            None => self.forge.open(NewPull { branch, base, title: &title, body: &body }).await?,
        };
        let present = self.forge.look(number).await?;
        let renewed = description::with(&present.body, item, &section);
        if renewed != present.body {
            self.forge.set_body(number, &renewed).await?;
        }
        if let Err(error) = self.forge.ask_again(&present, commit).await {
            tracing::warn!(item = self.shift.id, kind = ?error.kind, "reviewers could not be asked to look again");
        }
        Ok(PullFact::Published { number, expects_ci: customs.has_ci || self.forge.has_ci(base).await? })
    }
}
