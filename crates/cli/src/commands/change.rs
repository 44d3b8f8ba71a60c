//! The commands that change an item.

use api::{Change, ErrorCode, ItemView, Listing, Request};
use serde_json::json;
use work::assignment::{Policy, VpChoice};
use work::status::Lane;
use work::{Isolation, LimitChanges, NewCriterion, Proposal, Refusal};

use crate::args::{ActionSubject, Check, Confirm, Extend, Reply, Resume, Retry, Subject};
use crate::channel::{Channel, request_id};
use crate::failure::Failure;
use crate::input;
use crate::page::{Page, plain};
use crate::render::words::counted;
use crate::render::{self, ways};
use crate::terminal::Answer;

pub async fn make(channel: &mut Channel, Subject { id, guard }: Subject, change: Change) -> Result<Answer, Failure> {
    let request = Request::Change {
        request_id: request_id(guard.request_id),
        item: id,
        revision: guard.revision,
        change: change.clone(),
    };
    let item: Box<ItemView> = channel.ask(request).await?;
    let answer = Answer::new(render::confirmation::of(&change, &item), &item);
    if !item.summary.busy {
        return Ok(answer);
    }
    Ok(answer.noting(ways::who_works(channel.status().await?.host, Some(&item.summary))))
}

pub async fn confirm(channel: &mut Channel, confirm: Confirm) -> Result<Answer, Failure> {
    let Confirm { subject, check, no_checks, access, deliver, isolate, draft } = confirm;
    let item = channel.show(&subject.id).await?;
    let Proposal { mut criteria, target } = item.proposal.ok_or(Failure::new(Refusal::Confirmed))?;
    if no_checks || !check.is_empty() {
        criteria.retain_mut(|criterion| {
            criterion.check = None;
            criterion.text.as_ref().is_some_and(|text| !text.trim().is_empty())
        });
    }
    criteria.extend(check.into_iter().map(|check| NewCriterion { check: Some(check), ..NewCriterion::default() }));
    let (target, isolation) = (deliver.map_or(target, Into::into), isolate.then(Isolation::default).or(item.isolation));
    make(channel, subject, Change::Confirm { criteria, access: access.into(), target, isolation, draft: Some(draft) })
        .await
}

pub async fn reply(channel: &mut Channel, reply: Reply) -> Result<Answer, Failure> {
    let Reply { subject, text, action, attach, generation } = reply;
    let attachments = Some(input::uploads(&attach)?);
    let text = input::text(text.unwrap_or_default(), "message")?;
    let follow_up = ways::follow_up(&subject.id, &text, &attach);
    make(channel, subject, Change::Reply { text, action, generation, attachments })
        .await
        .map_err(|failure| if failure.code == Some(ErrorCode::Closed) { failure.offering(follow_up) } else { failure })
}

pub async fn resume(channel: &mut Channel, resume: Resume) -> Result<Answer, Failure> {
    if let Some(id) = resume.id {
        return make(channel, Subject { id, guard: resume.guard }, Change::Resume).await;
    }
    let resumed: Listing = channel.ask(Request::ResumeBlocked).await?;
    if resumed.items.is_empty() {
        return Ok(Answer::saying("No item is halted by a key or a setting.", &resumed.items));
    }
    let mut page = Page::of([plain(format!("Resumed {}.", counted(resumed.total, "item")))]);
    page.append(render::list::rows(&resumed.items, chrono::Utc::now()));
    Ok(Answer::new(page, &resumed.items).noting(ways::who_works(channel.status().await?.host, None)))
}

pub async fn extend(channel: &mut Channel, extend: Extend) -> Result<Answer, Failure> {
    let Extend { subject, requests, tokens, run_requests, attempts, failures } = extend;
    let additions = LimitChanges { requests, tokens, run_requests, attempts, failures };
    make(channel, subject, Change::Extend { additions }).await
}

pub async fn retry(channel: &mut Channel, Retry { subject, vp, model, effort }: Retry) -> Result<Answer, Failure> {
    let ActionSubject { subject, action, generation } = subject;
    let policy = Some(Policy { vp: vp.map(VpChoice::Fixed), model, effort });
    make(channel, subject, Change::Retry { action, generation, policy }).await
}

pub async fn close(channel: &mut Channel, close: ActionSubject) -> Result<Answer, Failure> {
    make(channel, close.subject, Change::Close { action: close.action, generation: close.generation }).await
}

pub async fn check(channel: &mut Channel, check: Check) -> Result<Answer, Failure> {
    let (subject, change) = match check {
        Check::Add { subject, command } => (subject, Change::SetCheck { criterion: None, command }),
        Check::Edit { subject, criterion, command } => {
            (subject, Change::SetCheck { criterion: Some(criterion), command })
        }
        Check::Adopt { subject, criterion } => (subject, Change::Adopt { criterion, command: None }),
    };
    make(channel, subject, change).await
}

pub async fn delete(channel: &mut Channel, id: &str, discard: bool) -> Result<Answer, Failure> {
    let item = channel.show(id).await?.summary;
    if let Err(error) = channel.ask::<()>(Request::Delete { item: item.id.clone(), discard: Some(discard) }).await {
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
