mod confinement;
mod finding;
mod saving;
mod tree;
mod watching;

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use super::*;

/// A workspace inside a folder that also holds `secret.txt`.
struct Desk {
    outer: tempfile::TempDir,
    workspace: Workspace,
}

impl Desk {
    fn new(files: &[(&str, &[u8])]) -> Self {
        let outer = tempfile::tempdir().unwrap();
        fs::create_dir(outer.path().join("my 项目")).unwrap();
        fs::write(outer.path().join("secret.txt"), "secret\n").unwrap();
        let desk = Self { workspace: Workspace::open(&outer.path().join("my 项目")).unwrap(), outer };
        files.iter().for_each(|(path, bytes)| desk.put(path, bytes));
        desk
    }

    fn at(&self, path: &str) -> PathBuf {
        self.workspace.root().join(path)
    }

    fn put(&self, path: &str, bytes: &[u8]) {
        fs::create_dir_all(self.at(path).parent().unwrap()).unwrap();
        fs::write(self.at(path), bytes).unwrap();
    }

    fn link(&self, path: &str, target: &str) {
        symlink(target, self.at(path)).unwrap();
    }

    fn bytes(&self, path: &str) -> Vec<u8> {
        fs::read(self.at(path)).unwrap()
    }

    fn names(&self, path: &str) -> Vec<String> {
        list(&self.workspace, path).unwrap().entries.into_iter().map(|entry| entry.name).collect()
    }

    /// Its text, its digest, and why it is read-only.
    fn open(&self, path: &str) -> (String, String, Option<ReadOnly>) {
        match read(&self.workspace, path).unwrap().body {
            Body::Text { text, digest, read_only, .. } => (text, digest, read_only),
            other => panic!("{path} is {other:?}"),
        }
    }

    fn edit(&self, path: &str, change: impl Fn(&str) -> String) -> Result<String, BrowseError> {
        let (text, digest, _) = self.open(path);
        save(&self.workspace, path, &change(&text), Some(&digest))
    }

    fn search(&self, pattern: &str, query: Query) -> Vec<String> {
        let found = search(&self.workspace, &Query { pattern: pattern.into(), ..query }, || false).unwrap();
        found
            .hits
            .iter()
            .map(|it| format!("{}:{}:{}[{}]{}", it.path, it.line, it.before, it.matched, it.after))
            .collect()
    }
}
