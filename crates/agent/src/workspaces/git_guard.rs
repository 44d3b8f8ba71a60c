//! Notices when a Run changes what makes `git` run programs, since the Agent runs `git` with no sandbox.
//!
//! A mark holds the digest from before some commands ran. It is left behind if they changed it, or if the Agent died.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use host::files::{UNFINISHED, swap_in};
use parking_lot::Mutex;
use work::{Fault, FaultKind};

use crate::Home;
use crate::failure::Failure;
use crate::workspaces::site::Site;

/// The marks whose commands are still running. Accepting renews these, so that a further change is noticed too.
/// It is held while any mark is written.
static LIVE: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Where marks are kept, in the folder about a workspace: its own, and those of its worktrees.
pub const FOLDERS: [&str; 2] = ["git-watch", "git-watch-worktrees"];

/// Dropping it ends the watch.
pub struct Watch {
    marks: Vec<Mark>,
}

struct Mark {
    file: PathBuf,
    folder: PathBuf,
    before: String,
}

/// The marks of the user's folder, or of one of its worktrees, whose `.git` a Run can point anywhere.
struct Marks {
    directory: PathBuf,
    prefix: String,
    folder: PathBuf,
}

impl Watch {
    pub fn begin(site: &Site) -> Result<Self, Failure> {
        let (home, mut watch) = (&site.agent.home, Self { marks: Vec::new() });
        for Marks { directory, prefix, folder } in Marks::around(home, &site.user_folder, site.workspace.root()) {
            let file = directory.join(format!("{prefix}{}", uuid::Uuid::new_v4().simple()));
            let mark = Mark { file, before: digest(&folder), folder };
            let mut live = LIVE.lock();
            live.insert(mark.file.clone());
            let left = swap_in(&mark.file, &mark.before);
            drop(live);
            watch.marks.push(mark);
            left.map_err(|cause| home.unusable(&cause))?;
        }
        Ok(watch)
    }
}

impl Drop for Mark {
    fn drop(&mut self) {
        let now = digest(&self.folder);
        let mut live = LIVE.lock();
        live.remove(&self.file);
        if let Ok(accepted) = std::fs::read_to_string(&self.file) {
            self.before = accepted;
        }
        drop(if now == self.before { std::fs::remove_file(&self.file) } else { swap_in(&self.file, &self.before) });
    }
}

/// Empty where there is no repository.
fn digest(folder: &Path) -> String {
    host::git::guarded_digest(folder).unwrap_or_default()
}

impl Marks {
    /// The folder's own, and those of its repository's top and main checkout, where work in any part of it is noticed.
    fn of(home: &Home, user_folder: &str) -> Vec<Self> {
        let mut folders = BTreeSet::from([PathBuf::from(user_folder)]);
        if let Some(layout) = host::git::Layout::around(user_folder.as_ref(), &[]) {
            folders.extend(layout.common.parent().filter(|_| layout.common.ends_with(".git")).map(PathBuf::from));
            folders.insert(layout.top);
        }
        let directory = |folder: &Path| home.workspace_data(&folder.to_string_lossy()).join(FOLDERS[0]);
        folders
            .into_iter()
            .map(|folder| Self { directory: directory(&folder), prefix: String::new(), folder })
            .collect()
    }

    fn around(home: &Home, user_folder: &str, folder: &Path) -> impl Iterator<Item = Self> + use<> {
        let own = (folder != Path::new(user_folder)).then(|| Self {
            directory: home.workspace_data(user_folder).join(FOLDERS[1]),
            prefix: host::files::digest_bytes(folder.as_os_str().as_encoded_bytes()),
            folder: folder.into(),
        });
        Self::of(home, user_folder).into_iter().chain(own)
    }

    fn files(&self) -> Vec<PathBuf> {
        let all = std::fs::read_dir(&self.directory).into_iter().flatten().flatten();
        all.filter(|mark| mark.file_name().to_string_lossy().starts_with(&self.prefix))
            .map(|mark| mark.path())
            .collect()
    }

    fn show_no_change(&self) -> bool {
        let finished = self.files().into_iter().filter(|mark| mark.extension().is_none_or(|it| it != UNFINISHED));
        let before: Vec<_> = finished.filter_map(|mark| std::fs::read_to_string(mark).ok()).collect();
        let now = if before.is_empty() { String::new() } else { digest(&self.folder) };
        now.is_empty() || before.iter().all(|before| *before == now)
    }

    fn accept(&self) {
        let (now, live) = (digest(&self.folder), LIVE.lock());
        for mark in self.files() {
            drop(if live.contains(&mark) { swap_in(&mark, &now) } else { std::fs::remove_file(mark) });
        }
    }
}

pub fn require_trust(home: &Home, workspace: &str) -> Result<(), Fault> {
    if Marks::of(home, workspace).iter().all(Marks::show_no_change) {
        return Ok(());
    }
    let message = format!(
        "Git's settings or hooks in {workspace} changed while a Run was at work there, and they can make `git` run \
         programs with no sandbox. Look at .git/config and .git/hooks, then resume to accept them as they are, \
         or accept them in the Workbench."
    );
    Err(Fault::new(FaultKind::Git, message))
}

/// `folder` is the user's, or a worktree of it.
pub fn trusts_folder(home: &Home, user_folder: &str, folder: &Path) -> bool {
    Marks::around(home, user_folder, folder).all(|marks| marks.show_no_change())
}

/// With no command running, marks that show no change are dropped, so that the user's later changes raise no alarm.
pub fn settle(home: &Home, workspace: &str) {
    Marks::of(home, workspace).iter().filter(|it| it.directory.exists() && it.show_no_change()).for_each(Marks::accept);
}

/// The user has looked.
pub fn accept(home: &Home, workspace: &str) {
    Marks::of(home, workspace).iter().for_each(Marks::accept);
}

/// The user has looked at the settings and hooks of `folder`. Those of their own folder are accepted along with a
/// worktree's only if they are among them.
pub fn accept_folder(home: &Home, user_folder: &str, folder: &Path) {
    let common = |folder: &Path| host::git::Layout::around(folder, &[]).map(|layout| layout.common);
    Marks::around(home, user_folder, folder)
        .filter(|marks| common(&marks.folder) == common(folder))
        .for_each(|it| it.accept());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_that_a_crash_left_unfinished_shows_no_change_and_is_cleared() {
        let (folder, directory) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let init = std::process::Command::new("git").args(["init", "--quiet"]).arg(folder.path()).status();
        assert!(init.unwrap().success());
        let marks = Marks { directory: directory.path().into(), prefix: String::new(), folder: folder.path().into() };

        std::fs::write(directory.path().join("cut").with_extension(UNFINISHED), "").unwrap();
        assert!(marks.show_no_change());
        swap_in(&directory.path().join("whole"), "another digest").unwrap();
        assert!(!marks.show_no_change());
        marks.accept();
        assert!(marks.files().is_empty());
    }
}
