//! The commands whose output the user reads, and which may run hooks or reach a remote.

use std::fs;

use super::{Repository, Result};
use crate::git::command::Git;
use crate::git::{GitError, layout};
use crate::platform::Canonical;
use crate::process::Shell;

/// What Git would leave running in the background is ended with the command, so it is not begun.
const NO_UPKEEP: [&str; 4] = ["-c", "gc.auto=0", "-c", "maintenance.auto=false"];
const ALWAYS: &str = "reference-transaction post-index-change";
const COMMITTING: &str = "pre-commit prepare-commit-msg commit-msg post-commit";
const JOINING: &str = "pre-merge-commit post-merge pre-rebase post-rewrite post-checkout applypatch-msg \
                       pre-applypatch post-applypatch";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Ours,
    Theirs,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Merge,
    Rebase,
    CherryPick,
    Revert,
    Am,
}

/// A command that has been checked against the repository, and not yet run.
#[derive(Debug, Clone, Default)]
pub struct Command {
    words: Vec<String>,
    input: String,
    /// Those that it may run.
    hooks: Vec<&'static str>,
    /// Run afterwards with no hook, so that a change of the settings in between can only be a hook's.
    then: Vec<Vec<String>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Said {
    pub succeeded: bool,
    /// Not redacted.
    pub output: String,
}

impl Command {
    fn new(words: &[&str], hooks: &[&'static str]) -> Self {
        let hooks = hooks.iter().chain([&ALWAYS]).flat_map(|names| names.split(' ')).collect();
        Self { words: owned(words), hooks, ..Self::default() }
    }

    pub fn commit(message: &str) -> Self {
        Self { input: message.into(), ..Self::new(&["commit", "--cleanup=whitespace", "--file=-"], &[COMMITTING]) }
    }

    pub fn go_on(operation: Operation) -> Self {
        Self::new(&[operation.word(), "--continue"], &[COMMITTING, JOINING])
    }

    pub fn abort(operation: Operation) -> Self {
        Self { words: owned(&[operation.word(), "--abort"]), ..Self::default() }
    }
}

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| (*word).into()).collect()
}

impl Operation {
    fn word(self) -> &'static str {
        match self {
            Self::Merge => "merge",
            Self::Rebase => "rebase",
            Self::CherryPick => "cherry-pick",
            Self::Revert => "revert",
            Self::Am => "am",
        }
    }
}

