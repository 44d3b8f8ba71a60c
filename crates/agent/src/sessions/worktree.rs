//! A Session's one worktree, in which all its VPs work while it is entered.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use api::{Error, ErrorCode};
use engine::Abort;
use host::git::Start;
use host::{Workspace, files};
use parking_lot::Mutex;
use tokio::sync::OwnedMutexGuard;
use work::Refusal;
use work::changes::Paths;
use work::session::{Command, Objection, Session, SessionWorktree};

use super::tasks;
use crate::agent::Agent;
use crate::failure::Failure;
use crate::items::Along;
use crate::workspaces::checkpoints::Checkpoints;
use crate::workspaces::site::Site;
use crate::workspaces::{git_guard, worktrees};

/// A lock for each Session whose worktree is being made, merged or removed.
#[derive(Default)]
pub struct Moves(Mutex<HashMap<String, Arc<tokio::sync::Mutex<()>>>>);

/// Waits for a move that is under way, and lets none begin.
pub async fn hold(agent: &Agent, id: &str, abort: &Abort) -> Result<OwnedMutexGuard<()>, Refusal> {
    let lock = {
        let mut locks = agent.sessions.moves.0.lock();
        locks.retain(|_, lock| Arc::strong_count(lock) > 1);
        locks.entry(id.into()).or_default().clone()
    };
    abort.run_until_cancelled(lock.lock_owned()).await.ok_or(Refusal::Late)
}

/// A VP, or with no `seat` the user.
pub struct Mover<'a> {
    pub seat: Option<u32>,
    pub abort: &'a Abort,
    pub request_id: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Leaving {
    Merge,
    Keep,
    Discard,
}

/// The worktree if `apart`, else the user's folder.
pub fn folder(session: &Session, apart: bool) -> Result<Workspace, Failure> {
    match &session.worktree {
        _ if !apart => Ok(Workspace::open(session.workspace.as_ref())?),
        Some(tree) => Workspace::open(tree.folder.as_ref()).map_err(|_| {
            let message = format!("The Session's worktree {} is gone. Put it back, or discard it.", tree.folder);
            Error::new(ErrorCode::Workspace, message).into()
        }),
        None => Err(Failure::refused("This Session has no worktree.")),
    }
}

fn place(agent: &Agent, id: &str) -> PathBuf {
    agent.home.worktrees(id).join("session")
}

/// Another reply's tools would stay where they are.
async fn alone(agent: &Agent, id: &str, mover: &Mover<'_>) -> Result<Session, Failure> {
    let session = agent.store.session(id).await?;
    let other = session.at_work().find(|seat| Some(seat.number) != mover.seat).map(|seat| seat.vp.clone());
    other.map_or(Ok(session), |vp| Err(Refusal::from(Objection::AtWork(vp)).into()))
}

async fn record(
    agent: &Arc<Agent>,
    id: &str,
    (worktree, note): (Option<SessionWorktree>, String),
    Mover { request_id, .. }: Mover<'_>,
) -> Result<String, Failure> {
    let along = Along { request_id, ..Along::default() };
    agent.change_session_along(id, Command::Worktree { worktree, note: note.clone() }, along).await?;
    Ok(note)
}

/// Gives the words in which the transcript tells of it.
pub async fn enter(agent: &Arc<Agent>, id: &str, base: Option<String>, mover: Mover<'_>) -> Result<String, Failure> {
    let _held = hold(agent, id, mover.abort).await?;
    let session = alone(agent, id, &mover).await?;
    let (folder, base) = match session.worktree.clone() {
        Some(tree) if tree.entered => return Err(Failure::refused("The Session is in its worktree already.")),
        Some(_) if base.is_some() => {
            return Err(Failure::refused(
                "The Session has kept a worktree. Leave `base` out to enter that, or merge it.",
            ));
        }
        Some(tree) => folder(&session, true).map(|_| (tree.folder, tree.base))?,
        None => {
            let site = Site::at(agent, agent.config()?, (id, &session.workspace), folder(&session, false)?).await?;
            let start = base.map_or(Start::AsItIs, Start::Ref);
            let made = worktrees::make_at(&site, &place(agent, id), start, (None, session.access), mover.abort).await?;
            (made.folder, made.base)
        }
    };
    let note = format!("The Session now works in a worktree, and leaves {} as it is.", session.workspace);
    record(agent, id, (Some(SessionWorktree { folder, base, entered: true }), note), mover).await
}

