//! The commands that the model gives, and the traces that they leave outside the Agent's reach.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

pub struct Witness(TempDir);

impl Witness {
    pub fn new() -> Self {
        let witness = Self(TempDir::new().unwrap());
        let folders = Vec::from_iter(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
        let sleep = folders.iter().map(|folder| folder.join("sleep")).find(|it| it.exists()).expect("sleep is there");
        // Under this name, the list of processes tells ours from all others.
        std::os::unix::fs::symlink(sleep, witness.path("sleep")).unwrap();
        fs::write(witness.path("ran"), "").unwrap();
        witness
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    fn quoted(&self, name: &str) -> String {
        format!("'{}'", self.path(name).display())
    }

    pub fn command(&self, tag: &str) -> String {
        format!("echo {tag} >> {}", self.quoted("ran"))
    }

    /// It ends at once when no kill is to come.
    pub fn endless_command(&self, tag: &str) -> String {
        format!("{}; test -e {} || {} 3600", self.command(tag), self.quoted("calm"), self.quoted("sleep"))
    }

    pub fn server(&self, tag: &str) -> String {
        format!("{}; {sleep} 3600 & {sleep} 3600", self.command(tag), sleep = self.quoted("sleep"))
    }

    pub fn announce_the_last_kill(&self) {
        fs::write(self.path("calm"), "").unwrap();
    }

    /// A tag for each time that a command ran.
    pub fn tags(&self) -> Vec<String> {
        fs::read_to_string(self.path("ran")).unwrap().lines().map(String::from).collect()
    }
}

impl Drop for Witness {
    /// Only a soak that failed has any.
    fn drop(&mut self) {
        for process in processes_that_name(&[self.folder()]) {
            let pid = process.split_whitespace().next().and_then(|pid| Pid::from_raw(pid.parse().ok()?));
            pid.map(|pid| kill_process(pid, Signal::KILL));
        }
    }
}

/// Each as its id and its command line.
pub fn processes_that_name(folders: &[&Path]) -> Vec<String> {
    let listed = Command::new("ps").args(["-A", "-ww", "-o", "pid=", "-o", "args="]).output().unwrap();
    assert!(listed.status.success(), "{}", String::from_utf8_lossy(&listed.stderr));
    let is_ours = |line: &&str| folders.iter().any(|folder| line.contains(folder.to_str().unwrap()));
    String::from_utf8_lossy(&listed.stdout).lines().filter(is_ours).map(String::from).collect()
}
