//! Worktrees and the guard, on real repositories.

mod guard;
mod include;
mod layouts;
mod removal;
mod start;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use testkit::Repository;
use tokio_util::sync::CancellationToken;

use super::*;
use crate::checkpoint::{Checkpoints, Merged};
use crate::process::{Environment, Shell};

/// A repository of the user's, and a home.
struct Fixture {
    work: Repository,
    /// The top of `work`, unless a test moves it.
    workspace: PathBuf,
    home: PathBuf,
    checkpoints: Checkpoints,
    shell: Shell,
    _folder: TempDir,
}

impl Fixture {
    fn new(files: &[(&str, &str)]) -> Self {
        let (work, folder) = (Repository::new(files), tempfile::tempdir().unwrap());
        let home = folder.path().canonicalize().unwrap().join("the user's 家");
        let checkpoints = Checkpoints::open(&home.join("checkpoints"), std::slice::from_ref(&home)).unwrap();
        let shell = shell_with(&home, &[]);
        Self { workspace: work.path().into(), work, home, checkpoints, shell, _folder: folder }
    }

    fn place(&self, name: &str) -> PathBuf {
        self.home.join("worktrees").join(name)
    }

    async fn create(&self, name: &str, start: Start) -> Result<Worktree> {
        let abort = CancellationToken::new();
        Worktree::create(&self.shell, &self.checkpoints, &self.workspace, &self.place(name), start, &abort).await
    }

    async fn as_it_is(&self) -> Worktree {
        self.create("1", Start::AsItIs).await.unwrap()
    }

    async fn remove(&self) -> Result<Vec<String>> {
        Worktree::remove(&self.shell, &self.workspace, &self.place("1")).await
    }

    fn take(&self, folder: &Path) -> String {
        self.checkpoints.take(folder).unwrap().tree
    }

    /// Merges the worktree's changes into the workspace. Returns the conflicts.
    fn integrate(&self, worktree: &Worktree) -> Vec<String> {
        let now = self.take(&self.workspace);
        match self.checkpoints.merge(&now, &[(worktree.base.clone(), self.take(&worktree.folder))]).unwrap() {
            Merged::Tree(tree) => self.checkpoints.apply(&self.workspace, &now, &tree).map(|()| Vec::new()).unwrap(),
            Merged::Conflicts(paths) => paths,
        }
    }

    fn git_in(&self, folder: &Path, arguments: &[&str]) -> String {
        let identity = ["-c", "user.name=Work Center tests", "-c", "user.email=tests@example.invalid"];
        self.work.git(&[&["-C", folder.to_str().unwrap()], &identity[..], arguments].concat())
    }

    /// Commits one file, and returns the commit.
    fn commit_in(&self, folder: &Path, name: &str, content: &str) -> String {
        fs::write(folder.join(name), content).unwrap();
        self.git_in(folder, &["add", name]);
        self.git_in(folder, &["commit", "--quiet", "--message", name]);
        self.git_in(folder, &["rev-parse", "HEAD"])
    }

    /// Its origin is gone afterwards.
    fn add_submodule(&self, path: &str, library: Repository) {
        let allowed = ["-c", "protocol.file.allow=always", "submodule"];
        self.work.git(&[&allowed[..], &["add", library.path().to_str().unwrap(), path]].concat());
        self.work.git(&[&allowed[..], &["update", "--init", "--recursive"]].concat());
        self.work.git(&["commit", "--quiet", "--message", "Add a library"]);
    }

    fn write_program(&self, path: &str, body: &str) {
        self.work.write(path, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.work.path().join(path), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// With the user's own checkout.
    fn checkouts(&self) -> usize {
        self.work.git(&["worktree", "list"]).lines().count()
    }

    /// The index, HEAD, settings, refs and stash.
    fn users_state(&self) -> ([Vec<u8>; 3], String, String) {
        let files = ["index", "HEAD", "config"].map(|name| fs::read(self.work.path().join(".git").join(name)).unwrap());
        (files, self.work.git(&["for-each-ref"]), self.work.git(&["stash", "list"]))
    }
}

fn shell_with(home: &Path, more: &[(&str, &Path)]) -> Shell {
    let path = PathBuf::from(std::env::var_os("PATH").unwrap());
    let usual = [("PATH", path.as_path()), ("HOME", home), ("GIT_CONFIG_NOSYSTEM", Path::new("1"))];
    Shell::new(Environment::of(usual.iter().chain(more).copied()), &home.join("ledger"))
}

fn read(worktree: &Worktree, path: &str) -> Option<String> {
    fs::read_to_string(worktree.folder.join(path)).ok()
}

fn write(worktree: &Worktree, path: &str, content: &str) {
    fs::write(worktree.folder.join(path), content).unwrap();
}

fn from(name: &str) -> Start {
    Start::Ref(name.into())
}
