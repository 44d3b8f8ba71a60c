//! Requests that create an item.

use std::sync::Arc;

use api::{Error, ErrorCode};
use host::Workspace;
use work::pull::{Pull, Route};
use work::{Isolation, Item, Link, LinkKind, NewCriterion, NewItem, Target, Template, assignment};

use super::{find, schedules};
use crate::agent::Agent;
use crate::attachments::{self, Received};
use crate::failure::Failure;
use crate::items::new_id;
use crate::{delivery, demo, memory, sessions, text};

pub async fn create(agent: &Arc<Agent>, request_id: &str, mut new: api::NewItem) -> Result<String, Failure> {
    let (link, linked) = link(agent, &new).await?.unzip();
    let (id, draft) = (new_id(), new.draft.unwrap_or_default());
    let start = new.at.as_ref().map(|at| schedules::start(agent, at, new.zone.as_deref())).transpose()?;
    let mut session = None;
    if let Some(start) = &new.session {
        let from = agent.store.session(&super::sessions::find(agent, start).await?).await?;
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
    let (template, received) = template(agent, &id, new, linked.as_deref()).await?;
    let mut pull = pull.or(template.route.clone().map(Pull::new));
    if let Some((pull, issue)) = pull.as_mut().zip(issue) {
        pull.issue = (issue.from == (pull.route.forge.clone(), pull.route.project.clone())).then_some(issue.number);
    }
    let item = NewItem { link, draft, start, pull, session, ..NewItem::of(id.clone(), template) };
    // What is wrong with the request itself is said first. A draft keeps what was typed until there is a model.
    work::create(item.clone(), agent.clock.now())?;
    if !draft {
        require_a_model(agent)?;
    }
    agent.create(item, request_id.into()).await?;
    received.keep();
    sessions::show_card(agent, &id).await;
    Ok(id)
}

/// Unless it asks for another folder or delivery, it goes on with the earlier item's open pull request, under the same
/// checks.
async fn follow_up(agent: &Arc<Agent>, earlier: &Item, new: &mut api::NewItem) -> Result<Option<Pull>, Failure> {
    let contract = &earlier.contract;
    let is_elsewhere = new.workspace.as_ref().is_some_and(|it| workspace(it).is_ok_and(|it| it != contract.workspace));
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

/// Fills in the defaults, and puts the attachments into the home under `id`.
pub async fn template(
    agent: &Agent,
    id: &str,
    new: api::NewItem,
    linked: Option<&Item>,
) -> Result<(Template, Received), Failure> {
    let folder = new.workspace.filter(|folder| !folder.trim().is_empty());
    let workspace = workspace(&folder.or(linked.map(|item| item.contract.workspace.clone())).unwrap_or_default())?;
    let config = agent.config().unwrap_or_default();
    let (isolation, route) = placement(agent, &workspace, new.target.unwrap_or_default(), new.isolation).await?;
    let received = attachments::receive(&agent.home, id, &new.attachments)?;
    new.setup.iter().try_for_each(|command| require_no_secret(agent, command))?;
    let template = Template {
        goal: agent.secrets.redact(&new.goal),
        title: new.title.map(|title| agent.secrets.redact(&title)),
        criteria: criteria(agent, new.criteria)?,
        workspace,
        target: new.target.unwrap_or_default(),
        custom_delivery: new.custom_delivery.map(|words| agent.secrets.redact(&words)),
        access: new.access.unwrap_or(config.work.access),
        isolation,
        setup: new.setup,
        attachments: received.attachments.clone(),
        terms: config.terms(new.overnight.unwrap_or_default(), &new.limits.unwrap_or_default())?,
        memory: new.memory.unwrap_or(config.work.memory()),
        separate_review: config.work.separate_review,
        unattended: new.unattended.unwrap_or_default(),
        route,
    };
    Ok((template, received))
}

/// A target on a forge has a route there, and always a worktree.
pub async fn placement(
    agent: &Agent,
    workspace: &str,
    target: Target,
    isolation: Option<Isolation>,
) -> Result<(Option<Isolation>, Option<Route>), Failure> {
    if !target.is_on_a_forge() {
        return Ok((isolation, None));
    }
    let base = isolation.and_then(|isolation| isolation.base).filter(|base| !base.trim().is_empty());
    let route = delivery::find_route(agent, workspace, base.as_deref(), false).await?;
    Ok((Some(Isolation { base: Some(route.base.clone()), carry: None }), Some(route)))
}

/// With no secret in them.
pub fn criteria(agent: &Agent, given: Vec<NewCriterion>) -> Result<Vec<NewCriterion>, Failure> {
    given.iter().filter_map(|it| it.check.as_ref()).try_for_each(|command| require_no_secret(agent, command))?;
    let redacted = |it: NewCriterion| NewCriterion { text: it.text.map(|text| agent.secrets.redact(&text)), ..it };
    Ok(given.into_iter().map(redacted).collect())
}

/// Redacting it would break the command.
pub fn require_no_secret(agent: &Agent, command: &str) -> Result<(), Failure> {
    if agent.secrets.redact(command) == command {
        return Ok(());
    }
    Err(Failure::invalid(
        "The command holds a secret, and commands are stored and shown to the model. Have it read a variable instead, \
         and name that in `pass_env` under [commands].",
    ))
}

pub fn require_a_model(agent: &Agent) -> Result<(), Failure> {
    let config = agent.config()?;
    let (model, _) = assignment::model(config.coordinator.model.as_deref().unwrap_or("primary"), &config.models)?;
    config.route(&model)?;
    Ok(())
}

pub fn workspace(folder: &str) -> Result<String, Failure> {
    let refuse = |message: String| Failure::from(Error::new(ErrorCode::Workspace, message));
    let path = text::with_home(folder);
    if folder.is_empty() {
        return Err(refuse("No folder is chosen. Choose the folder to work in.".into()));
    } else if path.is_relative() {
        return Err(refuse(format!("{folder} is not a whole path. Start it with / or ~/.")));
    }
    let workspace = Workspace::open(&path)?;
    let root = workspace.root().to_str().map(String::from);
    root.ok_or_else(|| refuse(format!("{folder} leads to a folder whose name is not UTF-8. Rename that folder.")))
}

async fn link(agent: &Agent, new: &api::NewItem) -> Result<Option<(Link, Arc<Item>)>, Failure> {
    let (start, kind) = match (&new.after, &new.follows) {
        (None, None) => return Ok(None),
        (Some(start), None) => (start, LinkKind::After),
        (None, Some(start)) => (start, LinkKind::FollowUp),
        _ => return Err(Failure::invalid("An item comes after one item or follows one up, and not both.")),
    };
    let other = agent.item(&find(agent, start).await?).await?;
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
    agent.create(demo::item(&agent.home, &id)?, request_id.into()).await?;
    Ok(id)
}
