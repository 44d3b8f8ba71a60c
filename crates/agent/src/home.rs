//! Where an Agent keeps its things.

use std::path::{Path, PathBuf};

use api::{Error, ErrorCode};

pub(crate) const VARIABLE: &str = "WORKCENTER_HOME";

pub(crate) const DATABASE: &str = "workcenter.db";
/// It holds commits where an Agent was killed.
pub(crate) const DATABASE_LOG: &str = "workcenter.db-wal";
pub(crate) const DATABASE_INDEX: &str = "workcenter.db-shm";

const ITEMS: &str = "items";
pub(crate) const WORKSPACES: &str = "workspaces";
pub(crate) const WORKTREES: &str = "worktrees";
const TOUR: &str = "tour";
/// The folders that a backup holds. A new one for what must not be lost belongs here.
pub(crate) const DATA: [&str; 4] = [ITEMS, WORKSPACES, WORKTREES, TOUR];
/// In each workspace's folder.
pub(crate) const CHECKPOINTS: &str = "checkpoints";

const CONFIG: &str = "config.toml";
const VPS: &str = "vps";
const SKILLS: &str = "skills";
/// The settings that a backup holds. By name, so that a file of keys beside them stays out.
pub(crate) const SETTINGS: [&str; 4] = [CONFIG, "AGENTS.md", VPS, SKILLS];

/// What a child is to have in [`VARIABLE`]. As it was given it may be relative, and name another home from elsewhere.
pub(crate) fn given(home: &Home) -> Option<&Path> {
    std::env::var_os(VARIABLE).is_some_and(|path| !path.is_empty()).then(|| home.root())
}

#[derive(Debug, Clone)]
pub struct Home {
    root: PathBuf,
    /// Of what the user edits by hand.
    settings: PathBuf,
}

impl Home {
    /// `WORKCENTER_HOME`, else the platform's folders. Nothing is created.
    pub fn locate() -> Result<Self, Error> {
        let found = match std::env::var_os(VARIABLE).filter(|path| !path.is_empty()) {
            Some(path) => std::path::absolute(path).ok().map(Self::at),
            None => dirs::data_local_dir()
                .zip(dirs::config_dir())
                .map(|(data, config)| Self { root: data.join("workcenter"), settings: config.join("workcenter") }),
        };
        let message = format!("There is no folder for Work Center's data. Set {VARIABLE} to an absolute path.");
        found.ok_or_else(|| Error::new(ErrorCode::Storage, message))
    }

    pub fn at(root: PathBuf) -> Self {
        Self { settings: root.clone(), root }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A folder that the user named keeps its mode if it holds other things, so each of ours in it is private by itself.
    pub(crate) fn prepare(&self) -> Result<(), Error> {
        for folder in [&self.root, &self.settings] {
            if given(self).is_none() && folder.ends_with("workcenter") || self.holds_only_settings(folder) {
                // One that cannot be changed, such as a read-only copy of the user's settings, still serves.
                drop(host::files::create_private_dir(folder));
            }
        }
        let made = [&self.root, &self.settings]
            .into_iter()
            .try_for_each(|folder| host::files::create_missing_private_dir(folder))
            .and_then(|()| host::files::create_private_dir(&self.run()));
        made.map_err(|cause| self.unusable(&cause))
    }

    fn holds_only_settings(&self, folder: &Path) -> bool {
        let settings = [self.config(), self.vps(), self.skills()];
        let is_ours = |entry: std::fs::DirEntry| settings.contains(&entry.path());
        std::fs::read_dir(folder).is_ok_and(|entries| entries.flatten().all(is_ours))
    }

    pub(crate) fn unusable(&self, cause: &std::io::Error) -> Error {
        let root = self.root.display();
        let way = format!("Check that the disk has room and the folder is yours, or set {VARIABLE} to another");
        Error::new(ErrorCode::Storage, format!("Work Center cannot use its folder {root}: {cause}. {way}."))
    }

    pub(crate) fn config(&self) -> PathBuf {
        self.settings.join(CONFIG)
    }

    pub(crate) fn vps(&self) -> PathBuf {
        self.settings.join(VPS)
    }

    pub(crate) fn skills(&self) -> PathBuf {
        self.settings.join(SKILLS)
    }

    /// Where an `AGENTS.md` holds for every item.
    pub(crate) fn settings(&self) -> &Path {
        &self.settings
    }

    /// What no command may reach, and no checkpoint hold.
    pub(crate) fn folders(&self) -> Vec<PathBuf> {
        vec![self.root.clone(), self.settings.clone()]
    }

    /// For what is kept about one of the user's folders, by its canonical path.
    pub(crate) fn workspace_data(&self, workspace: &str) -> PathBuf {
        let digest = host::files::digest_bytes(workspace.as_bytes());
        self.root.join(WORKSPACES).join(digest.chars().take(24).collect::<String>())
    }

    pub(crate) fn checkpoints(&self, workspace: &str) -> PathBuf {
        self.workspace_data(workspace).join(CHECKPOINTS)
    }

    pub(crate) fn worktrees(&self, id: &str) -> PathBuf {
        self.root.join(WORKTREES).join(id)
    }

    pub(crate) fn database(&self) -> PathBuf {
        self.root.join(DATABASE)
    }

    pub(crate) fn logs(&self) -> PathBuf {
        self.root.join("logs")
    }

    /// Schedules and Sessions keep their files in such a folder too.
    pub(crate) fn item(&self, id: &str) -> PathBuf {
        self.root.join(ITEMS).join(id)
    }

    pub(crate) fn tasks(&self, id: &str) -> PathBuf {
        self.item(id).join("tasks")
    }

    pub(crate) fn tour(&self, id: &str) -> PathBuf {
        self.root.join(TOUR).join(id)
    }

    /// Only the user can enter it, which is what guards the socket.
    pub(crate) fn run(&self) -> PathBuf {
        self.root.join("run")
    }

    pub(crate) fn lock(&self) -> PathBuf {
        self.run().join("lock")
    }

    pub(crate) fn ledger(&self) -> PathBuf {
        self.run().join("processes")
    }

    /// It is there from when an Agent starts to work until it has stopped cleanly.
    pub(crate) fn at_work(&self) -> PathBuf {
        self.run().join("at-work")
    }
}
