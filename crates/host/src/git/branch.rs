//! Commits and merges in an item's own worktree, whose head is always detached.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::command::{Git, UNSET};
use super::remote::unless_no;
use super::{GitError, Result};
use crate::process::{Ending, Shell};

const NO_COMMIT: &str = "0000000000000000000000000000000000000000";

/// A model has had this worktree, so `shell` is the item's sandbox.
#[derive(Clone, Copy)]
pub struct OwnBranch<'a> {
    git: Git<'a>,
    /// The workspace's counterpart, from which paths start.
    folder: &'a Path,
    /// For a hook.
    patience: Duration,
}

/// What goes into a commit.
#[derive(Debug, Clone, Copy)]
pub struct Content<'a> {
    pub parent: &'a str,
    /// The commit whose merge was begun here.
    pub merging: Option<&'a str>,
    /// Those of them that Git does not track are left out, unless they are `new` too.
    pub changed: &'a [String],
    pub new: &'a [String],
    pub message: &'a str,
}

impl<'a> OwnBranch<'a> {
    pub fn new(shell: &'a Shell, folder: &'a Path, patience: Duration, abort: &'a CancellationToken) -> Self {
        Self { git: Git { shell, abort }, folder, patience }
    }

    async fn run(&self, arguments: &[&str]) -> Result<String> {
        self.git.run(self.folder, arguments, b"").await
    }

    /// A line for the shell, in which Git's hooks are in force.
    async fn with_hooks(&self, command: &str, line: &str, words: &[&str]) -> Result<()> {
        let words = shlex::try_join(words.iter().copied()).map_err(|_| GitError::UnusableName(command.into()))?;
        let line = format!("{UNSET}; set -- {words}; {line}");
        let finished = self.git.shell.run(&line, self.folder, self.patience, self.git.abort).await?;
        let (command, output) = (command.to_owned(), finished.output.trim().to_owned());
        match finished.ending {
            Ending::Exited(0) => Ok(()),
            Ending::Aborted => Err(GitError::Aborted),
            Ending::TimedOut => Err(GitError::TimedOut { command, minutes: self.patience.as_secs().div_ceil(60) }),
            Ending::Exited(code) | Ending::Signalled(code) => {
                Err(GitError::Failed { command, folder: self.folder.to_owned(), code, output })
            }
        }
    }

    /// A model may have checked a branch out here, and that must not move.
    async fn stand_on(&self, commit: &str) -> Result<()> {
        self.run(&["update-ref", "--no-deref", "HEAD", commit]).await.map(drop)
    }

    /// Makes every tracked file that of the commit, and gives up a merge. Other files stay.
    pub async fn reset(&self, commit: &str) -> Result<()> {
        self.stand_on(commit).await?;
        self.run(&["reset", "--hard", "--quiet", "--no-recurse-submodules"]).await.map(drop)
    }

    /// The tracked files that are not as the head has them.
    pub async fn edited(&self) -> Result<Vec<String>> {
        let listed =
            self.run(&["diff", "--name-only", "--relative", "--ignore-submodules", "-z", "HEAD", "--"]).await?;
        Ok(listed.split_terminator('\0').map(String::from).collect())
    }

    /// Begins a merge, and gives the paths in conflict.
    pub async fn merge(&self, commit: &str) -> Result<Vec<String>> {
        let options = ["--no-commit", "--no-ff", "--no-autostash", "--no-verify-signatures", "--no-rerere-autoupdate"];
        let merged = self.run(&[&["merge"], &options[..], &[commit]].concat()).await;
        let unmerged = self.run(&["diff", "--name-only", "--relative", "--diff-filter=U", "-z"]).await?;
        let conflicts = Vec::from_iter(unmerged.split_terminator('\0').map(String::from));
        if conflicts.is_empty() { merged.map(|_| conflicts) } else { Ok(conflicts) }
    }

    /// A model may have committed that merge, which is kept, or have given it up.
    async fn is_merging(&self, commit: &str) -> Result<bool> {
        let is_begun = self.git.commit(self.folder, "MERGE_HEAD").await?.as_deref() == Some(commit);
        Ok(is_begun || unless_no(self.run(&["merge-base", "--is-ancestor", commit, "HEAD"]).await)?.is_some())
    }

    /// One commit on `parent`, whatever a model has committed or staged here, or `parent` itself if nothing differs. It
    /// is not signed, since the sandbox may keep the key from it. Also gives the changed paths that it left out.
    pub async fn commit(&self, content: Content<'_>) -> Result<(String, Vec<String>)> {
        let mut is_merge = false;
        if let Some(other) = content.merging
            && self.is_merging(other).await?
        {
            self.with_hooks("merge", r#"echo "$1" >"$(git rev-parse --git-path MERGE_HEAD)""#, &[other]).await?;
            is_merge = true;
        }
        self.stand_on(content.parent).await?;
        if !is_merge {
            self.run(&["reset", "--quiet"]).await?;
        }
        let left_out = self.stage(content).await?;
        if !is_merge && unless_no(self.run(&["diff-index", "--cached", "--quiet", "HEAD"]).await)?.is_some() {
            return Ok((content.parent.into(), left_out));
        }
        let line = r#"git -c core.fsmonitor=false commit --quiet --no-gpg-sign --cleanup=whitespace --message "$1""#;
        self.with_hooks("commit", line, &[&content.message.replace('\0', "")]).await?;
        Ok((self.run(&["rev-parse", "HEAD"]).await?.trim().into(), left_out))
    }

    async fn stage(&self, Content { changed, new, .. }: Content<'_>) -> Result<Vec<String>> {
        let listed = self.run(&["ls-files", "--stage", "-z"]).await?;
        let entries = Vec::from_iter(listed.split_terminator('\0').filter_map(|entry| entry.split_once('\t')));
        for (_, submodule) in entries.iter().filter(|(about, _)| about.starts_with("160000")) {
            if changed.iter().any(|path| Path::new(path).starts_with(submodule)) {
                return Err(GitError::InSubmodule((*submodule).into()));
            }
        }
        // A conflict may have been resolved by keeping a file as it was.
        let unmerged = entries.iter().filter(|(about, _)| !about.ends_with(" 0")).map(|(_, path)| *path);
        let known = BTreeSet::from_iter(entries.iter().map(|(_, path)| *path).chain(new.iter().map(String::as_str)));
        let wanted = changed.iter().map(String::as_str).filter(|path| known.contains(path)).chain(unmerged);
        let input = String::from_iter(wanted.flat_map(|path| [path, "\0"]));
        let arguments = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
        self.git.run(self.folder, &arguments, input.as_bytes()).await?;
        let is_left_out = |path: &&String| !known.contains(path.as_str()) && self.folder.join(path).exists();
        Ok(changed.iter().filter(is_left_out).cloned().collect())
    }

    /// Runs the `pre-push` hook as `git push` would, so that the push itself needs none.
    pub async fn before_push(&self, remote: &str, branch: &str, commit: &str, theirs: Option<&str>) -> Result<()> {
        let line = r#"cd "$(git rev-parse --show-toplevel)" && hook=$(git rev-parse --git-path hooks/pre-push) &&
            if [ -x "$hook" ]; then echo "$2" | "$hook" "$1" "$(git remote get-url --push -- "$1")"; fi"#;
        let update = format!("HEAD {commit} refs/heads/{branch} {}", theirs.unwrap_or(NO_COMMIT));
        self.with_hooks("push", line, &[remote, &update]).await
    }
}
