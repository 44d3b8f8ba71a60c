//! Requests that create an item.

use std::sync::Arc;

use work::pull::Pull;
use work::{Isolation, Item, Link, LinkKind, NewCriterion, NewItem};

use super::schedules;
use crate::agent::Agent;
use crate::failure::Failure;
use crate::ids::new_id;
use crate::items::{memory, template};
use crate::{delivery, demo, sessions, workspaces};

pub async fn create(agent: &Arc<Agent>, request_id: &str, mut new: api::NewItem) -> Result<String, Failure> {
    let (link, linked) = link(agent, &new).await?.unzip();
    let (id, draft) = (new_id(), new.draft.unwrap_or_default());
    let start = new.at.as_ref().map(|at| schedules::start(agent, at, new.zone.as_deref())).transpose()?;
    let mut session = None;
    if let Some(start) = &new.session {
        let from = agent.store.session(&agent.session_id(start).await?).await?;
        session = Some(sessions::origin(agent, &from, None, new.session_context != Some(false)).await?);
        new.workspace.get_or_insert(from.workspace);
    }
    let mut pull = None;
    if let Some(earlier) = linked.as_ref().filter(|_| new.follows.is_some()) {
        pull = follow_up(agent, earlier, &mut new).await?;
    }
    let issue = delivery::import(agent, &new.goal).await?;
    if let Some(issue) = &issue {
        (new.goal, new.title) = (issue.goal.clone(), new.title.or(Some(issue.title.clone())));
    }
    let (template, received) = template::fill_in(agent, &id, new, linked.as_deref()).await?;
    let mut pull = pull.or(template.route.clone().map(Pull::new));
    if let Some((pull, issue)) = pull.as_mut().zip(issue) {
        pull.issue = (issue.from == (pull.route.forge.clone(), pull.route.project.clone())).then_some(issue.number);
    }
    let item = NewItem { link, draft, start, pull, session, ..NewItem::of(id.clone(), template) };
    // What is wrong with the request itself is said first. A draft keeps what was typed until there is a model.
    work::create(item.clone(), agent.clock.now())?;
    if !draft {
        template::require_a_model(agent)?;
    }
    agent.create_item(item, request_id.into()).await?;
    received.keep();
    sessions::show_card(agent, &id).await;
    Ok(id)
}

/// Unless it asks for another folder or delivery, it goes on with the earlier item's open pull request, under the same
/// checks.
async fn follow_up(agent: &Arc<Agent>, earlier: &Item, new: &mut api::NewItem) -> Result<Option<Pull>, Failure> {
    let contract = &earlier.contract;
    let is_elsewhere = new
        .workspace
        .as_ref()
        .is_some_and(|it| workspaces::canonical_path(it).is_ok_and(|it| it != contract.workspace));
    if is_elsewhere || new.target.is_some_and(|target| !target.is_on_a_forge()) {
        return Ok(None);
    }
    let Some(pull) = delivery::continued(agent, earlier).await? else { return Ok(None) };
    new.target.get_or_insert(contract.target);
    new.isolation = Some(Isolation { base: Some(pull.route.base.clone()), carry: None });
    new.setup = new.setup.take().or(contract.setup.clone());
    if new.criteria.iter().all(|criterion| criterion.check.is_none()) {
        let suggested = Some(new.criteria.is_empty());
        let checks = contract.criteria.iter().filter(|criterion| criterion.check.is_some());
        let inherited =
            checks.map(|it| NewCriterion { text: Some(it.text.clone()), check: it.check.clone(), suggested });
        new.criteria.splice(..0, inherited);
    }
    Ok(Some(pull))
}

async fn link(agent: &Agent, new: &api::NewItem) -> Result<Option<(Link, Arc<Item>)>, Failure> {
    let (start, kind) = match (&new.after, &new.follows) {
        (None, None) => return Ok(None),
        (Some(start), None) => (start, LinkKind::After),
        (None, Some(start)) => (start, LinkKind::FollowUp),
        _ => return Err(Failure::invalid("An item comes after one item or follows one up, and not both.")),
    };
    let other = agent.find_item(start).await?;
    let result = match kind {
        LinkKind::After => None,
        LinkKind::FollowUp if other.is_closed() => Some(memory::result(&other)?),
        LinkKind::FollowUp => {
            return Err(Failure::invalid(format!("Item {} is still open. Write to it, or come after it.", other.id)));
        }
    };
    Ok(Some((Link { item: other.id.clone(), kind, result }, other)))
}

pub async fn demo(agent: &Arc<Agent>, request_id: &str) -> Result<String, Failure> {
    let id = new_id();
    agent.create_item(demo::item(&agent.home, &id)?, request_id.into()).await?;
    Ok(id)
}
