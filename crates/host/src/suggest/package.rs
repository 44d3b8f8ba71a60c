//! A `package.json`: its scripts, and the program that runs them.

use std::path::Path;

use serde_json::Value;

pub(super) const MANIFEST: &str = "package.json";
pub(super) const MANAGERS: [&str; 4] = ["npm", "pnpm", "yarn", "bun"];
const LOCKS: [(&str, &str); 5] = [
    ("pnpm-lock.yaml", "pnpm"),
    ("yarn.lock", "yarn"),
    ("bun.lock", "bun"),
    ("bun.lockb", "bun"),
    ("package-lock.json", "npm"),
];

pub(super) struct Package(Value);

impl Package {
    pub fn read(folder: &Path) -> Option<Self> {
        serde_json::from_str(&super::read(&folder.join(MANIFEST))?).ok().map(Self)
    }

    pub fn script(&self, name: &str) -> Option<&str> {
        self.0["scripts"][name].as_str()
    }
}

/// A member of a monorepo has no lock file of its own, so the search goes up to the top of the repository.
pub(super) fn manager(workspace: &Path) -> &'static str {
    let declared = |folder: &Path| {
        let package = Package::read(folder)?;
        let name = package.0["packageManager"].as_str()?.split('@').next()?;
        MANAGERS.into_iter().find(|manager| *manager == name)
    };
    let locked = |folder: &Path| LOCKS.iter().find(|(file, _)| folder.join(file).exists()).map(|(_, name)| *name);
    let top = workspace.ancestors().position(|folder| folder.join(".git").exists()).unwrap_or(0);
    workspace.ancestors().take(top + 1).find_map(|folder| declared(folder).or_else(|| locked(folder))).unwrap_or("npm")
}
