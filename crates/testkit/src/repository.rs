//! A temporary Git repository, made by the real `git`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// Deleted when dropped.
pub struct Repository {
    folder: TempDir,
    root: PathBuf,
}

impl Repository {
    /// One commit on `main` holds the files, each given as path and content.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().expect("a temporary folder");
        // A level down, so that a test of `..` stays inside the temporary folder.
        let root = folder.path().canonicalize().unwrap().join("repository");
        fs::create_dir(&root).unwrap();
        let repository = Self { folder, root };
        repository.git(&["init", "--quiet", "--initial-branch=main"]);
        repository.git(&["config", "user.name", "Work Center tests"]);
        repository.git(&["config", "user.email", "tests@example.invalid"]);
        for (path, content) in files {
            repository.write(path, content);
        }
        repository.git(&["add", "--all"]);
        repository.git(&["commit", "--quiet", "--allow-empty", "--message", "Start"]);
        repository
    }

    /// Canonical.
    pub fn path(&self) -> &Path {
        &self.root
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap_or_else(|error| panic!("cannot read {path}: {error}"))
    }

    /// Makes the folders on the way.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Standard output, without the line ends after it. Panics if `git` fails.
    pub fn git(&self, arguments: &[&str]) -> String {
        let mut git = Command::new("git");
        // When tests run in a Git hook, such variables point at the developer's own repository.
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GIT_")) {
            git.env_remove(name);
        }
        git.env("HOME", self.folder.path()).env("XDG_CONFIG_HOME", self.folder.path()).env("GIT_CONFIG_NOSYSTEM", "1");
        let output = git.args(arguments).current_dir(&self.root).output().expect("git is installed");
        assert!(output.status.success(), "git {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim_end_matches(['\r', '\n']).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_repository_has_its_files_committed_and_shows_later_changes() {
        let repository = Repository::new(&[("src/a b.txt", "one\n")]);
        assert_eq!(repository.git(&["show", "main:src/a b.txt"]), "one");
        assert_eq!(repository.git(&["status", "--short"]), "");
        repository.write("src/a b.txt", "two\n");
        assert_eq!(repository.read("src/a b.txt"), "two\n");
        assert_eq!(repository.git(&["diff", "--name-only"]), "src/a b.txt");
    }
}
