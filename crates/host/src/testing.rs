//! Runs the present test again in a process of its own, which can be killed or given another environment.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const FOLDER: &str = "HOST_TEST_FOLDER";

/// In the second process, the folder that it shares with the first.
pub fn apart() -> Option<PathBuf> {
    std::env::var_os(FOLDER).map(PathBuf::from)
}

pub struct Apart {
    pub command: Command,
    folder: tempfile::TempDir,
}

impl Apart {
    pub fn new() -> Self {
        Self::under(&["env"])
    }

    /// `wrapper` is a command that runs its further arguments.
    pub fn under(wrapper: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new(wrapper[0]);
        command.args(&wrapper[1..]).arg(std::env::current_exe().unwrap());
        command.args(["--exact", std::thread::current().name().unwrap()]);
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).stdout(Stdio::null());
        for name in [FOLDER, "HOME", "XDG_RUNTIME_DIR"] {
            command.env(name, folder.path());
        }
        Self { command, folder }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn wait_for(&self, name: &str) {
        until(name, || self.path(name).exists());
    }

    pub fn passes(mut self) {
        let log = self.path("log");
        let status = self.command.stdout(std::fs::File::create(&log).unwrap()).status().unwrap();
        let report = std::fs::read_to_string(log).unwrap();
        assert!(status.success() && report.contains("1 passed"), "{status}\n{report}");
    }
}

pub fn until(what: &str, holds: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}
