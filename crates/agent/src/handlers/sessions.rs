//! Requests that create, change and list Sessions.

use std::sync::Arc;

use api::{HostKind, NewSession, Response, SessionChange, SessionHit, SessionListing, SessionView};
use store::SessionFilter;
use work::session::{self, Change, Command, Quote};
use work::text::is_same_name;
use work::{ActionType, LimitChanges, assignment};

use super::{projects, request_ids};
use crate::agent::Agent;
use crate::attachments::{self, Received};
use crate::config::vps;
use crate::failure::Failure;
use crate::ids::new_id;
use crate::items::Along;
use crate::sessions::worktree::{self, Leaving, Mover};
use crate::{sessions, workspaces};

/// Of the library, for a Session that names none.
const USUAL_ROSTER: usize = 16;

pub async fn show(agent: &Agent, id: &str) -> Result<Response, Failure> {
    Ok(Response::Session(Box::new(SessionView::of(&agent.store.session(id).await?))))
}

/// Makes a change, which gives the id of its Session, unless that request was applied before.
pub async fn change_session_once(
    agent: &Agent,
    request_id: &str,
    change: impl Future<Output = Result<String, Failure>>,
) -> Result<Response, Failure> {
    let id = request_ids::unless_applied(request_id, || agent.store.applied_to_session(request_id), change).await?;
    show(agent, &id).await
}

/// In the library's own spelling. Those in `present` may stay though they have left the library.
pub fn roster(agent: &Agent, names: Option<Vec<String>>, present: &[String]) -> Result<Vec<String>, Failure> {
    let mut library = vps::roster(&agent.home.vps())?;
    let leader = library.iter().position(|vp| vp.capabilities.contains(&ActionType::Implement)).unwrap_or(0);
    library[..=leader].rotate_right(1);
    let known: Vec<_> = library.into_iter().map(|vp| vp.name).collect();
    let Some(names) = names else { return Ok(known.into_iter().take(USUAL_ROSTER).collect()) };
    let spelt = |name: String| {
        let name = name.trim().trim_start_matches('@');
        known.iter().chain(present).find(|known| is_same_name(known, name)).cloned().ok_or_else(|| {
            let name = work::text::headline(name, 60);
            Failure::invalid(format!("There is no VP called {name}. The library has {}.", known.join(", ")))
        })
    };
    names.into_iter().map(spelt).collect()
}

/// One that is named must be configured.
fn model(agent: &Agent, wanted: Option<String>) -> Result<Option<String>, Failure> {
    let Some(wanted) = wanted.as_deref().map(str::trim).filter(|wanted| !wanted.is_empty()) else { return Ok(None) };
    let config = agent.config()?;
    config.route(&assignment::model(wanted, &config.models)?.0)?;
    Ok(Some(wanted.into()))
}

pub async fn create(agent: &Arc<Agent>, request_id: &str, new: NewSession) -> Result<String, Failure> {
    let (id, config) = (new_id(), agent.config()?);
    let session = session::NewSession {
        id: id.clone(),
        title: new.title.map(|title| agent.secrets.redact(&title)),
        workspace: workspaces::canonical_path(&new.workspace)?,
        roster: roster(agent, new.roster, &[])?,
        model: model(agent, new.model)?,
        effort: new.effort,
        access: new.access.unwrap_or(config.work.access),
        project: projects::find_if_named(agent, new.project.as_deref()).await?,
        terms: config.terms(false, &LimitChanges::default())?,
    };
    agent.create_session(session, request_id.into()).await?;
    Ok(id)
}

pub async fn change(
    agent: &Arc<Agent>,
    request_id: &str,
    start: &str,
    change: SessionChange,
) -> Result<String, Failure> {
    let (id, mut received) = (agent.session_id(start).await?, Received::default());
    let along = Along { request_id: Some(request_id.into()), ..Along::default() };
    agent.learn_secrets();
    let change = match change {
        SessionChange::Send { .. } | SessionChange::Resume { .. }
            if agent.kind == HostKind::None || agent.stopping.is_cancelled() =>
        {
            return Err(Failure::refused("No Agent is running to reply. Use `workcenter chat`, or open the window."));
        }
        SessionChange::Send { text, to, quote, attachments } => {
            received = attachments::receive(&agent.home, &id, &attachments.unwrap_or_default())?;
            let quote = quote.map(|quote| Quote { text: agent.secrets.redact(&quote.text), ..quote });
            Change::Send { text: agent.secrets.redact(&text), to, quote, attachments: received.attachments.clone() }
        }
        SessionChange::Stop { vp } => Change::Stop(vp),
        SessionChange::Resume { vp } => Change::Resume(vp),
        SessionChange::Rename { title } => Change::Rename(agent.secrets.redact(&title)),
        SessionChange::Pin { pinned } => Change::Pin(pinned),
        SessionChange::Archive { archived: true } => return sessions::put_away(agent, &id, along).await.map(|()| id),
        SessionChange::Archive { archived } => Change::Archive(archived),
        SessionChange::Move { project } => Change::Move(projects::find_if_named(agent, project.as_deref()).await?),
        SessionChange::Roster { roster: names } => {
            Change::Roster(roster(agent, Some(names), &agent.store.session(&id).await?.roster)?)
        }
        SessionChange::Model { model: wanted, effort } => Change::Model(model(agent, wanted)?, effort),
        SessionChange::Access { access } => Change::Access(access),
        SessionChange::LeaveWorktree { discard } => {
            let leaving = if discard == Some(true) { Leaving::Discard } else { Leaving::Merge };
            let mover = Mover { seat: None, abort: &agent.stopping, request_id: along.request_id };
            agent.supervisor.track(worktree::leave(agent, &id, leaving, mover)).await?;
            return Ok(id);
        }
    };
    match agent.change_session_along(&id, Command::User(change), along).await {
        // Its twin may hold the files that this one wrote.
        Ok(_) | Err(Failure::Store(store::Error::Repeated(_))) => received.keep(),
        Err(failure) => return Err(failure),
    }
    Ok(id)
}

pub async fn list(
    agent: &Agent,
    search: Option<&str>,
    archived: Option<bool>,
    project: Option<&str>,
    limit: Option<u32>,
) -> Result<Response, Failure> {
    let (search, limit) = (search.filter(|search| !search.trim().is_empty()), limit.unwrap_or(200).min(5_000));
    let project = projects::find_if_named(agent, project).await?;
    let filter = SessionFilter { archived, project: project.as_deref(), search, limit: limit + 1 };
    let mut found = agent.store.sessions(filter).await?;
    let (more, mut hits) = (found.len() > limit as usize, Vec::new());
    found.truncate(limit as usize);
    for (session, message) in found.iter().filter(|(_, message)| *message > 0) {
        if let Some((post, search)) = agent.store.post(&session.id, *message).await?.zip(search) {
            let excerpt = sessions::excerpt(&post.words(), search);
            hits.push(SessionHit { session: session.id.clone(), message: *message, excerpt });
        }
    }
    let sessions = found.iter().map(|(session, _)| SessionView::in_short(session)).collect();
    Ok(Response::Sessions(SessionListing { sessions, hits, more, projects: agent.store.projects().await? }))
}
