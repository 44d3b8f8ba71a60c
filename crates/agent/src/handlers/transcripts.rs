//! The operations on one Session: its messages, their steps and its tasks.

use std::sync::Arc;

use api::{Response, SessionOp, SessionView, Upload};
use store::{Journal, Owner};
use work::Refusal;
use work::session::{Objection, Post, PostBody, address};

use super::reading::page;
use crate::agent::Agent;
use crate::failure::Failure;
use crate::sessions::{self, tasks};
use crate::turns::steps;
use crate::{attachments, workshop};

pub async fn handle(agent: &Arc<Agent>, start: &str, op: SessionOp) -> Result<Response, Failure> {
    let session = agent.store.session(&agent.session_id(start).await?).await?;
    let (store, id, owner) = (&agent.store, &session.id, Owner::Session(&session.id));
    let response = match op {
        SessionOp::Show => Response::Session(Box::new(SessionView::of(&session))),
        SessionOp::Posts { before, limit } => Response::Posts(store.posts(id, before, page(limit)).await?),
        SessionOp::Address { text } => Response::Address(address(&text, &session.roster)),
        SessionOp::Steps { message, sub_agent: None, before, limit } => {
            post(agent, id, message).await?;
            let rows = |before, limit| store.journal_of_reply(id, message, before, limit);
            Response::Steps(steps::latest(rows, before, page(limit)).await?)
        }
        SessionOp::Steps { message, sub_agent, before, limit } => {
            let journal = Journal { action: window(agent, id, message).await?, sub_agent };
            let rows = |before, limit| store.journal_before(owner, journal, before, limit);
            Response::Steps(steps::latest(rows, before, page(limit)).await?)
        }
        SessionOp::Step { message, sub_agent, number } => {
            let journal = Journal { action: window(agent, id, message).await?, sub_agent };
            let found = steps::whole(store, owner, journal, number).await?;
            Response::Steps(vec![found.ok_or_else(|| Failure::not_found(format!("There is no step {number}.")))?])
        }
        SessionOp::Sent { message, step } => Response::Sent(Box::new(
            sessions::sent(agent, id, (message, window(agent, id, message).await?), step).await?,
        )),
        SessionOp::SubAgents { message } => {
            Response::SubAgents(workshop::sub_agents(agent, owner, window(agent, id, message).await?).await?)
        }
        SessionOp::Tasks => Response::Tasks(tasks::list(agent, &session)),
        SessionOp::TaskLog { vp, task } => {
            Response::Text(tasks::log(agent, tasks::holding(agent, &session, &vp, task)?, task).await?)
        }
        SessionOp::CancelTask { vp, task } => {
            tasks::holding(agent, &session, &vp, task)?.cancel(Some(task)).await;
            Response::Tasks(tasks::list(agent, &session))
        }
        SessionOp::Attachment { message, id: digest } => {
            let files = match post(agent, id, message).await?.body {
                PostBody::User { attachments, .. } => attachments,
                _ => Vec::new(),
            };
            let found = files.into_iter().find(|file| file.id == digest);
            let found =
                found.ok_or_else(|| Failure::not_found(format!("Message {message} has no such attachment.")))?;
            Response::Upload(Upload { base64: attachments::base64(&agent.home, id, &found.id)?, name: found.name })
        }
        SessionOp::Export => Response::Text(sessions::export(agent, &session).await?),
        SessionOp::Delete { discard } => {
            sessions::delete(agent, id, discard == Some(true)).await?;
            return super::changes::remove_files(agent, id).await;
        }
    };
    // One that was deleted meanwhile would read as if nothing had been said in it.
    store.session(id).await?;
    Ok(response)
}

async fn post(agent: &Agent, id: &str, number: u32) -> Result<Post, Failure> {
    Ok(agent.store.post(id, number).await?.ok_or(Refusal::Session(Objection::NoSuchMessage(number)))?)
}

/// 0, which has no entries, for a reply that has not begun.
async fn window(agent: &Agent, id: &str, message: u32) -> Result<u32, Failure> {
    let reply = post(agent, id, message).await?.reply().map(|reply| reply.window.unwrap_or_default());
    reply.ok_or_else(|| {
        Failure::invalid(format!("Message {message} is no reply of a VP, so it has no steps or requests."))
    })
}
