//! Requests that create, change or delete an item.

use std::sync::Arc;

use api::{Change, Error, ErrorCode, ItemSummary, ItemView, Listing, Response};
use host::Workspace;
use work::{Command, FaultKind, Halt, Item, Link, LinkKind, NewCriterion, NewItem, assignment};

use super::{find, show};
use crate::agent::Agent;
use crate::attachments::{self, Received};
use crate::config::Config;
use crate::failure::Failure;
use crate::items::Along;
use crate::{chains, demo, git_guard, memory, text, tidying};

const MAX_REQUEST_ID: usize = 200;

/// Makes a change, which gives the id of its item, unless that request was applied before.
pub async fn once(
    agent: &Arc<Agent>,
    request_id: &str,
    change: impl Future<Output = Result<String, Failure>>,
) -> Result<Response, Failure> {
    let id = match applied(agent, request_id).await? {
        Some(id) => id,
        None => match change.await {
            Ok(id) => id,
            // Its twin may have come at the same moment, and won.
            Err(failure) => agent.store.applied(request_id).await.ok().flatten().ok_or(failure)?,
        },
    };
    if let Some(before) = agent.item(&id).await?.held_for() {
        drop(chains::release(agent, &id, before).await);
    }
    chains::release_after(agent, &id).await;
    tidying::tidy(agent, &id).await;
    show(agent, &id).await
}

/// The item that this request has changed already.
pub async fn applied(agent: &Agent, request_id: &str) -> Result<Option<String>, Failure> {
    if request_id.is_empty() || request_id.len() > MAX_REQUEST_ID {
        return Err(Failure::invalid(format!("A request id has 1 to {MAX_REQUEST_ID} bytes. Give a new, unique one.")));
    }
    Ok(agent.store.applied(request_id).await?)
}

fn new_id() -> String {
    uuid::Uuid::new_v4().simple().to_string().chars().take(12).collect()
}

pub async fn create(agent: &Arc<Agent>, request_id: &str, new: api::NewItem) -> Result<String, Failure> {
    let (link, linked) = link(agent, &new).await?.unzip();
    let folder = new.workspace.filter(|folder| !folder.trim().is_empty());
    let workspace = workspace(&folder.or(linked.map(|item| item.contract.workspace.clone())).unwrap_or_default())?;
    let (id, draft) = (new_id(), new.draft.unwrap_or_default());
    let loaded = agent.config();
    let config = loaded.clone().unwrap_or_default();
    let received = attachments::receive(&agent.home, &id, &new.attachments)?;
    let mut commands = new.criteria.iter().filter_map(|criterion| criterion.check.as_ref()).chain(&new.setup);
    commands.try_for_each(|command| require_no_secret(agent, command))?;
    let redacted = |it: NewCriterion| NewCriterion { text: it.text.map(|text| agent.secrets.redact(&text)), ..it };
    let item = NewItem {
        id: id.clone(),
        goal: agent.secrets.redact(&new.goal),
        title: new.title.map(|title| agent.secrets.redact(&title)),
        criteria: new.criteria.into_iter().map(redacted).collect(),
        workspace,
        target: new.target.unwrap_or_default(),
        custom_delivery: new.custom_delivery.map(|words| agent.secrets.redact(&words)),
        access: new.access.unwrap_or(config.work.access),
        isolation: new.isolation,
        setup: new.setup,
        attachments: received.attachments.clone(),
        terms: config.terms(new.overnight.unwrap_or_default(), &new.limits.unwrap_or_default())?,
        memory: new.memory.unwrap_or(config.work.memory()),
        separate_review: config.work.separate_review,
        link,
        draft,
        scripted: false,
    };
    // What is wrong with the request itself is said first. A draft keeps what was typed until there is a model.
    work::create(item.clone(), chrono::Utc::now())?;
    if !draft {
        require_a_model(&loaded?)?;
    }
    agent.create(item, request_id.into()).await?;
    received.keep();
    Ok(id)
}

/// Redacting it would break the command.
fn require_no_secret(agent: &Agent, command: &str) -> Result<(), Failure> {
    if agent.secrets.redact(command) == command {
        return Ok(());
    }
    Err(Failure::invalid(
        "The command holds a secret, and commands are stored and shown to the model. Have it read a variable instead, \
         and name that in `pass_env` under [commands].",
    ))
}

