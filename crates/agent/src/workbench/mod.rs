//! The Workbench: finds the folder of a place, for Files, Git and Terminal.

pub mod files;
pub mod git;
pub mod terminal;

use api::workbench::{GitPresence, Place, Workbench};
use api::{Error, ErrorCode, Response};
use host::Workspace;
use host::git::Layout;
use work::changes::{Fate, Worktree};
use work::{Action, Item};

use crate::agent::Agent;
use crate::failure::Failure;
use crate::sessions;

/// A place as it now is.
pub struct Found {
    /// Of the item or the Session.
    pub id: String,
    /// The user's folder, of which `workspace` may be a worktree.
    pub user_folder: String,
    /// That of the models which work there.
    pub access: work::Access,
    pub workspace: Workspace,
    /// The Actions whose worktrees can be opened.
    worktrees: Vec<u32>,
}

pub async fn locate(agent: &Agent, place: &Place) -> Result<Found, Failure> {
    match place {
        Place::Item { item, action } => {
            let item = agent.find_item(item).await?;
            let is_present = |action: &&Action| action.worktree.as_ref().is_some_and(|tree| !tree.removed);
            let worktrees = item.actions.iter().filter(is_present).map(|action| action.number).collect();
            let (id, user_folder) = (item.id.clone(), item.contract.workspace.clone());
            Ok(Found {
                id,
                user_folder,
                access: item.contract.access,
                workspace: folder_of(&item, *action)?,
                worktrees,
            })
        }
        Place::Session { session, worktree } => {
            let session = agent.store.session(&agent.session_id(session).await?).await?;
            let workspace = sessions::worktree::folder(&session, *worktree == Some(true))?;
            Ok(Found {
                id: session.id,
                user_folder: session.workspace,
                access: session.access,
                workspace,
                worktrees: Vec::new(),
            })
        }
    }
}

pub async fn open(agent: &Agent, place: &Place) -> Result<Workspace, Failure> {
    Ok(locate(agent, place).await?.workspace)
}

pub async fn describe(agent: &Agent, place: &Place) -> Result<Response, Failure> {
    let Found { user_folder, workspace, worktrees, .. } = locate(agent, place).await?;
    let user_folder = std::path::Path::new(&user_folder);
    Ok(Response::Workbench(Workbench {
        folder: workspace.root().to_string_lossy().into(),
        label: user_folder.file_name().unwrap_or(user_folder.as_os_str()).to_string_lossy().into(),
        is_worktree: workspace.root() != user_folder,
        git: git_presence(&workspace),
        worktrees,
    }))
}

pub fn git_presence(workspace: &Workspace) -> GitPresence {
    match Layout::around(workspace.root(), &[]) {
        Some(layout) if layout.top == workspace.root() => GitPresence::Root,
        Some(layout) => GitPresence::Subfolder { root: layout.top.to_string_lossy().into() },
        None => GitPresence::NoRepository,
    }
}

fn folder_of(item: &Item, action: Option<u32>) -> Result<Workspace, Failure> {
    match (action, item.apart()) {
        (Some(number), _) => match &item.action(number)?.worktree {
            Some(tree) => worktree(tree, &format!("The worktree of Action {number}")),
            None => Err(Failure::refused(format!("Action {number} has no worktree. Open the item's folder instead."))),
        },
        (None, Some(tree)) => worktree(tree, "The item's worktree"),
        // Or what the user took for an edit of the item's work would land in their own folder.
        (None, None) if item.contract.isolation.is_some() && item.worktree.is_none() => {
            Err(Failure::refused("The item works in a worktree of its own, which is made when its work begins."))
        }
        (None, None) => Ok(Workspace::open(item.contract.workspace.as_ref())?),
    }
}

fn worktree(tree: &Worktree, name: &str) -> Result<Workspace, Failure> {
    let why = match (Workspace::open(tree.folder.as_ref()), &tree.fate) {
        (Ok(workspace), _) if !tree.removed => return Ok(workspace),
        (_, Fate::Merged { .. }) => "was merged and then removed. Its changes are in the item's folder",
        _ => "is gone. The item's changes still show what it last held",
    };
    Err(Error::new(ErrorCode::Workspace, format!("{name} {why}.")).into())
}
