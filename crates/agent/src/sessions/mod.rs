//! Sessions: the one path by which one changes, and the tasks that write its replies and recaps.

mod export;
mod handing;
mod recall;
mod recap;
mod replier;
mod reply;
mod sent;
mod streamed;
pub mod tasks;
mod telling;
mod tools;
pub mod worktree;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use api::{News, SessionView};
use engine::Abort;
pub use export::export;
pub use handing::{origin, show_card};
use parking_lot::Mutex;
pub use recall::excerpt;
pub use sent::sent;
use store::{Owner, SessionCommit};
use streamed::Streamed;
use tokio::sync::watch;
use work::session::{self, Advance, Command, Effect, NewSession, Project, ReplyState, Session};

use crate::agent::Agent;
use crate::failure::Failure;
use crate::items::Along;
use crate::spawning::uncancellable;
use crate::workshop::halt_sub_agents;

#[derive(Default)]
pub struct Sessions {
    /// Puts all changes in one order.
    order: tokio::sync::Mutex<()>,
    /// By Session and seat, for the tasks that are running. A recap has no seat.
    aborts: Mutex<HashMap<(String, Option<u32>), Abort>>,
    changed: watch::Sender<()>,
    tasks: tasks::Books,
    moves: worktree::Moves,
}

pub struct Changed {
    pub session: Session,
    pub reservation: Option<u64>,
    /// Of the journal's new entries.
    pub numbers: Vec<u64>,
}

impl Agent {
    pub async fn create_session(self: &Arc<Self>, new: NewSession, request_id: String) -> Result<(), Failure> {
        let (agent, along) = (self.clone(), Along { request_id: Some(request_id), ..Along::default() });
        uncancellable(async move {
            let _order = agent.sessions.order.lock().await;
            agent.advance_session(None, session::create(new, agent.clock.now())?, &along).await.map(drop)
        })
        .await
    }

    pub async fn change_session(self: &Arc<Self>, id: &str, command: Command) -> Result<Changed, Failure> {
        self.change_session_along(id, command, Along::default()).await
    }

    pub async fn change_session_along(
        self: &Arc<Self>,
        id: &str,
        command: Command,
        along: Along,
    ) -> Result<Changed, Failure> {
        let (agent, id) = (self.clone(), id.to_owned());
        uncancellable(async move {
            let _order = agent.sessions.order.lock().await;
            let before = agent.store.session(&id).await?;
            agent.advance_session(Some(&before), session::apply(&before, command, agent.clock.now())?, &along).await
        })
        .await
    }

    async fn advance_session(
        self: &Arc<Self>,
        before: Option<&Session>,
        next: Advance,
        along: &Along,
    ) -> Result<Changed, Failure> {
        let (request_id, journal, day) = (along.request_id.as_deref(), &along.journal[..], self.clock.today());
        let numbers =
            self.store.commit_session(SessionCommit { before, next: &next, request_id, journal, day }).await?;
        let Advance { session, posts, effects, reservation } = next;
        self.tell(News::Session { session: Box::new(SessionView::in_short(&session)), posts });
        self.perform_in(&session, &effects);
        if before.is_some_and(|before| before.at_work().next().is_some()) != session.at_work().next().is_some() {
            self.tell(News::Overview);
        }
        self.sessions.changed.send_replace(());
        Ok(Changed { session, reservation, numbers })
    }

    fn perform_in(self: &Arc<Self>, session: &Session, effects: &[Effect]) {
        let mut aborts = self.sessions.aborts.lock();
        let is_running = |seat| session.at_work().any(|it| it.number == seat);
        aborts.retain(|(id, seat), _| *id != session.id || seat.map_or(session.recapping, is_running));
        let key = |seat| (session.id.clone(), seat);
        for effect in effects {
            let mut begin = |seat| aborts.entry(key(seat)).insert_entry(self.stopping.child_token()).get().clone();
            match *effect {
                Effect::Start(seat) => self.supervisor.spawn(reply::work(self, session, seat, begin(Some(seat)))),
                Effect::Recap => self.supervisor.spawn(recap::work(self.clone(), session.id.clone(), begin(None))),
                Effect::Abort(seat) => aborts.get(&key(Some(seat))).into_iter().for_each(Abort::cancel),
            }
        }
    }
}

