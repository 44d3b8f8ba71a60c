//! A folder in which the work of an item or a Session happens, with its checkpoints and the sandbox for its commands.

use std::path::PathBuf;
use std::sync::Arc;

use forge::Address;
use host::Workspace;
use host::checkpoint::{CheckpointError, is_unresolved};
use host::process::Shell;
use host::sandbox::Rules;
use work::changes::{Paths, Worktree};
use work::{Access, Command, Fact, Fault, FaultKind, Item};

use crate::agent::Agent;
use crate::attachments;
use crate::config::Config;
use crate::failure::Failure;
use crate::workspaces::checkpoints::Checkpoints;

#[derive(Clone)]
pub struct Site {
    pub agent: Arc<Agent>,
    pub config: Arc<Config>,
    /// Of the item or the Session.
    pub id: String,
    /// The user's folder, of which this may be a worktree.
    pub user_folder: String,
    pub workspace: Workspace,
    /// False for the worktree of one Action.
    pub is_canonical: bool,
    pub checkpoints: Checkpoints,
}

/// What a command may do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Licence {
    pub access: Access,
    pub writes: bool,
}

impl Site {
    /// The canonical workspace.
    pub async fn of(agent: &Arc<Agent>, item: &Item) -> Result<Self, Failure> {
        let user_folder = &item.contract.workspace;
        let workspace = item.apart().map_or_else(|| Ok(Workspace::open(user_folder.as_ref())?), open)?;
        Self::at(agent, agent.config_for(item)?, (&item.id, user_folder), workspace).await
    }

    /// For a Session, nothing that asks for the item can be used.
    pub async fn at(
        agent: &Arc<Agent>,
        config: Config,
        (id, user_folder): (&str, &str),
        workspace: Workspace,
    ) -> Result<Self, Failure> {
        hide_passwords(agent, user_folder);
        Ok(Self {
            agent: agent.clone(),
            config: Arc::new(config),
            id: id.into(),
            checkpoints: Checkpoints::open(&agent.home, user_folder).await?,
            user_folder: user_folder.into(),
            workspace,
            is_canonical: true,
        })
    }

    pub fn in_worktree(&self, worktree: &Worktree) -> Result<Self, Failure> {
        Ok(Self { workspace: open(worktree)?, is_canonical: false, ..self.clone() })
    }

    pub async fn item(&self) -> Result<Arc<Item>, Failure> {
        self.agent.item(&self.id).await
    }

    pub async fn record(&self, fact: Fact) -> Result<Arc<Item>, Failure> {
        Ok(self.agent.change_item(&self.id, Command::Record(fact)).await?.item)
    }

    /// `None` for a folder that is too large. The work then goes on, and its proof says so.
    pub async fn checkpoint(&self) -> Result<Option<String>, Failure> {
        if self.is_canonical && self.item().await?.unrecorded.is_some() {
            return Ok(None);
        }
        match self.checkpoints.try_take(self.workspace.root()).await? {
            Err(cause @ CheckpointError::TooLarge { .. }) if self.is_canonical => {
                self.record(Fact::Unrecorded(cause.to_string())).await.map(|_| None)
            }
            taken => Ok(Some(taken?)),
        }
    }

    /// Takes a checkpoint, and tells the item if its canonical workspace has changed.
    pub async fn look(&self) -> Result<Option<String>, Failure> {
        let now = self.checkpoint().await?;
        if let Some(tree) = &now
            && self.is_canonical
            && self.item().await?.checkpoint != now
        {
            self.record(Fact::Seen(tree.clone())).await?;
        }
        Ok(now)
    }

    /// Those of the files that were in conflict and still are. `base` is a checkpoint from before the merge.
    pub async fn unresolved(&self, conflicts: &Paths, base: &str) -> Result<Paths, Failure> {
        let suspects = if conflicts.is_whole() {
            conflicts.named.clone()
        } else {
            self.checkpoints.changed(base, &self.checkpoints.take(self.workspace.root()).await?).await?
        };
        Ok(suspects.into_iter().filter(|path| is_unresolved(&self.workspace.resolve(path))).collect())
    }

    /// `None` under `full` access.
    pub fn rules(&self, licence: Licence) -> Option<Rules> {
        let home = &self.agent.home;
        (licence.access == Access::Workspace).then(|| Rules {
            workspace: self.workspace.root().to_owned(),
            writes_workspace: licence.writes,
            writable: self.config.commands.writable.clone(),
            denied: [home.folders(), forge_logins()].concat(),
            readable: vec![
                attachments::folder(home, &self.id),
                home.worktrees(&self.id),
                home.tasks(&self.id),
                home.skills(),
            ],
        })
    }

    /// For commands that a model chose or can influence.
    pub async fn shell(&self, licence: Licence) -> Shell {
        let environment = self.config.environment(&self.agent.secrets, &self.config.pass_env(&self.user_folder)).await;
        match self.rules(licence) {
            Some(rules) => Shell::confined(environment, &self.agent.home.ledger(), &rules),
            None => Shell::new(environment, &self.agent.home.ledger()),
        }
    }
}

fn open(worktree: &Worktree) -> Result<Workspace, Failure> {
    Workspace::open(worktree.folder.as_ref()).map_err(|_| {
        let message = format!(
            "The worktree {} is gone, and its work is never done in your own folder instead. Put it back and resume, \
             or cancel. `workcenter diff` still shows what it held when it was last looked at.",
            worktree.folder
        );
        Fault::new(FaultKind::Workspace, message).into()
    })
}

/// A model can print a remote's address, so a password in one is a secret like any other.
pub fn hide_passwords(agent: &Agent, workspace: &str) {
    let addresses = host::git::remote_addresses(workspace.as_ref());
    addresses.iter().filter_map(|url| Address::of_remote(url)?.password).for_each(|it| agent.secrets.add(&it));
}

/// Where the forges' own command-line tools keep their tokens.
fn forge_logins() -> Vec<PathBuf> {
    let folders = [dirs::config_dir(), dirs::home_dir().map(|home| home.join(".config"))].into_iter().flatten();
    folders
        .flat_map(|folder| ["gh", "glab-cli", "tea"].map(|tool| folder.join(tool)))
        .filter(|it| it.is_dir())
        .collect()
}
