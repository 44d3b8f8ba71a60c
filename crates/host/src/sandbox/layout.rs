//! The rules as real locations on this machine.

use std::fs;
use std::path::{Path, PathBuf};

use super::bus::Bus;
use super::shield::{Shield, real};
use super::{Rules, caches, git_folder};
use crate::process::Environment;

/// Terminals are among them, because test suites open their own.
#[cfg(unix)]
pub(super) const DEVICES: [&str; 8] =
    ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/ptmx", "/dev/pts"];

#[derive(Debug, Default)]
#[cfg_attr(windows, allow(dead_code))]
pub(super) struct Layout {
    /// The workspace and its Git folder if they may be written, the temporary folders, and what the user added.
    pub folders: Vec<PathBuf>,
    pub caches: Vec<PathBuf>,
    /// The workspace, if it may not be written.
    pub read_only: Option<PathBuf>,
    pub shield: Shield,
    pub bus: Bus,
    /// Why an entry of the user's was not taken.
    pub ignored: Vec<String>,
}

impl Layout {
    pub fn new(rules: &Rules, environment: &Environment, temporary: Vec<PathBuf>) -> Self {
        let workspace = real(&rules.workspace);
        let own: Vec<_> = [Some(workspace.clone()), git_folder::of(&workspace)].into_iter().flatten().collect();
        let mut layout = Self { bus: Bus::of(environment), ..Self::default() };
        layout.shield.denied = rules.denied.iter().map(|folder| real(folder)).collect();
        layout.shield.denied.dedup();
        layout.shield.readable = rules.readable.iter().map(|path| real(path)).chain(own.clone()).collect();
        if rules.writes_workspace {
            own.into_iter().for_each(|folder| layout.add(folder));
        } else {
            layout.read_only = Some(workspace);
        }
        temporary.iter().for_each(|folder| layout.add(real(folder)));
        for entry in &rules.writable {
            match layout.configured(entry, environment) {
                Ok(folder) => layout.add(folder),
                Err(cause) => layout.ignored.push(format!(
                    "Commands cannot write {}, though `writable` under [commands] in config.toml names it: {cause}.",
                    entry.display()
                )),
            }
        }
        for cache in caches::usual(environment) {
            let path = real(&cache.path);
            let is_wanted = !layout.is_denied(&path) && !layout.folders.iter().any(|folder| path.starts_with(folder));
            if is_wanted && (path.exists() || (cache.is_needed && fs::create_dir_all(&path).is_ok())) {
                layout.caches.push(path);
            }
        }
        layout
    }

    #[cfg(unix)]
    pub fn writable(&self) -> impl Iterator<Item = &PathBuf> {
        self.folders.iter().chain(&self.caches)
    }

    fn add(&mut self, folder: PathBuf) {
        // One inside a denied folder is an exception of its own, whatever lies around that.
        let is_covered =
            |other: &PathBuf| folder.starts_with(other) && self.is_denied(other) == self.is_denied(&folder);
        if !self.folders.iter().any(is_covered) {
            self.folders.push(folder);
        }
    }

    fn is_denied(&self, path: &Path) -> bool {
        self.shield.denied.iter().any(|folder| path.starts_with(folder))
    }

    fn configured(&self, entry: &Path, environment: &Environment) -> Result<PathBuf, String> {
        let path = match (entry.strip_prefix("~"), environment.folder("HOME")) {
            (Ok(rest), Some(user)) => real(&user.join(rest)),
            _ if entry.is_absolute() => real(entry),
            _ => return Err("it must begin with / or ~/".into()),
        };
        if self.is_denied(&path) {
            return Err("it is part of Work Center's own data".into());
        } else if !path.exists() {
            fs::create_dir_all(&path).map_err(|cause| format!("it could not be created ({cause})"))?;
        }
        Ok(path)
    }
}

pub(super) fn temporary(environment: &Environment) -> Vec<PathBuf> {
    let named = environment.folder("TMPDIR");
    // macOS keeps each user's compiler caches in `C`, beside their temporary folder `T`.
    let beside = named.as_ref().filter(|folder| cfg!(target_os = "macos") && folder.ends_with("T"));
    let beside = beside.map(|folder| folder.with_file_name("C"));
    let usual = ["/tmp", "/var/tmp", "/dev/shm"].map(PathBuf::from);
    usual.into_iter().chain(named).chain(beside).filter(|folder| folder.is_dir()).collect()
}
