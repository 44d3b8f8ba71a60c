//! Checkpoints of real folders and repositories.

mod apply;
mod diff;
mod ignores;
mod merge;
mod prune;
mod random;
mod take;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;
use testkit::Repository;

use super::*;

/// A repository of the user's, and a home with its checkpoints.
struct Fixture {
    work: Repository,
    home: TempDir,
    checkpoints: Checkpoints,
}

impl Fixture {
    fn new(files: &[(&str, &str)]) -> Self {
        let home = tempfile::tempdir().unwrap();
        let checkpoints = Checkpoints::open(&home.path().join("checkpoints"), &[home.path().to_owned()]).unwrap();
        Self { work: Repository::new(files), home, checkpoints }
    }

    /// A file of more than 100 bytes is huge.
    fn with_small_limit(files: &[(&str, &str)]) -> Self {
        let it = Self::new(files);
        Self { checkpoints: it.checkpoints.with_limits(Limits { file_bytes: 100, ..Limits::default() }), ..it }
    }

    fn path(&self, path: &str) -> PathBuf {
        self.work.path().join(path)
    }

    fn take(&self) -> String {
        self.checkpoints.take(self.work.path()).unwrap().tree
    }

    /// What a checkpoint of the folder holds.
    fn files(&self, folder: &str) -> Vec<String> {
        self.checkpoints.changed_paths(EMPTY, &self.checkpoints.take(&self.path(folder)).unwrap().tree).unwrap()
    }

    fn apply(&self, from: &str, to: &str) -> Result<()> {
        self.checkpoints.apply(self.work.path(), from, to)
    }

    /// The checkpoint of another folder that holds these files.
    fn tree(&self, files: &[(&str, &str)]) -> String {
        let folder = tempfile::tempdir().unwrap();
        for (path, content) in files {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        self.checkpoints.take(folder.path()).unwrap().tree
    }

    /// The real `git`, in the private repository.
    fn private_git(&self, arguments: &[&str]) -> String {
        let folder = self.home.path().join("checkpoints");
        self.work.git(&[&["--git-dir", folder.to_str().unwrap()], arguments].concat())
    }

    fn set_mode(&self, path: &str, mode: u32) {
        fs::set_permissions(self.path(path), fs::Permissions::from_mode(mode)).unwrap();
    }

    fn make_fifo(&self, path: &str) {
        assert!(Command::new("mkfifo").arg(self.path(path)).status().unwrap().success());
    }
}

/// Root ignores permissions. Then this runs the test again without that power, and says that there is no more to do.
fn ran_without_root() -> bool {
    let is_needed = rustix::process::geteuid().is_root() && crate::testing::apart().is_none();
    if is_needed {
        crate::testing::Apart::under(&["setpriv", "--bounding-set=-all", "--inh-caps=-all"]).passes();
    }
    is_needed
}