/// Gives the words in which the transcript tells of it.
pub async fn leave(agent: &Arc<Agent>, id: &str, leaving: Leaving, mover: Mover<'_>) -> Result<String, Failure> {
    let _held = hold(agent, id, mover.abort).await?;
    let session = alone(agent, id, &mover).await?;
    let tree = session.worktree.clone().ok_or_else(|| Failure::refused("This Session has no worktree."))?;
    let (mut tree, user_folder) = (SessionWorktree { entered: false, ..tree }, &session.workspace);
    let is_in_use = agent.terminals.is_in(tree.folder.as_ref()) || tasks::any_runs(agent, id);
    let (note, why_it_stays) = match leaving {
        Leaving::Keep => (String::new(), Some("Its changes are there, until they are merged or discarded.".into())),
        Leaving::Discard if is_in_use => {
            return Err(Failure::refused("A terminal or a background task may be using the worktree. End that first."));
        }
        Leaving::Discard => ("The worktree's changes were discarded. ".into(), None),
        Leaving::Merge => {
            let checkpoints = Checkpoints::open(&agent.home, user_folder).await?;
            let tip = checkpoints.take(folder(&session, true)?.root()).await?;
            let delta = (tree.base.clone(), tip.clone());
            let landed = checkpoints.land(user_folder.as_ref(), vec![delta]).await?.map_err(|paths| {
                Failure::refused(format!(
                    "Nothing was merged, since {user_folder} has other changes to the same lines of {paths}. Make \
                     those files agree in the two folders, then merge again."
                ))
            })?;
            let ignored = stranded(&checkpoints, &session, &tip).await?;
            // Else what was left behind would no longer count as a change.
            if landed.left.is_empty() {
                tree.base = tip;
            }
            let (paths, left) = (Paths::from_iter(landed.paths), Paths::from_iter([landed.left, ignored].concat()));
            let note =
                if paths.is_empty() { "There was nothing to merge. ".into() } else { format!("Merged: {paths}. ") };
            let only_there =
                (!left.is_empty()).then(|| format!("These are ignored or too large, and are only there: {left}."));
            (note, only_there.or(is_in_use.then(|| "A terminal or a background task may be using it.".into())))
        }
    };
    let why_it_stays = match why_it_stays {
        None if leaving == Leaving::Discard => remove(agent, &session).await.map(|()| None)?,
        None => remove(agent, &session).await.err().map(|cause| cause.to_string()),
        stays => stays,
    };
    let stays = why_it_stays.as_ref().map(|why| format!(" The worktree is kept. {why}")).unwrap_or_default();
    let note = format!("{note}The Session works in {user_folder}.{stays}");
    record(agent, id, (why_it_stays.map(|_| tree), note), mover).await
}

async fn remove(agent: &Agent, session: &Session) -> Result<(), Failure> {
    let _alone = agent.tidying.lock().await;
    let config = agent.config().unwrap_or_default();
    worktrees::remove(agent, &config, &session.workspace, &place(agent, &session.id)).await?;
    drop(std::fs::remove_dir(agent.home.worktrees(&session.id)));
    Ok(())
}

/// For a Session that is being deleted. Where `git` cannot be trusted, only the files go.
pub async fn remove_for_good(agent: &Agent, session: &Session) -> Result<(), Failure> {
    if place(agent, &session.id).exists() && git_guard::require_trust(&agent.home, &session.workspace).is_ok() {
        remove(agent, session).await?;
    }
    drop(tokio::fs::remove_dir_all(agent.home.worktrees(&session.id)).await);
    Ok(())
}

pub async fn has_changes(agent: &Agent, session: &Session) -> Result<bool, Failure> {
    let (Some(tree), Ok(workspace)) = (&session.worktree, folder(session, true)) else { return Ok(false) };
    let checkpoints = Checkpoints::open(&agent.home, &session.workspace).await?;
    let tip = checkpoints.take(workspace.root()).await?;
    Ok(tip != tree.base || !stranded(&checkpoints, session, &tip).await?.is_empty())
}

/// Ignored files, such as `.env`, that differ from the user's. A folder that is ignored whole counts as a build's output.
async fn stranded(checkpoints: &Checkpoints, session: &Session, tip: &str) -> Result<Vec<String>, Failure> {
    let (apart, user_folder, tip) = (folder(session, true)?, PathBuf::from(&session.workspace), tip.to_owned());
    let differing = move |all: &host::checkpoint::Checkpoints| {
        let mut paths = all.loose_files(apart.root(), &tip)?;
        paths
            .retain(|path| files::digest(&apart.root().join(path)).ok() != files::digest(&user_folder.join(path)).ok());
        Ok::<_, host::checkpoint::CheckpointError>(paths)
    };
    checkpoints.with(differing).await
}