fn require_a_model(config: &Config) -> Result<(), Failure> {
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

pub async fn change(
    agent: &Arc<Agent>,
    request_id: &str,
    item: &str,
    revision: Option<u64>,
    change: Change,
) -> Result<String, Failure> {
    let id = find(agent, item).await?;
    let mut received = Received::default();
    let change = match change {
        Change::Start => work::Change::Start,
        Change::Stop => work::Change::Stop,
        Change::Resume => {
            let item = agent.item(&id).await?;
            let is_current = revision.is_none_or(|revision| revision == item.control);
            if is_current && matches!(item.halt(), Some(Halt::Fault(fault)) if fault.kind == FaultKind::Git) {
                git_guard::accept(&agent.home, &item.contract.workspace);
            }
            work::Change::Resume
        }
        Change::Cancel => work::Change::Cancel,
        Change::Reply { text, action, generation, attachments } => {
            received = attachments::receive(&agent.home, &id, &attachments.unwrap_or_default())?;
            let (text, attachments) = (agent.secrets.redact(&text), received.attachments.clone());
            work::Change::Reply { text, action, generation, attachments }
        }
        Change::Retry { action, generation, policy } => {
            work::Change::Retry { action, generation, policy: policy.unwrap_or_default() }
        }
        Change::Close { action, generation } => work::Change::Close { action, generation },
        Change::Extend { additions } => work::Change::Extend(additions),
        Change::Deliver { target } => work::Change::Deliver(target),
        Change::UndoRefinement => work::Change::UndoRefinement,
        Change::SetCheck { criterion, command } => {
            require_no_secret(agent, &command)?;
            work::Change::SetCheck { criterion, command }
        }
        Change::Adopt { criterion, command } => work::Change::Adopt { criterion, command },
        Change::Access { access } => work::Change::Access(access),
        Change::Resolve { action } => work::Change::Resolve { action },
        Change::DropSource { source } => work::Change::DropSource { source },
    };
    let along = Along { request_id: Some(request_id.into()), ..Along::default() };
    match agent.change_along(&id, Command::User { change, revision }, along).await {
        Ok(_) => received.keep(),
        Err(refusal @ Failure::Refused(_)) => {
            let item = Some(Box::new(ItemView::of(&*agent.item(&id).await?)));
            return Err(Error { item, ..refusal.into() }.into());
        }
        // Its twin was applied, and may hold the files that this one wrote.
        Err(Failure::Store(store::Error::Repeated(_))) => received.keep(),
        Err(failure) => return Err(failure),
    }
    Ok(id)
}

pub async fn delete(agent: &Arc<Agent>, id: &str, discard: bool) -> Result<Response, Failure> {
    let item = agent.item(id).await?;
    if item.is_closed() && work::changes::is_only_copy(&item) && !discard {
        return Err(Failure::refused(
            "Some of this item's work is only in a worktree. Apply or copy it first, or discard it.",
        ));
    } else if item.is_closed() {
        agent.terminals.close_of_item(id).await;
        tidying::remove_all(agent, &item).await?;
    }
    // Whatever comes after it must have its result first.
    chains::release_after(agent, id).await;
    agent.delete(id).await?;
    // What waited for its work to be applied now needs a person.
    chains::release_after(agent, id).await;
    match std::fs::remove_dir_all(agent.home.item(id)) {
        Err(cause) if cause.kind() != std::io::ErrorKind::NotFound => Err(agent.home.unusable(&cause).into()),
        _ => Ok(Response::Done(())),
    }
}

pub async fn resume_blocked(agent: &Arc<Agent>) -> Result<Response, Failure> {
    let mut items = Vec::new();
    for id in agent.store.blocked().await? {
        match agent.change(&id, Command::User { change: work::Change::Resume, revision: None }).await {
            Ok(changed) => items.push(ItemSummary::of(&changed.item)),
            // Someone else has seen to it since.
            Err(Failure::Refused(_)) => {}
            Err(failure) => return Err(failure),
        }
    }
    Ok(Response::Listing(Listing { total: items.len() as u64, items }))
}
