//! What the Agent does between the user's repository and its remote. None of it runs a hook or touches a checkout.

use std::path::Path;

use tokio_util::sync::CancellationToken;

use super::command::Git;
use super::{GitError, Layout, Result, layout};
use crate::process::Shell;

/// It needs the user's credentials, and so has no sandbox. It is never used in a worktree that a model has had.
#[derive(Clone, Copy)]
pub struct Upstream<'a> {
    git: Git<'a>,
    folder: &'a Path,
}

/// Of the remotes of the repository around `folder`. They may hold passwords.
pub fn remote_addresses(folder: &Path) -> Vec<String> {
    let mut found = Vec::new();
    let _ = layout::settings(Layout::around(folder, &[]).as_ref()).and_then(|config| {
        let entries = config.entries(Some(r"^remote\..*\.(push)?url$")).ok()?;
        let text = |entry: &git2::ConfigEntry| String::from_utf8_lossy(entry.value_bytes()).into_owned();
        entries.for_each(|entry| found.extend(entry.has_value().then(|| text(entry)))).ok()
    });
    found
}

/// Git answers no with exit code 1.
pub(super) fn unless_no(answer: Result<String>) -> Result<Option<String>> {
    match answer {
        Err(GitError::Failed { code: 1, .. }) => Ok(None),
        answer => answer.map(|text| Some(text.trim().to_owned())),
    }
}

impl<'a> Upstream<'a> {
    pub fn new(shell: &'a Shell, folder: &'a Path, abort: &'a CancellationToken) -> Self {
        Self { git: Git { shell, abort }, folder }
    }

    async fn run(&self, arguments: &[&str]) -> Result<String> {
        self.git.run(self.folder, arguments, b"").await
    }

    async fn setting(&self, name: &str) -> Result<Option<String>> {
        unless_no(self.run(&["config", "--get", name]).await)
    }

    /// The remote and the branch there that the present branch follows.
    pub async fn followed(&self) -> Result<Option<(String, String)>> {
        let Some(branch) = unless_no(self.run(&["symbolic-ref", "--quiet", "--short", "HEAD"]).await)? else {
            return Ok(None);
        };
        let remote = self.setting(&format!("branch.{branch}.remote")).await?.filter(|remote| remote != ".");
        let followed = self.setting(&format!("branch.{branch}.merge")).await?;
        Ok(remote.zip(followed.and_then(|name| Some(name.strip_prefix("refs/heads/")?.to_owned()))))
    }

    pub async fn remotes(&self) -> Result<Vec<String>> {
        Ok(self.run(&["remote"]).await?.lines().map(String::from).collect())
    }

    /// It may hold a password.
    pub async fn address(&self, remote: &str) -> Result<String> {
        Ok(self.run(&["remote", "get-url", "--push", "--", remote]).await?.trim().into())
    }

    /// The commit at which the remote has this branch, if it has it, brought here. No ref of the user's moves.
    pub async fn fetch(&self, remote: &str, branch: &str) -> Result<Option<String>> {
        let name = format!("refs/heads/{branch}");
        let listed = self.run(&["ls-remote", "--", remote, &name]).await?;
        let mut heads = listed.lines().filter_map(|line| line.split_once('\t'));
        let Some((head, _)) = heads.find(|(_, found)| *found == name) else { return Ok(None) };
        if self.git.commit(self.folder, head).await?.is_none() {
            let quietly =
                ["--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc", "--refmap="];
            self.run(&[&["fetch"], &quietly[..], &["--", remote, &name]].concat()).await?;
        }
        Ok(Some(head.into()))
    }

    /// Never by force. A rehearsal goes as far as the remote's check of the right to push, and sends nothing.
    pub async fn push(&self, remote: &str, commit: &str, branch: &str, rehearse: bool) -> Result<()> {
        let (mode, wanted) = (if rehearse { "--dry-run" } else { "--quiet" }, format!("{commit}:refs/heads/{branch}"));
        self.run(&["push", mode, "--no-follow-tags", "--recurse-submodules=no", "--", remote, &wanted]).await.map(drop)
    }

    pub async fn contains(&self, commit: &str, earlier: &str) -> Result<bool> {
        Ok(unless_no(self.run(&["merge-base", "--is-ancestor", earlier, commit]).await)?.is_some())
    }

    /// Moves the local branch forward. One that the user has checked out, or has committed on, is theirs and stays.
    pub async fn advance(&self, branch: &str, commit: &str) -> Result<()> {
        match self.git.commit(self.folder, &format!("refs/heads/{branch}")).await? {
            Some(present) if !self.contains(commit, &present).await? => Ok(()),
            _ => match self.run(&["branch", "--force", "--no-track", "--", branch, commit]).await {
                Err(GitError::Failed { .. }) => Ok(()),
                moved => moved.map(drop),
            },
        }
    }

    /// Deletes the local branch if `merged` holds all of it. Git refuses one that is checked out anywhere.
    pub async fn retire(&self, branch: &str, merged: &str) -> Result<()> {
        let Some(tip) = self.git.commit(self.folder, &format!("refs/heads/{branch}")).await? else { return Ok(()) };
        let Some(merged) = self.git.commit(self.folder, merged).await? else { return Ok(()) };
        // Settings of it are the user's, and would go with it.
        let settings = unless_no(self.run(&["config", "--get-regexp", &format!(r"^branch\.{branch}\.")]).await)?;
        if settings.is_some() || !self.contains(&merged, &tip).await? {
            return Ok(());
        }
        match self.run(&["branch", "--delete", "--force", "--", branch]).await {
            Err(GitError::Failed { .. }) => Ok(()),
            deleted => deleted.map(drop),
        }
    }

    /// The same commit with a signature, if the user signs theirs.
    pub async fn sign(&self, commit: &str) -> Result<String> {
        if unless_no(self.run(&["config", "--type=bool", "--get", "commit.gpgSign"]).await)?.as_deref() != Some("true")
        {
            return Ok(commit.into());
        }
        let object = self.run(&["cat-file", "commit", commit]).await?;
        let (headers, message) = object.split_once("\n\n").unwrap_or((&object, ""));
        let tree = format!("{commit}^{{tree}}");
        let parents = headers.lines().filter_map(|line| line.strip_prefix("parent ")).flat_map(|it| ["-p", it]);
        let arguments = Vec::from_iter(["commit-tree", "-S"].into_iter().chain(parents).chain([tree.as_str()]));
        Ok(self.git.run(self.folder, &arguments, message.as_bytes()).await?.trim().into())
    }

    /// What the commit has at its top and in these folders, each of which ends in a slash.
    pub async fn names(&self, commit: &str, folders: &[&str]) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for within in [&[][..], folders] {
            let listed =
                self.run(&[&["ls-tree", "--full-tree", "--name-only", "-z", commit, "--"], within].concat()).await?;
            names.extend(listed.split_terminator('\0').map(String::from));
        }
        Ok(names)
    }

    /// From the commit, so that no link leads anywhere else.
    pub async fn read(&self, commit: &str, path: &str) -> Result<String> {
        self.run(&["cat-file", "blob", &format!("{commit}:{path}")]).await
    }
}
