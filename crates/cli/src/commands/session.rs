//! `session` and `project`.

use api::{Error, Request, Response, Sent, SessionChange, SessionListing, SessionOp, SessionView, Step, TaskView};
use serde_json::json;
use work::session::Post;
use work::text::is_same_name;

use crate::args::session::{Choice, One, Project, Reply, Session, Task};
use crate::channel::{Channel, request_id};
use crate::failure::Failure;
use crate::input;
use crate::page::{Page, plain};
use crate::render::{history, session as render};
use crate::terminal::Answer;

pub async fn ask<T: TryFrom<Response, Error = Error>>(
    channel: &mut Channel,
    id: &str,
    op: SessionOp,
) -> Result<T, Error> {
    channel.ask(Request::Session { session: id.into(), op }).await
}

pub async fn change(channel: &mut Channel, id: &str, change: SessionChange) -> Result<Box<SessionView>, Error> {
    channel.ask(Request::ChangeSession { request_id: request_id(None), session: id.into(), change }).await
}

pub async fn view(channel: &mut Channel, id: &str) -> Result<Box<SessionView>, Error> {
    ask(channel, id, SessionOp::Show).await
}

/// The newest `limit` below the number `before`, oldest first.
pub async fn posts(channel: &mut Channel, id: &str, before: Option<u32>, limit: u32) -> Result<Vec<Post>, Error> {
    ask(channel, id, SessionOp::Posts { before, limit: Some(limit) }).await
}

fn text(text: String) -> Answer {
    let page = Page::verbatim(&text);
    Answer::new(page, &json!({ "text": text })).piping(text)
}

pub async fn session(channel: &mut Channel, command: Session) -> Result<Answer, Failure> {
    let (One { id }, wanted) = match command {
        Session::List { search, archived, project, limit } => {
            let request = Request::Sessions { search, archived: archived.then_some(true), project, limit: Some(limit) };
            let listing: SessionListing = channel.ask(request).await?;
            let answer = Answer::listing(
                render::rows(&listing),
                &listing,
                "No Session was found. `workcenter chat` starts one.",
            );
            return Ok(if listing.more {
                answer.noting(Page::of([plain("There are more. Raise --limit.")]))
            } else {
                answer
            });
        }
        Session::Show { session: One { id }, before, limit } => {
            let view = view(channel, &id).await?;
            let posts = posts(channel, &id, before, limit).await?;
            let mut page = render::head(&view, &projects(channel).await?);
            page.gap();
            page.append(render::transcript(&posts));
            return Ok(Answer::new(page, &json!({ "session": view, "posts": posts })));
        }
        Session::Steps { reply: Reply { id, message }, sub_agent, before } => {
            let steps: Vec<Step> =
                ask(channel, &id, SessionOp::Steps { message, sub_agent, before, limit: Some(500) }).await?;
            return Ok(Answer::listing(history::steps(&steps), &steps, "There are no such steps."));
        }
        Session::Request { reply: Reply { id, message }, step } => {
            let sent: Box<Sent> = ask(channel, &id, SessionOp::Sent { message, step }).await?;
            return Ok(Answer::new(render::sent(&sent), &sent));
        }
        Session::Export(One { id }) => return Ok(text(ask(channel, &id, SessionOp::Export).await?)),
        Session::Tasks(One { id }) => return tasks(channel, &id, SessionOp::Tasks).await,
        Session::CancelTask(Task { id, vp, task }) => {
            return tasks(channel, &id, SessionOp::CancelTask { vp, task }).await;
        }
        Session::TaskLog(Task { id, vp, task }) => {
            return Ok(text(ask(channel, &id, SessionOp::TaskLog { vp, task }).await?));
        }
        Session::Delete { session: One { id }, discard } => {
            let id = view(channel, &id).await?.id;
            ask::<()>(channel, &id, SessionOp::Delete { discard: Some(discard) }).await?;
            return Ok(Answer::saying(format!("Deleted {id}."), &json!({ "id": id, "deleted": true })));
        }

        Session::Stop { session, vp } => (session, SessionChange::Stop { vp }),
        Session::Resume { session, vp, .. } => (session, SessionChange::Resume { vp }),
        Session::Rename { session, title } => (session, SessionChange::Rename { title }),
        Session::Pin(session) => (session, SessionChange::Pin { pinned: true }),
        Session::Unpin(session) => (session, SessionChange::Pin { pinned: false }),
        Session::Archive(session) => (session, SessionChange::Archive { archived: true }),
        Session::Unarchive(session) => (session, SessionChange::Archive { archived: false }),
        Session::Move { session, project } => (session, SessionChange::Move { project }),
        Session::Roster { session, roster } => (session, SessionChange::Roster { roster }),
        Session::Model { session, choice: Choice { model, effort } } => {
            (session, SessionChange::Model { model, effort })
        }
        Session::Access { session, access } => (session, SessionChange::Access { access: access.into() }),
        Session::Merge(session) => (session, SessionChange::LeaveWorktree { discard: None }),
        Session::Discard(session) => (session, SessionChange::LeaveWorktree { discard: Some(true) }),
    };
    let tells_of_it = matches!(wanted, SessionChange::LeaveWorktree { .. });
    let view = change(channel, &id, wanted).await?;
    if tells_of_it {
        let note = posts(channel, &id, Some(view.messages + 1), 1).await?;
        return Ok(Answer::new(Page::of(note.iter().map(|post| plain(post.words()))), &view));
    }
    Ok(Answer::new(render::head(&view, &projects(channel).await?), &view))
}

async fn tasks(channel: &mut Channel, id: &str, op: SessionOp) -> Result<Answer, Failure> {
    let tasks: Vec<TaskView> = ask(channel, id, op).await?;
    Ok(Answer::listing(render::tasks(&tasks), &tasks, "This Session has had no background task."))
}

pub async fn project(channel: &mut Channel, command: Project) -> Result<Answer, Failure> {
    let read = |instruction| input::text(instruction, "instruction");
    let request = match command {
        Project::List => {
            let all = projects(channel).await?;
            return Ok(Answer::listing(
                render::projects(&all),
                &all,
                "There is no Project. `workcenter project add` creates one.",
            ));
        }
        Project::Remove { project } => {
            channel.ask::<()>(Request::DeleteProject { project: project.clone() }).await?;
            let page = Page::of([plain(format!("Deleted {project}. Its Sessions are kept."))]);
            return Ok(Answer::new(page, &json!({ "deleted": true })));
        }
        Project::Add { name, instruction } => {
            Request::SaveProject { project: None, name, instruction: read(instruction)? }
        }
        Project::Edit { project, name, instruction } => {
            let instruction = instruction.map(read).transpose()?;
            let old = projects(channel)
                .await?
                .into_iter()
                .find(|it| it.id == project || is_same_name(&it.name, project.trim()));
            // The Agent says so if there is none.
            let (old_name, old_instruction) = old.map(|old| (old.name, old.instruction)).unwrap_or_default();
            let (name, instruction) = (name.unwrap_or(old_name), instruction.unwrap_or(old_instruction));
            Request::SaveProject { project: Some(project), name, instruction }
        }
    };
    let saved: work::session::Project = channel.ask(request).await?;
    Ok(Answer::new(render::projects(std::slice::from_ref(&saved)), &saved))
}

async fn projects(channel: &mut Channel) -> Result<Vec<work::session::Project>, Error> {
    let request = Request::Sessions { search: None, archived: None, project: None, limit: Some(0) };
    Ok(channel.ask::<SessionListing>(request).await?.projects)
}
