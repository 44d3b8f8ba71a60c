//! The one dispatcher, for the window and the command line alike.

mod away;
mod callers;
mod changes;
mod creating;
mod files;
mod folders;
mod projects;
mod providers;
mod reading;
mod request_ids;
mod review;
mod schedules;
pub mod sessions;
mod settings;
mod transcripts;

use std::sync::Arc;

use api::{AgentStatus, Capability, Error, ErrorCode, HostKind, ItemView, Request, Response};
use store::Journal;

use crate::agent::Agent;
use crate::failure::Failure;
use crate::{delivery, workbench, workspaces};
use changes::change_item_once;
use files::write_files_once;
use schedules::change_schedule_once;
use sessions::change_session_once;

pub async fn handle(agent: Arc<Agent>, request: Request) -> Result<Response, Failure> {
    let agent = &agent;
    match request {
        Request::Status => Ok(Response::Status(AgentStatus {
            version: env!("CARGO_PKG_VERSION").into(),
            protocol: api::PROTOCOL,
            pid: std::process::id(),
            home: agent.home.root().to_string_lossy().into(),
            host: agent.kind,
            capabilities: Capability::all(),
        })),
        Request::Applied { request_id } => {
            request_ids::is_known_request(agent, &request_id).await.map(Response::Applied)
        }
        Request::Propose { request_id, caller, item } => {
            change_item_once(agent, &request_id, Box::pin(callers::propose(agent, &request_id, caller, *item))).await
        }
        Request::Relay { request_id, item, text, action } => {
            change_item_once(agent, &request_id, callers::relay(agent, &request_id, &item, &text, action)).await
        }
        Request::Create { request_id, item } => {
            change_item_once(agent, &request_id, Box::pin(creating::create(agent, &request_id, *item))).await
        }
        Request::Demo { request_id } => change_item_once(agent, &request_id, creating::demo(agent, &request_id)).await,
        Request::Change { request_id, item, revision, change } => {
            change_item_once(agent, &request_id, Box::pin(changes::change(agent, &request_id, &item, revision, change)))
                .await
        }
        Request::Delete { item, discard } => {
            changes::delete(agent, &agent.item_id(&item).await?, discard == Some(true)).await
        }
        Request::ResumeBlocked => changes::resume_blocked(agent).await,

        Request::Verify { item } => files::verify(agent, &item).await,
        Request::Diff { item, action, path, patch } => {
            files::diff(agent, &item, action, path, patch != Some(false)).await
        }
        Request::Undo { request_id, item, action, redo } => {
            write_files_once(agent, request_id, |along| files::undo(agent, &item, action, redo == Some(true), along))
                .await
        }
        Request::Apply { request_id, item } => {
            write_files_once(agent, request_id, |along| Box::pin(files::apply(agent, &item, along))).await
        }
        Request::Refresh { item } => {
            show(agent, &delivery::refresh(agent, &agent.item_id(&item).await?).await?.id).await
        }
        Request::Route { path, base } => {
            delivery::find_route(agent, &workspaces::canonical_path(&path)?, base.as_deref(), false)
                .await
                .map(Response::Route)
        }
        Request::Report { item } => files::report(agent, &item).await,
        Request::Folder { path } => folders::describe(agent, &path).await.map(Response::Folder),
        Request::Folders { path, hidden } => folders::list(path, hidden == Some(true)).await,
        Request::Consent { path, digest, allow } => folders::consent(agent, &path, &digest, allow).await,

        Request::Show { item } => show(agent, &agent.item_id(&item).await?).await,
        Request::List { lane, statuses, workspace, search, before, limit } => {
            reading::list(agent, (lane, &statuses.unwrap_or_default()), workspace, search, before, limit).await
        }
        Request::Messages { item, before, limit } => reading::messages(agent, &item, before, limit).await,
        Request::Events { item, before, limit } => reading::events(agent, &item, before, limit).await,
        Request::Steps { item, action, sub_agent, before, limit } => {
            reading::steps(agent, &item, Journal { action, sub_agent }, before, limit).await
        }
        Request::Step { item, action, sub_agent, number } => {
            reading::step(agent, &item, Journal { action, sub_agent }, number).await
        }
        Request::SubAgents { item, action } => reading::sub_agents(agent, &item, action).await,
        Request::Attachment { item, id } => reading::attachment(agent, &item, &id).await,

        Request::Zones => Ok(schedules::zones()),
        Request::Preview { plan, limit, from_start, schedule } => {
            schedules::preview(agent, &plan, limit, from_start == Some(true), schedule).await
        }
        Request::PreviewOnce { at, zone } => schedules::preview_once(agent, &at, zone.as_deref()),
        Request::CreateSchedule { request_id, plan, item, only_if } => {
            change_schedule_once(
                agent,
                &request_id,
                Box::pin(schedules::create(agent, &request_id, &plan, *item, only_if)),
            )
            .await
        }
        Request::ChangeSchedule { request_id, schedule, revision, change } => {
            let change = Box::pin(schedules::change(agent, &request_id, &schedule, revision, change));
            change_schedule_once(agent, &request_id, change).await
        }
        Request::DeleteSchedule { schedule } => schedules::delete(agent, &schedule).await,
        Request::Schedule { schedule } => schedules::show(agent, &agent.schedule_id(&schedule).await?).await,
        Request::Schedules => schedules::list(agent).await,
        Request::Occurrences { schedule, before, limit } => {
            schedules::occurrences(agent, &schedule, before, limit).await
        }

        Request::CreateSession { request_id, session } => {
            change_session_once(agent, &request_id, sessions::create(agent, &request_id, session)).await
        }
        Request::ChangeSession { request_id, session, change } => {
            change_session_once(agent, &request_id, Box::pin(sessions::change(agent, &request_id, &session, change)))
                .await
        }
        Request::Session { session, op } => transcripts::handle(agent, &session, op).await,
        Request::Sessions { search, archived, project, limit } => {
            sessions::list(agent, search.as_deref(), archived, project.as_deref(), limit).await
        }
        Request::Address { text, roster } => {
            Ok(Response::Address(work::session::address(&text, &sessions::roster(agent, roster, &[])?)))
        }
        Request::SaveProject { project, name, instruction } => {
            projects::save(agent, project.as_deref(), &name, &instruction).await
        }
        Request::DeleteProject { project } => projects::delete(agent, &project).await,

        Request::Overview => away::overview(agent).await,
        Request::Digest { since } => away::digest(agent, since.as_deref()).await,
        Request::MarkRead { item } => away::mark_read(agent, &agent.item_id(&item).await?, None).await,
        Request::CatchUp { until } => away::catch_up(agent, until).await,
        Request::PauseAll => away::pause_all(agent).await,
        Request::ResumeAll => away::resume_all(agent).await,
        Request::TestAlert => away::test_alert(agent).await,
        Request::Workbench { place } => workbench::describe(agent, &place).await,
        Request::Git { place, op } => workbench::git::handle(agent, &place, op).await,
        Request::Review { request_id, item, comments, note } => {
            change_item_once(agent, &request_id, Box::pin(review::send(agent, &request_id, &item, comments, note)))
                .await
        }
        Request::Files { place, op } => workbench::files::handle(agent, &place, op).await,
        Request::Terminal { op } => workbench::terminal::handle(agent, op).await,

        Request::Settings => settings::show(agent).await,
        Request::Configure { settings } => settings::configure(agent, &settings).await,
        Request::Doctor => Ok(Response::Diagnoses(Box::pin(crate::upkeep::doctor::examine(agent)).await)),
        Request::Backup { folder } => crate::upkeep::backup::take(agent, &folder).await.map(Response::Backup),
        Request::SaveVp { vp, replaces } => settings::save_vp(agent, &vp, replaces.as_deref()).await,
        Request::RemoveVp { name } => settings::remove_vp(agent, &name).await,
        Request::ListModels { connection } => providers::list_models(agent, connection).await,
        Request::TestConnection { connection, model } => providers::test(agent, connection, &model).await,
        Request::SaveProvider { connection, model, keep_primary } => {
            providers::save(agent, connection, &model, keep_primary != Some(true)).await
        }
        Request::SetKey { name, key } => providers::set_key(agent, &name, key).await,
        Request::RemoveKey { name } => providers::remove_key(agent, &name).await,

        Request::Handover if agent.kind == HostKind::Temporary => {
            agent.stop().await;
            Ok(Response::Done(()))
        }
        Request::Handover | Request::Relieve => {
            Err(Error::new(ErrorCode::Refused, "Only a temporary Agent gives its home up.").into())
        }
        Request::Subscribe { .. } | Request::Follow { .. } | Request::Attend { .. } => {
            Err(Failure::invalid("Only a connection can subscribe."))
        }
    }
}

pub async fn show(agent: &Agent, id: &str) -> Result<Response, Failure> {
    Ok(Response::Item(Box::new(ItemView::of(&*agent.item(id).await?))))
}
