//! Where a repository keeps its files, found without running `git`. libgit2 would refuse formats newer than itself.

use std::io::Read;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use git2::{Config, ConfigLevel};

use super::index::Index;
use crate::files;
use crate::platform::{self, Canonical};

const LONGEST_POINTER: u64 = 8192;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Layout {
    /// The folder that holds `.git`.
    pub top: PathBuf,
    /// This checkout's index and HEAD.
    pub own: PathBuf,
    /// What all checkouts share: objects, refs, configuration and hooks.
    pub common: PathBuf,
}

impl Layout {
    pub fn at(top: &Path) -> Option<Self> {
        let entry = top.join(".git");
        let own = if entry.is_dir() { entry } else { pointer(&entry, "gitdir: ")? };
        let own = own.canonical().ok().filter(|own| own.join("HEAD").exists())?;
        let common = pointer(&own.join("commondir"), "").and_then(|common| common.canonical().ok());
        Some(Self { top: top.to_owned(), common: common.unwrap_or_else(|| own.clone()), own })
    }

    /// The repository that a canonical folder lies in. The search does not go up into one of the `ceilings`.
    pub fn around(folder: &Path, ceilings: &[PathBuf]) -> Option<Self> {
        folder
            .ancestors()
            .take_while(|step| *step == folder || !ceilings.iter().any(|it| it == step))
            .find_map(Self::at)
    }

    /// This checkout, then every submodule that is checked out in it, at any depth.
    pub(super) fn with_submodules(self) -> Vec<Self> {
        let (mut found, mut waiting) = (Vec::<Self>::new(), vec![self]);
        while let Some(next) = waiting.pop() {
            if found.iter().all(|known| known.own != next.own) {
                let submodules = Index::read(&next).unwrap_or_default().submodules;
                waiting.extend(submodules.iter().filter_map(|(path, _)| Self::at(&next.top.join(path))));
                found.push(next);
            }
        }
        found
    }

    pub(super) fn config_files(&self) -> [PathBuf; 2] {
        [self.common.join("config"), self.own.join("config.worktree")]
    }
}

/// The path that a file holds after `prefix`. A relative one starts at the file's folder.
pub(super) fn pointer(file: &Path, prefix: &str) -> Option<PathBuf> {
    let mut bytes = Vec::new();
    files::open_regular(file).ok()?.take(LONGEST_POINTER).read_to_end(&mut bytes).ok()?;
    let path = bytes.strip_prefix(prefix.as_bytes())?.trim_end_with(|letter| letter == '\n' || letter == '\r');
    Some(file.parent()?.join(platform::from_bytes(path)))
}

/// The user's settings, with the repository's over them. A file that cannot be parsed is passed over.
pub(crate) fn settings(layout: Option<&Layout>) -> Option<Config> {
    let mut config = Config::open_default().or_else(|_| Config::new()).ok()?;
    let files = layout.into_iter().flat_map(Layout::config_files).zip([ConfigLevel::Local, ConfigLevel::App]);
    for (file, level) in files.filter(|(file, _)| file.is_file()) {
        let _ = config.add_file(&file, level, false);
    }
    Some(config)
}
