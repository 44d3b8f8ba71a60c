//! Finds where a folder's pull request would go, and sees that it can, before a token is spent on the work.

use std::path::Path;
use std::time::Duration;

use forge::{Address, ErrorKind};
use host::git::{GitError, Layout, Upstream};
use work::pull::Route;
use work::text::clip;

use super::forges::{self, refusal};
use crate::agent::Agent;
use crate::config::Config;
use crate::failure::Failure;
use crate::workspaces::{git_guard, site, worktrees};

/// A person is waiting.
const PATIENCE: Duration = Duration::from_secs(90);

fn refuse(message: impl Into<String>) -> Failure {
    refusal(ErrorKind::Refused, message.into())
}

/// `base` is a branch on the remote. With `or_default`, any other name is passed over and not refused.
pub async fn find_route(
    agent: &Agent,
    workspace: &str,
    base: Option<&str>,
    or_default: bool,
) -> Result<Route, Failure> {
    let config = agent.config()?;
    if Layout::around(Path::new(workspace), &agent.home.folders()).is_none() {
        return Err(refuse(format!(
            "{workspace} is in no Git repository, so it can have no pull request. Deliver files."
        )));
    }
    site::hide_passwords(agent, workspace);
    git_guard::require_trust(&agent.home, workspace)?;
    let shell = worktrees::own_shell(agent, &config, workspace).await;
    let git = Upstream::new(&shell, Path::new(workspace), &agent.stopping);
    let found = tokio::time::timeout(PATIENCE, find(agent, &config, git, base, or_default)).await;
    shell.close().await;
    found.map_err(|_| refusal(ErrorKind::Down, "The remote did not answer in time. Try `git fetch` there.".into()))?
}

async fn find(
    agent: &Agent,
    config: &Config,
    git: Upstream<'_>,
    base: Option<&str>,
    or_default: bool,
) -> Result<Route, Failure> {
    let (upstream, remotes) = (git.followed().await?, git.remotes().await?);
    let followed = upstream.as_ref().map(|(remote, _)| remote).filter(|remote| remotes.contains(remote));
    let remote = match (followed.or(remotes.iter().find(|name| *name == "origin")), &remotes[..]) {
        (Some(remote), _) | (None, [remote]) => remote.clone(),
        (None, []) => return Err(refuse("This repository has no remote. Add one with `git remote add origin URL`.")),
        (None, _) => return Err(refuse("It is not clear which remote is meant. Give this branch an upstream.")),
    };
    let address = Address::of_remote(&git.address(&remote).await?);
    let address =
        address.ok_or_else(|| refuse(format!("The remote {remote} is a folder, and on no forge. Deliver files.")))?;
    let located = forges::locate(config, &address).ok_or_else(|| {
        refuse(format!(
            "The remote {remote} is on {}, which is no forge that Work Center knows. Add it in Settings, or as \
             [forges.NAME] in config.toml with its `kind` (github, gitlab or gitea) and `base_url`.",
            address.host
        ))
    })?;
    let (name, path) = (&located.name, &located.project);
    let project = located.connect(agent, config, true).await?.project().await?;
    if !project.can_push {
        return Err(refuse(format!(
            "The token for {name} has no right to push to {path}, or that project takes no pull requests. Use an \
             account with write access."
        )));
    }

    let unreachable = |cause: GitError| {
        let said = if let GitError::Failed { output, .. } = cause { output } else { cause.to_string() };
        let said = agent.secrets.redact(&said);
        refuse(format!(
            "Your `git` cannot push to {remote} without a prompt. Set up its credentials.\n{}",
            clip(&said, 2_000)
        ))
    };
    let named = base.map(|name| name.trim().strip_prefix(&format!("{remote}/")).unwrap_or(name.trim()).to_owned());
    let usual = [upstream.filter(|(its, _)| *its == remote).map(|(_, branch)| branch), Some(project.default_branch)];
    let is_fixed = named.is_some() && !or_default;
    let candidates = Vec::from_iter(named.into_iter().chain(usual.into_iter().flatten().filter(|_| !is_fixed)));
    for base in &candidates {
        if let Some(head) = git.fetch(&remote, base).await.map_err(unreachable)? {
            git.push(&remote, &head, "workcenter/may-i-push", true).await.map_err(unreachable)?;
            return Ok(Route { remote, forge: located.name, project: located.project, base: base.clone() });
        }
    }
    let wanted = candidates.first().map_or("", String::as_str);
    Err(refuse(format!("{remote} has no branch `{wanted}` to open a pull request against. Push it, or name another.")))
}
