//! `add`, and the first half of `run`.

use std::path::Path;

use api::{ErrorCode, Folder, ItemView, NewItem, Request, Settings, Suggestion};
use work::{Isolation, LimitChanges, NewCriterion};

use crate::args::{New, Work};
use crate::channel::{Channel, request_id};
use crate::failure::Failure;
use crate::input;
use crate::render::{self, ways};
use crate::terminal::{self, Answer};

pub async fn add(channel: &mut Channel, new: New) -> Result<Answer, Failure> {
    let item = create(channel, new).await?;
    let note = ways::who_works(channel.status().await?.host, Some(&item.summary));
    Ok(Answer::new(render::item::whole(&item), &item).noting(note))
}

pub async fn create(channel: &mut Channel, new: New) -> Result<Box<ItemView>, Failure> {
    let has_no_check = new.work.check.is_empty() && !new.work.suggested;
    let suggested = suggestions(channel, &new.work, new.session.as_deref(), new.follows.as_deref()).await?;
    let item = store(channel, new, suggested).await?;
    // A folder's tests say nothing about a response.
    let lacks_a_check = has_no_check && item.delivery.target != work::Target::Response;
    // The item exists by now, so a folder that cannot be read is left for its work to report.
    if lacks_a_check && let Ok(folder) = channel.ask(Request::Folder { path: item.summary.workspace.clone() }).await {
        terminal::tell(&render::folder::unused_suggestions(&folder));
    }
    Ok(item)
}

/// None, unless they are asked for.
pub async fn suggestions(
    channel: &mut Channel,
    new: &Work,
    session: Option<&str>,
    follows: Option<&str>,
) -> Result<Vec<Suggestion>, Failure> {
    let path = match (&new.dir, session, follows) {
        _ if !new.suggested => return Ok(Vec::new()),
        (None, Some(id), _) => super::session::view(channel, id).await?.workspace,
        (None, _, Some(earlier)) => channel.show(earlier).await?.summary.workspace,
        (dir, ..) => input::folder_or_here(dir.as_deref())?,
    };
    let folder: Folder = channel.ask(Request::Folder { path }).await?;
    if folder.suggestions.is_empty() {
        return Err(Failure::new(render::folder::no_suggestions(&folder)));
    }
    if new.goal == input::STANDARD_STREAM {
        // The home is not held while a person types.
        channel.close().await;
    }
    Ok(folder.suggestions)
}

async fn store(channel: &mut Channel, mut new: New, suggested: Vec<Suggestion>) -> Result<Box<ItemView>, Failure> {
    // An argument is still in the shell's history after a refusal. Standard input is gone.
    let would_be_lost = new.work.goal == input::STANDARD_STREAM && !new.draft;
    let id = request_id(new.work.request_id.take());
    let item = new_item(new, suggested)?;
    let mut draft = would_be_lost.then(|| NewItem { draft: Some(true), at: None, ..item.clone() });
    let request = |item| Request::Create { request_id: id.clone(), item: Box::new(item) };

    let mut refusal = match channel.ask(request(item)).await {
        Err(refusal) if refusal.code == ErrorCode::Settings => Failure::from(refusal),
        Err(refusal) if refusal.code == ErrorCode::Forge && would_be_lost => {
            draft = draft.map(|draft| NewItem { target: Some(work::Target::Ask), ..draft });
            Failure::from(refusal)
        }
        answer => return Ok(answer?),
    };
    let settings: Box<Settings> = channel.ask(Request::Settings).await?;
    if settings.problem.is_none() && refusal.code == Some(ErrorCode::Settings) {
        refusal.hints.extend(ways::connect_a_model());
    }
    if let Some(draft) = draft {
        let kept: Box<ItemView> = channel.ask(request(draft)).await?;
        refusal.message += "\nYour goal is kept as a draft.";
        refusal.hints.push(ways::hint("Then start the draft", format!("start {}", kept.summary.id)));
    }
    Err(refusal)
}

pub fn new_item(new: New, suggested: Vec<Suggestion>) -> Result<NewItem, Failure> {
    let New { draft, at, zone, after, follows, session, no_context, work } = new;
    let item = new_work(work, suggested, (follows.is_none() && session.is_none()).then_some(Path::new(".")))?;
    let session_context = no_context.then_some(false);
    Ok(NewItem { draft: draft.then_some(true), at, zone, after, follows, session, session_context, ..item })
}

/// `here` is the folder, unless the options name one.
pub fn new_work(new: Work, mut suggested: Vec<Suggestion>, here: Option<&Path>) -> Result<NewItem, Failure> {
    suggested.retain(|suggestion| !new.check.contains(&suggestion.command));
    let of_check = |check, suggested| NewCriterion { text: None, check: Some(check), suggested };
    let checks = new.check.into_iter().map(|check| of_check(check, None));
    let checks = checks.chain(suggested.into_iter().map(|suggestion| of_check(suggestion.command, Some(true))));
    let worded = new.criterion.into_iter().map(|text| NewCriterion { text: Some(text), check: None, suggested: None });
    let (place, budget) = (new.place, new.budget);
    Ok(NewItem {
        workspace: new.dir.as_deref().or(here).map(input::folder).transpose()?,
        attachments: input::uploads(&new.attach)?,
        // After what can fail, so that nobody types a goal in vain.
        goal: input::text(new.goal, "goal")?,
        title: new.title,
        criteria: checks.chain(worded).collect(),
        target: new.deliver.map(Into::into),
        custom_delivery: new.deliver_text,
        access: place.access.map(Into::into),
        isolation: (place.isolate || place.base.is_some()).then_some(Isolation { base: place.base, carry: None }),
        setup: place.setup,
        limits: Some(LimitChanges {
            requests: budget.max_requests,
            tokens: budget.max_tokens,
            run_requests: budget.max_run_requests,
            attempts: budget.max_attempts,
            failures: budget.max_failures,
        }),
        overnight: budget.overnight.then_some(true),
        memory: new.no_memory.then_some(false),
        unattended: new.unattended.then_some(true),
        ..NewItem::default()
    })
}