/// Archives it, which stops its replies, and returns once nothing of it is running.
pub async fn put_away(agent: &Arc<Agent>, id: &str, along: Along) -> Result<(), Failure> {
    let mut changed = agent.sessions.changed.subscribe();
    let mut session =
        agent.change_session_along(id, Command::User(session::Change::Archive(true)), along).await?.session;
    while session.archived && session.is_busy() {
        agent.sessions.aborts.lock().get(&(id.into(), None)).into_iter().for_each(Abort::cancel);
        drop(changed.changed().await);
        session = agent.store.session(id).await?;
    }
    tasks::cancel_all(agent, id).await;
    Ok(())
}

pub async fn delete(agent: &Arc<Agent>, id: &str, discard: bool) -> Result<(), Failure> {
    let require_nothing_apart = async || {
        if !discard && worktree::has_changes(agent, &agent.store.session(id).await?).await? {
            return Err(Failure::refused(
                "Some of this Session's work is only in its worktree. Merge it first, or discard it.",
            ));
        }
        Ok(())
    };
    let still_put_away = async || {
        let kept = || Failure::refused("A message came while the Session was being deleted, so it was kept.");
        Some(agent.store.session(id).await?).filter(|session| session.archived).ok_or_else(kept)
    };
    require_nothing_apart().await?;
    put_away(agent, id, Along::default()).await?;
    agent.terminals.close_of(id).await;
    let _held = worktree::hold(agent, id, &agent.stopping).await?;
    // What has just been stopped may have written there meanwhile.
    require_nothing_apart().await?;
    worktree::remove_for_good(agent, &still_put_away().await?).await?;
    let _order = agent.sessions.order.lock().await;
    still_put_away().await?;
    agent.store.delete_session(id).await?;
    tasks::forget(agent, id);
    agent.tell(News::SessionDeleted { session: id.into() });
    Ok(())
}

async fn project(agent: &Agent, session: &Session) -> Result<Option<Project>, Failure> {
    let Some(id) = &session.project else { return Ok(None) };
    Ok(agent.store.project(id).await?)
}

/// The ids of those in which a VP is at work.
pub fn at_work(agent: &Agent) -> BTreeSet<String> {
    let aborts = agent.sessions.aborts.lock();
    aborts.keys().filter(|(_, seat)| seat.is_some()).map(|(id, _)| id.clone()).collect()
}

/// After a crash. No reply goes on by itself: whoever was talking may be long gone.
pub async fn recover(agent: &Arc<Agent>) -> Result<(), Failure> {
    for id in agent.store.busy_sessions().await? {
        let session = agent.change_session(&id, Command::Recover).await?.session;
        for (seat, post) in session.seats.iter().filter_map(|seat| Some((seat.number, seat.reply.as_ref()?))) {
            // A damaged journal must not keep the Agent from starting.
            let (text, worked) = replier::said(agent, &id, post.number).await.unwrap_or_default();
            if let Some(window) = session.seat(seat)?.window {
                drop(halt_sub_agents(agent, Owner::Session(&id), window.number).await);
            }
            let streamed = Streamed::recovered(agent, &id, seat);
            let (state, text) = (ReplyState::Interrupted, streamed.after(&text));
            agent.change_session(&id, Command::End { seat, state, text, worked, full: false }).await?;
            streamed.clear();
        }
        crate::workspaces::git_guard::settle(&agent.home, &session.workspace);
    }
    Ok(())
}

/// For the last command of a task. While it is not stored, as on a full disk, the Session would seem to be at work.
async fn insist(agent: &Arc<Agent>, id: &str, command: Command) {
    const PAUSE: std::time::Duration = std::time::Duration::from_secs(2);
    while let Err(Failure::Store(cause)) = agent.change_session(id, command.clone()).await {
        tracing::error!(session = id, %cause, "the end of a reply or a recap was not stored");
        let is_gone = matches!(cause, store::Error::NoSuchSession(_));
        if is_gone || agent.stopping.run_until_cancelled(tokio::time::sleep(PAUSE)).await.is_none() {
            return;
        }
    }
}
