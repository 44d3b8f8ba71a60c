//! The commands that change an item.

use api::{Change, ErrorCode, ItemView, Listing, Request};
use serde_json::json;
use work::LimitChanges;
use work::assignment::{Policy, VpChoice};
use work::status::Lane;

use crate::args::{ActionSubject, Check, Extend, Reply, Resume, Retry, Subject};
use crate::failure::Failure;
use crate::input;
use crate::page::{Page, plain};
use crate::render::words::counted;
use crate::render::{self, ways};
use crate::session::{Session, request_id};
use crate::terminal::Answer;

pub async fn make(session: &mut Session, Subject { id, guard }: Subject, change: Change) -> Result<Answer, Failure> {
    let request = Request::Change {
        request_id: request_id(guard.request_id),
        item: id,
        revision: guard.revision,
        change: change.clone(),
    };
    let item: Box<ItemView> = session.ask(request).await?;
    let answer = Answer::new(render::confirmation::of(&change, &item), &item);
    if !item.summary.busy {
        return Ok(answer);
    }
    Ok(answer.noting(ways::who_works(session.status().await?.host, Some(&item.summary))))
}

pub async fn reply(session: &mut Session, reply: Reply) -> Result<Answer, Failure> {
    let Reply { subject, text, action, attach, generation } = reply;
    let attachments = Some(input::uploads(&attach)?);
    let text = input::text(text.unwrap_or_default(), "message")?;
    let follow_up = ways::follow_up(&subject.id, &text, &attach);
    make(session, subject, Change::Reply { text, action, generation, attachments })
        .await
        .map_err(|failure| if failure.code == Some(ErrorCode::Closed) { failure.offering(follow_up) } else { failure })
}

pub async fn resume(session: &mut Session, resume: Resume) -> Result<Answer, Failure> {
    if let Some(id) = resume.id {
        return make(session, Subject { id, guard: resume.guard }, Change::Resume).await;
    }
    let resumed: Listing = session.ask(Request::ResumeBlocked).await?;
    if resumed.items.is_empty() {
        return Ok(Answer::new(Page::of([plain("No item is halted by a key or a setting.")]), &resumed.items));
    }
    let mut page = Page::of([plain(format!("Resumed {}.", counted(resumed.total, "item")))]);
    page.append(render::list::rows(&resumed.items, chrono::Utc::now()));
    Ok(Answer::new(page, &resumed.items).noting(ways::who_works(session.status().await?.host, None)))
}

pub async fn extend(session: &mut Session, extend: Extend) -> Result<Answer, Failure> {
    let Extend { subject, requests, tokens, run_requests, attempts, failures } = extend;
    let additions = LimitChanges { requests, tokens, run_requests, attempts, failures };
    make(session, subject, Change::Extend { additions }).await
}

pub async fn retry(session: &mut Session, Retry { subject, vp, model, effort }: Retry) -> Result<Answer, Failure> {
    let ActionSubject { subject, action, generation } = subject;
    let policy = Some(Policy { vp: vp.map(VpChoice::Fixed), model, effort });
    make(session, subject, Change::Retry { action, generation, policy }).await
}

pub async fn close(session: &mut Session, close: ActionSubject) -> Result<Answer, Failure> {
    make(session, close.subject, Change::Close { action: close.action, generation: close.generation }).await
}

pub async fn check(session: &mut Session, check: Check) -> Result<Answer, Failure> {
    let (subject, change) = match check {
        Check::Add { subject, command } => (subject, Change::SetCheck { criterion: None, command }),
        Check::Edit { subject, criterion, command } => {
            (subject, Change::SetCheck { criterion: Some(criterion), command })
        }
        Check::Adopt { subject, criterion } => (subject, Change::Adopt { criterion, command: None }),
    };
    make(session, subject, change).await
}

pub async fn delete(session: &mut Session, id: &str, discard: bool) -> Result<Answer, Failure> {
    let item = session.show(id).await?.summary;
    if let Err(error) = session.ask::<()>(Request::Delete { item: item.id.clone(), discard: Some(discard) }).await {
        let mut failure = Failure::from(error);
        if item.only_copy && item.lane == Lane::Closed && !discard {
            let lose = ways::hint("Delete it, work and all", format!("delete {} --discard", item.id));
            failure.hints.extend(item.unapplied.then(|| ways::apply(&item.id)).into_iter().chain([lose]));
        }
        return Err(failure);
    }
    let page = Page::of([plain(format!("Deleted {}: {}", item.id, item.title))]);
    Ok(Answer::new(page, &json!({ "id": item.id, "deleted": true })))
}
