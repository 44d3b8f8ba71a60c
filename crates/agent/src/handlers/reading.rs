//! Requests that only read.

use api::{EventRow, ItemSummary, Listing, Response, Upload};
use store::{Filter, Journal, Owner};
use work::status::{Lane, Status};

use crate::agent::Agent;
use crate::failure::Failure;
use crate::turns::steps;
use crate::{attachments, workshop, workspaces};

pub fn page(limit: Option<u32>) -> u32 {
    limit.unwrap_or(50).min(500)
}

pub async fn list(
    agent: &Agent,
    (lane, statuses): (Option<Lane>, &[Status]),
    workspace: Option<String>,
    search: Option<String>,
    before: Option<String>,
    limit: Option<u32>,
) -> Result<Response, Failure> {
    let before = match before {
        Some(start) => Some(agent.item_id(&start).await?),
        None => None,
    };
    // The items of a folder that is gone can still be listed.
    let workspace = workspace.map(|path| workspaces::canonical_path(&path).unwrap_or(path));
    let filter = Filter {
        lane,
        statuses,
        workspace: workspace.as_deref(),
        search: search.as_deref(),
        before: before.as_deref(),
        limit: page(limit),
    };
    let (stored, total) = agent.store.list(filter).await?;
    // These are ahead of the store while it cannot be written.
    let at_work = agent.items_at_work().await;
    let newest =
        |item| at_work.iter().map(AsRef::as_ref).find(|live: &&work::Item| is_newer(live, item)).unwrap_or(item);
    Ok(Response::Listing(Listing { items: stored.iter().map(newest).map(ItemSummary::of).collect(), total }))
}

fn is_newer(live: &work::Item, stored: &work::Item) -> bool {
    live.id == stored.id && live.revision > stored.revision
}

pub async fn messages(agent: &Agent, item: &str, before: Option<u64>, limit: Option<u32>) -> Result<Response, Failure> {
    Ok(Response::Messages(agent.store.messages(&agent.item_id(item).await?, before, page(limit)).await?))
}

pub async fn events(agent: &Agent, item: &str, before: Option<u64>, limit: Option<u32>) -> Result<Response, Failure> {
    let events = agent.store.events(&agent.item_id(item).await?, before, page(limit)).await?;
    Ok(Response::Events(events.into_iter().map(|(number, at, event)| EventRow { number, at, event }).collect()))
}

pub async fn steps(
    agent: &Agent,
    item: &str,
    journal: Journal,
    before: Option<u64>,
    limit: Option<u32>,
) -> Result<Response, Failure> {
    let id = agent.item_id(item).await?;
    agent.item(&id).await?.action(journal.action)?;
    let rows = |before, limit| agent.store.journal_before(&id, journal, before, limit);
    steps::latest(rows, before, page(limit)).await.map(Response::Steps)
}

pub async fn step(agent: &Agent, item: &str, journal: Journal, number: u64) -> Result<Response, Failure> {
    let found = steps::whole(&agent.store, Owner::Item(&agent.item_id(item).await?), journal, number).await?;
    let step = found.ok_or_else(|| Failure::not_found(format!("Action {} has no step {number}.", journal.action)))?;
    Ok(Response::Steps(vec![step]))
}

pub async fn sub_agents(agent: &Agent, item: &str, action: u32) -> Result<Response, Failure> {
    let id = agent.item_id(item).await?;
    agent.item(&id).await?.action(action)?;
    Ok(Response::SubAgents(workshop::sub_agents(agent, &id, action).await?))
}

pub async fn attachment(agent: &Agent, item: &str, id: &str) -> Result<Response, Failure> {
    let item = agent.find_item(item).await?;
    let found = item.contract.attachments.iter().find(|attachment| attachment.id == id);
    let found = found.ok_or_else(|| Failure::not_found(format!("Item {} has no such attachment.", item.id)))?;
    let base64 = attachments::base64(&agent.home, &item.id, &found.id)?;
    Ok(Response::Upload(Upload { name: found.name.clone(), base64 }))
}
