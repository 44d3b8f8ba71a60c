//! `add`, and the first half of `run`.

use std::path::Path;

use api::{ErrorCode, ItemView, NewItem, Request, Settings};
use work::{LimitChanges, NewCriterion};

use crate::args::New;
use crate::failure::Failure;
use crate::input;
use crate::render::{self, ways};
use crate::session::{Session, request_id};
use crate::terminal::Answer;

pub async fn add(session: &mut Session, new: New) -> Result<Answer, Failure> {
    let item = create(session, new).await?;
    let note = ways::who_works(session.status().await?.host, Some(&item.summary));
    Ok(Answer::new(render::item::whole(&item), &item).noting(note))
}

pub async fn create(session: &mut Session, mut new: New) -> Result<Box<ItemView>, Failure> {
    // An argument is still in the shell's history after a refusal. Standard input is gone.
    let would_be_lost = new.goal == input::STANDARD_STREAM && !new.draft;
    let id = request_id(new.request_id.take());
    let item = new_item(new)?;
    let draft = would_be_lost.then(|| NewItem { draft: Some(true), ..item.clone() });
    let request = |item| Request::Create { request_id: id.clone(), item: Box::new(item) };

    let mut refusal = match session.ask(request(item)).await {
        Err(refusal) if refusal.code == ErrorCode::Settings => Failure::from(refusal),
        answer => return Ok(answer?),
    };
    let settings: Box<Settings> = session.ask(Request::Settings).await?;
    if settings.problem.is_none() {
        refusal.hints.extend(ways::connect_a_model());
    }
    if let Some(draft) = draft {
        let kept: Box<ItemView> = session.ask(request(draft)).await?;
        refusal.message += "\nYour goal is kept as a draft.";
        refusal.hints.push(ways::hint("Then start the draft", format!("start {}", kept.summary.id)));
    }
    Err(refusal)
}

pub fn new_item(new: New) -> Result<NewItem, Failure> {
    let here = new.follows.is_none().then_some(Path::new("."));
    let checks = new.check.into_iter().map(|check| NewCriterion { text: None, check: Some(check) });
    let worded = new.criterion.into_iter().map(|text| NewCriterion { text: Some(text), check: None });
    let budget = new.budget;
    Ok(NewItem {
        workspace: new.dir.as_deref().or(here).map(input::folder).transpose()?,
        attachments: input::uploads(&new.attach)?,
        // After what can fail, so that nobody types a goal in vain.
        goal: input::text(new.goal, "goal")?,
        title: new.title,
        criteria: checks.chain(worded).collect(),
        target: new.deliver.map(Into::into),
        limits: Some(LimitChanges {
            requests: budget.max_requests,
            tokens: budget.max_tokens,
            run_requests: budget.max_run_requests,
            attempts: budget.max_attempts,
            failures: budget.max_failures,
        }),
        overnight: budget.overnight.then_some(true),
        memory: new.no_memory.then_some(false),
        draft: new.draft.then_some(true),
        after: new.after,
        follows: new.follows,
    })
}
