//! The one folder in which released homes are written and opened.
//!
//! A home knows its workspaces and worktrees by their whole paths, and by digests of those. A copy with other paths
//! would not be what the release wrote, so each is opened where it was made, by one test on the machine at a time.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::*;

const ROOT: &str = "/tmp/workcenter-released";

pub fn path(name: &str) -> PathBuf {
    Path::new(ROOT).join(name)
}

#[track_caller]
pub fn succeeds(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
}

/// The world has its home in `home`, and works in `project`. All of it goes when this is dropped.
pub struct Stage {
    pub world: World,
    _turn: File,
}

impl Stage {
    pub fn empty(cast: Cast) -> Self {
        // Another user's lock file can be locked, as long as it is only opened for reading.
        let lock = format!("{ROOT}.lock");
        let turn = File::open(&lock).or_else(|_| File::create(&lock)).unwrap();
        turn.lock().unwrap();
        drop(fs::remove_dir_all(ROOT));
        fs::create_dir(ROOT).unwrap_or_else(|cause| panic!("A killed test may have left {ROOT}. Delete it: {cause}"));
        let mut world = World::new(cast);
        (world.home, world.present_folder) = (path("home"), path("project"));
        world.variables.push(("HOME", ROOT.into()));
        Self { world, _turn: turn }
    }

    pub fn unpacked(archive: &Path, cast: Cast) -> Self {
        let stage = Self::empty(cast);
        succeeds(Command::new("tar").args(["--no-same-owner", "-C", ROOT, "-xpzf"]).arg(archive));
        stage
    }

    pub fn pack(self, archive: &Path) {
        let (program, checkout) = (World::program(), Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap());
        let mut grep = Command::new("grep");
        // The last is how the names of temporary folders begin.
        for private in [program.parent().unwrap(), checkout, &std::env::home_dir().unwrap(), Path::new("/.tmp")] {
            grep.arg("-e").arg(private);
        }
        let found = grep.args(["-e", KEY, "-rlF", ROOT]).output().unwrap();
        let holders = String::from_utf8_lossy(&found.stdout);
        assert_eq!(found.status.code(), Some(1), "these hold the key or a path of this machine:\n{holders}");
        let nameless = ["--owner=0", "--group=0", "--numeric-owner"];
        succeeds(Command::new("tar").args(nameless).args(["--sort=name", "-C", ROOT, "-czf"]).arg(archive).arg("."));
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        drop(fs::remove_dir_all(ROOT));
    }
}