impl Repository<'_> {
    /// What has been begun and not finished.
    pub async fn operation(&self) -> Result<Option<Operation>> {
        let signs = [
            ("rebase-apply/applying", Operation::Am),
            ("rebase-apply", Operation::Rebase),
            ("rebase-merge", Operation::Rebase),
            ("MERGE_HEAD", Operation::Merge),
            ("CHERRY_PICK_HEAD", Operation::CherryPick),
            ("REVERT_HEAD", Operation::Revert),
        ];
        if let Some((_, operation)) = signs.iter().find(|(name, _)| self.layout.own.join(name).exists()) {
            return Ok(Some(*operation));
        }
        // A reftable holds the last two as refs, and not as files.
        for (name, operation) in signs.iter().skip(4).filter(|_| self.layout.common.join("reftable").exists()) {
            if self.git.commit(self.top(), name).await?.is_some() {
                return Ok(Some(*operation));
            }
        }
        Ok(None)
    }

    pub async fn create_branch(&self, name: &str) -> Result<Command> {
        let whole = format!("refs/heads/{name}");
        match self.run(&["check-ref-format", &whole], b"").await {
            Ok(_) if !name.starts_with('-') => {
                Ok(Command::new(&["switch", "--no-track", "--create", name], &["post-checkout"]))
            }
            Ok(_) | Err(GitError::Failed { .. }) => Err(GitError::BadBranchName(name.into())),
            Err(error) => Err(error),
        }
    }

    /// A remote branch stands for the local one that tracks it, which is made if need be.
    pub async fn switch(&self, name: &str) -> Result<Command> {
        let branches = self.branches().await?;
        let named = branches.iter().find(|branch| branch.name == name);
        let named = named.ok_or_else(|| GitError::UnknownBranch(name.into()))?;
        let tracking = || branches.iter().find(|branch| branch.upstream.as_deref() == Some(name));
        let switch = |more: &[&str]| {
            Command::new(&[&["switch", "--no-overwrite-ignore", "--no-guess"], more].concat(), &["post-checkout"])
        };
        if let Some(local) = if named.is_remote { tracking() } else { Some(named) } {
            return Ok(switch(&["--", &local.name]));
        }
        let (short, whole) = (name.split_once('/').map_or(name, |(_, rest)| rest), format!("refs/remotes/{name}"));
        let then = vec![owned(&["branch", &format!("--set-upstream-to={whole}")])];
        Ok(Command { then, ..switch(&["--no-track", &format!("--create={short}"), &whole]) })
    }

    pub async fn fetch(&self) -> Result<Command> {
        if self.remotes().await?.is_empty() {
            return Err(GitError::NoRemote);
        }
        Ok(Command { words: owned(&["fetch", "--all"]), ..Command::default() })
    }

    pub async fn pull(&self, rebase: Option<bool>) -> Result<Command> {
        let status = self.status().await?;
        let branch = status.branch.ok_or(GitError::Detached)?;
        if status.upstream.is_none() {
            return Err(if self.remotes().await?.is_empty() {
                GitError::NoRemote
            } else {
                GitError::NoUpstream(branch)
            });
        }
        let how: &[&str] = match rebase {
            None => &[],
            Some(true) => &["--rebase"],
            Some(false) => &["--no-rebase", "--ff"],
        };
        Ok(Command::new(&[&["pull", "--no-edit"], how].concat(), &[COMMITTING, JOINING]))
    }

    pub async fn push(&self, remote: Option<&str>) -> Result<Command> {
        let status = self.status().await?;
        let branch = status.branch.ok_or(GitError::Detached)?;
        status.commit.ok_or(GitError::NoCommit)?;
        if status.upstream.is_some() && remote.is_none() {
            return Ok(Command::new(&["push"], &["pre-push"]));
        }
        let remotes = self.remotes().await?;
        let remote = match (&remotes[..], remote) {
            ([], _) => return Err(GitError::NoRemote),
            ([only], None) => only,
            (_, wanted) => {
                let found = remotes.iter().find(|name| *name == wanted.unwrap_or("origin"));
                found.ok_or_else(|| GitError::WhichRemote(remotes.join(", ")))?
            }
        };
        let whole = format!("refs/heads/{branch}");
        let mut push = Command::new(&["push", "--", remote, &format!("{whole}:{whole}")], &["pre-push"]);
        if status.upstream.is_none() {
            let set = |key, value| owned(&["config", "--", &format!("branch.{branch}.{key}"), value]);
            push.then = vec![set("remote", remote), set("merge", &whole)];
        }
        Ok(push)
    }

    /// Whether the repository has a hook that the command may run, or may get one by it.
    pub fn has_hook_for(&self, command: &Command) -> bool {
        let settings = layout::settings(Some(&self.layout));
        let elsewhere = settings.as_ref().and_then(|settings| settings.get_path("core.hookspath").ok());
        let folder = elsewhere.map_or_else(|| self.layout.common.join("hooks"), |folder| self.top().join(folder));
        let is_a_setting =
            settings.is_some_and(|it| it.entries(Some(r"^hook\.")).is_ok_and(|mut it| it.next().is_some()));
        // Hooks that are kept among the files arrive with the commit that is checked out, and run at once.
        let real = folder.canonical().unwrap_or_else(|_| folder.clone());
        let is_among_files = real.starts_with(self.top()) && !real.starts_with(&self.layout.common);
        let is_there = |name| folder.join(name).is_symlink() || fs::exists(folder.join(name)).unwrap_or(true);
        is_among_files && command.hooks.contains(&"post-checkout")
            || command.hooks.iter().any(|name| is_a_setting || is_there(name))
    }

    /// `shell` may be a confined one. Follow it with [`Repository::finish`].
    pub async fn carry_out(&self, command: &Command, shell: &Shell) -> Result<Said> {
        let words: Vec<_> = NO_UPKEEP.into_iter().chain(command.words.iter().map(String::as_str)).collect();
        let git = Git { shell, abort: self.git.abort };
        let (succeeded, output) = git.aloud(self.top(), &words, &command.input, !command.hooks.is_empty()).await?;
        Ok(Said { succeeded, output })
    }

    /// Writes the settings that a command which succeeded calls for.
    pub async fn finish(&self, command: &Command) -> Result<()> {
        for words in &command.then {
            self.run(&words.iter().map(String::as_str).collect::<Vec<_>>(), b"").await?;
        }
        Ok(())
    }
}
