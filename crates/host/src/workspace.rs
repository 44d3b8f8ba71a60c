//! The folder that an Action works in, and the rule for what lies inside it.

use std::io;
use std::path::{Path, PathBuf};

use crate::files;
use crate::platform::{self, Canonical};
use crate::sandbox::{Sandbox, Shield};

#[derive(Debug, thiserror::Error)]
pub enum PathError {
    #[error("The folder {} does not exist. Check the path, or create the folder.", .0.display())]
    Missing(PathBuf),
    #[error("{} is a file, not a folder. Name the folder to work in.", .0.display())]
    NotAFolder(PathBuf),
    #[error("{given} leads to {}, which is outside the workspace. Use a path inside {}.", real.display(), root.display())]
    Outside { given: String, real: PathBuf, root: PathBuf },
    #[error("{0} is part of Work Center's own data, which is closed to you. Do the work without it.")]
    Shielded(String),
    #[error("The path {} cannot be followed: {cause}. Check the path and its permissions.", path.display())]
    Unreachable { path: PathBuf, cause: io::Error },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Workspace {
    root: PathBuf,
    shield: Shield,
}

impl Workspace {
    pub fn open(folder: &Path) -> Result<Self, PathError> {
        match folder.canonical() {
            Ok(root) if root.is_dir() => Ok(Self { root, shield: Shield::default() }),
            Ok(_) => Err(PathError::NotAFolder(folder.to_owned())),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Err(PathError::Missing(folder.to_owned())),
            Err(cause) => Err(PathError::Unreachable { path: folder.to_owned(), cause }),
        }
    }

    /// The same folder, for tools that must not reach what `sandbox` denies to commands.
    #[must_use]
    pub fn under(self, sandbox: Option<&Sandbox>) -> Self {
        Self { shield: sandbox.map(Sandbox::shield).cloned().unwrap_or_default(), ..self }
    }

    /// Every tool asks this before it opens a file or enters a folder.
    pub fn admit(&self, path: &Path) -> Result<(), PathError> {
        if self.shield.admits(path) { Ok(()) } else { Err(PathError::Shielded(self.relative(path))) }
    }

    /// If so, a walk of `folder` that follows no link need not ask again.
    pub fn admits_all_of(&self, folder: &Path) -> bool {
        self.shield.admits_all_of(folder)
    }

    /// Absolute, with no symlink in it.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where to read `path`, which may be anywhere. `~` is the user's folder, as in a shell.
    pub fn resolve(&self, path: &str) -> PathBuf {
        files::in_home(path).unwrap_or_else(|| self.root.join(path))
    }

    /// The real location of `path`, if that is inside the workspace. It need not exist.
    pub fn confine(&self, path: &str) -> Result<PathBuf, PathError> {
        let real = files::real_location(&self.resolve(path))
            .map_err(|cause| PathError::Unreachable { path: path.into(), cause })?;
        if real.starts_with(&self.root) {
            self.admit(&real).map(|()| real)
        } else {
            Err(PathError::Outside { given: path.to_owned(), real, root: self.root.clone() })
        }
    }

    /// How to show `path`: from the root if it is inside, else whole.
    pub fn relative(&self, path: &Path) -> String {
        let shown: PathBuf = path.strip_prefix(&self.root).unwrap_or(path).components().collect();
        if shown.as_os_str().is_empty() { ".".to_owned() } else { platform::shown(&shown) }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;

    fn workspace() -> (tempfile::TempDir, Workspace) {
        let outer = tempfile::tempdir().unwrap();
        let root = outer.path().join("my 项目");
        fs::create_dir_all(root.join("src/deep")).unwrap();
        for (link, target) in
            [("up", ".."), ("dangling", "../new.txt"), ("deep", "src/deep"), ("soon", "src/new.txt"), ("ring", "ring")]
        {
            symlink(target, root.join(link)).unwrap();
        }
        (outer, Workspace::open(&root).unwrap())
    }

    #[test]
    fn a_path_inside_is_given_its_real_location() {
        let (_outer, workspace) = workspace();
        let absolute = format!("{}/a.txt", workspace.root().display());
        for (path, real) in [
            ("new/folder/a.txt", "new/folder/a.txt"),
            ("./src/../a.txt", "a.txt"),
            ("deep/../a.txt", "src/a.txt"),
            ("soon", "src/new.txt"),
            ("up/my 项目/a.txt", "a.txt"),
            (&absolute, "a.txt"),
            ("", "."),
        ] {
            assert_eq!(workspace.relative(&workspace.confine(path).unwrap()), real, "{path}");
        }
    }

    #[test]
    fn a_path_that_leads_outside_is_refused() {
        let (outer, workspace) = workspace();
        let absolute = format!("{}/a.txt", outer.path().display());
        for path in
            ["../a", "up/a", "dangling", "missing/../up/a", "missing/../../a", "../my 项目2/a", "~/a", &absolute]
        {
            assert!(matches!(workspace.confine(path), Err(PathError::Outside { .. })), "{path}");
        }
    }

    #[test]
    fn a_path_that_cannot_be_followed_is_refused() {
        let (_outer, workspace) = workspace();
        for path in ["ring", "a\0b"] {
            assert!(matches!(workspace.confine(path), Err(PathError::Unreachable { .. })), "{path}");
        }
    }

    #[test]
    fn only_a_folder_opens_and_a_link_to_it_is_the_same_workspace() {
        let (_outer, workspace) = workspace();
        let root = workspace.root();
        fs::write(root.join("file"), "").unwrap();
        assert_eq!(Workspace::open(&root.join("deep")).unwrap().root(), root.join("src/deep"));
        assert!(Workspace::open(&root.join("file")).unwrap_err().to_string().contains("file is a file"));
        assert!(Workspace::open(&root.join("gone")).unwrap_err().to_string().contains("gone does not exist"));
    }
}
