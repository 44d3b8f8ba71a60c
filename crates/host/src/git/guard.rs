//! Notices a change to what could make `git` run a program.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use git2::Config;

use super::{Layout, layout};
use crate::files;
use crate::platform::{self, Canonical};

/// A larger file is told by its size and change time.
const LARGEST_READ: u64 = 16 << 20;

/// Covers the settings and the files that they include, the hooks and `info/attributes`, of the repository around
/// `workspace` and of its submodules. Commits, branches and worktrees leave it as it is. `None` if there is no repository.
pub fn guarded_digest(workspace: &Path) -> Option<String> {
    let guarded = guarded_files(workspace)?;
    let states: Vec<_> = guarded.iter().map(|path| (path, state(path))).collect();
    Some(files::digest_bytes(format!("{states:?}").as_bytes()))
}

/// What that digest covers. Some of them need not exist.
pub fn guarded_files(workspace: &Path) -> Option<BTreeSet<PathBuf>> {
    let mut guarded = BTreeSet::new();
    for layout in Layout::around(&workspace.canonical().ok()?, &[])?.with_submodules() {
        let in_force = layout::settings(Some(&layout)).and_then(|config| config.get_path("core.hookspath").ok());
        let mut hooks = vec![layout.common.join("hooks")];
        hooks.extend(in_force.map(|folder| layout.top.join(folder)));
        let (mut waiting, mut read) = (layout.config_files().to_vec(), BTreeSet::new());
        while let Some(file) = waiting.pop() {
            if file.canonical().is_ok_and(|real| real.is_file() && read.insert(real)) {
                // An include counts whatever its condition, which a change of branch may come to meet.
                let included = paths(&file, r"^include(if\..*)?\.path$");
                waiting.extend(included.map(|path| file.parent().unwrap_or(&file).join(path)));
                hooks.extend(paths(&file, r"^core\.hookspath$").map(|folder| layout.top.join(folder)));
            }
            guarded.insert(file);
        }
        for hook in hooks.iter().flat_map(|folder| listing(folder)) {
            // Hook managers keep the steps of `pre-commit` in `pre-commit.d`.
            if hook.extension().is_some_and(|extension| extension == "d") {
                guarded.extend(listing(&hook));
            }
            guarded.insert(hook);
        }
        guarded.insert(layout.common.join("info/attributes"));
    }
    Some(guarded)
}

/// When the repository's own list of ignored files, which no checkpoint holds, was last written.
pub fn exclusions_changed_at(workspace: &Path) -> Option<std::time::SystemTime> {
    Layout::around(workspace, &[])?.common.join("info/exclude").metadata().ok()?.modified().ok()
}

/// The values of the matching settings in one file.
fn paths(file: &Path, names: &str) -> impl Iterator<Item = PathBuf> {
    let mut found = Vec::new();
    // A file that cannot be parsed stops Git too.
    let _ = Config::open(file).and_then(|config| {
        config.entries(Some(names))?.for_each(|entry| {
            if entry.include_depth() == 0 && entry.has_value() {
                found.push(String::from_utf8_lossy(entry.value_bytes()).into_owned());
            }
        })
    });
    found.into_iter().map(|path| match path.strip_prefix("~/").zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => path.into(),
    })
}

fn listing(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

/// Through a link, since that is what would run.
fn state(path: &Path) -> Option<(u32, String)> {
    let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    let content = (metadata.len() <= LARGEST_READ).then(|| files::digest(path).ok()).flatten();
    let stamp = || {
        let (seconds, nanos) = platform::changed_at(path, &metadata).unwrap_or_default();
        format!("{} {seconds} {nanos}", metadata.len())
    };
    Some((platform::run_bits(&metadata), content.unwrap_or_else(stamp)))
}
