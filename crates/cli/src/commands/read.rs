//! `show`, `list` and `log`.

use api::{Error, EventRow, Listing, Request, Response, Step, SubAgent};
use serde::Serialize;
use work::Message;
use work::pull::PullState;

use crate::args::{List, Log};
use crate::channel::Channel;
use crate::failure::Failure;
use crate::page::{Page, plain};
use crate::render::{self, history, ways};
use crate::terminal::Answer;

/// The most that the Agent gives in one answer.
const PAGE: usize = 500;

pub async fn show(channel: &mut Channel, id: &str) -> Result<Answer, Failure> {
    let (mut item, mut note) = (channel.show(id).await?, Page::default());
    let is_open = item.summary.pull.as_ref().is_some_and(|pull| pull.state == Some(PullState::Open));
    // One whose forge is in trouble is being tried already.
    if is_open && item.delivery.pull.as_ref().is_some_and(|pull| pull.trouble.is_none()) {
        match channel.ask(Request::Refresh { item: item.summary.id.clone() }).await {
            Ok(fresh) => item = fresh,
            Err(error) => note = Page::of([plain(format!("The pull request is shown as it was last seen. {error}"))]),
        }
    }
    Ok(Answer::new(render::item::whole(&item), &item).noting(note))
}

/// The size of the next page, if more is wanted.
fn next_page(limit: u32, held: usize) -> Option<u32> {
    u32::try_from((limit as usize).saturating_sub(held).min(PAGE)).ok().filter(|size| *size > 0)
}

pub async fn list(channel: &mut Channel, List { lane, status, dir, search, limit }: List) -> Result<Answer, Failure> {
    let workspace = dir.as_deref().map(crate::input::folder).transpose()?;
    let mut all = Listing { items: Vec::new(), total: 0 };
    while let Some(size) = next_page(limit, all.items.len()) {
        let before = all.items.last().map(|item| item.id.clone());
        let request = Request::List {
            lane: lane.map(Into::into),
            statuses: Some(status.clone()),
            workspace: workspace.clone(),
            search: search.clone(),
            before,
            limit: Some(size),
        };
        let page: Listing = channel.ask(request).await?;
        let is_last = page.items.len() < size as usize;
        all.total = page.total;
        all.items.extend(page.items);
        if is_last {
            break;
        }
    }
    let note = render::list::note(&all, lane.is_some() || !status.is_empty() || dir.is_some() || search.is_some());
    Ok(Answer::new(render::list::rows(&all.items, chrono::Utc::now()), &all.items).noting(note))
}

pub async fn log(channel: &mut Channel, log: Log) -> Result<Answer, Failure> {
    let item = || log.id.clone();
    match (log.action, log.step) {
        (Some(action), Some(number)) => {
            let request = Request::Step { item: item(), action, sub_agent: log.sub_agent, number };
            let steps: Vec<Step> = channel.ask(request).await?;
            Ok(Answer::new(history::whole_steps(&steps), &steps))
        }
        (Some(action), None) => transcript(channel, &log, action).await,
        (None, _) if log.events => {
            let request = |before, limit| Request::Events { item: item(), before, limit };
            newest(channel, &log, request, |row: &EventRow| row.number, history::events).await
        }
        (None, _) => {
            let request = |before, limit| Request::Messages { item: item(), before, limit };
            newest(channel, &log, request, |message: &Message| message.number, history::conversation).await
        }
    }
}

async fn transcript(channel: &mut Channel, log: &Log, action: u32) -> Result<Answer, Failure> {
    let Log { id, sub_agent, .. } = log;
    let team: Vec<SubAgent> = channel.ask(Request::SubAgents { item: id.clone(), action }).await?;
    if let Some(number) = sub_agent.filter(|number| team.iter().all(|member| member.number != *number)) {
        return Err(Failure::new(format!("Action {action} has no sub-agent {number}. It has {}.", team.len())));
    }
    let request = |before, limit| Request::Steps { item: id.clone(), action, sub_agent: *sub_agent, before, limit };
    let mut answer = newest(channel, log, request, |step: &Step| step.number, history::steps).await?;
    if answer.page.is_empty() {
        return Ok(answer);
    }
    let mut command = format!("log {id} --action {action}");
    command.extend(sub_agent.map(|number| format!(" --sub-agent {number}")));
    let mut hints = vec![ways::hint("One step, whole", format!("{command} --step N"))];
    if sub_agent.is_none() && !team.is_empty() {
        answer.page.heading("Sub-agents");
        answer.page.append(history::sub_agents(&team));
        hints.push(ways::hint("A sub-agent's steps", format!("{command} --sub-agent M")));
    }
    answer.note.append(ways::hints(&hints).set_off());
    Ok(answer)
}

/// Pages backwards from the newest entry, and answers with the oldest first.
async fn newest<T: Serialize>(
    channel: &mut Channel,
    log: &Log,
    request: impl Fn(Option<u64>, Option<u32>) -> Request,
    number: fn(&T) -> u64,
    render: fn(&[T]) -> Page,
) -> Result<Answer, Failure>
where
    Vec<T>: TryFrom<Response, Error = Error>,
{
    // One more than is printed tells whether there are earlier ones.
    let (mut entries, wanted) = (Vec::new(), log.limit.saturating_add(1));
    while let Some(size) = next_page(wanted, entries.len()) {
        let page: Vec<T> = channel.ask(request(entries.last().map(number).or(log.before), Some(size))).await?;
        if page.is_empty() {
            break;
        }
        entries.extend(page.into_iter().rev());
    }
    let has_earlier = entries.len() > log.limit as usize;
    entries.truncate(log.limit as usize);
    entries.reverse();
    let note = match entries.first().map(number) {
        None => Page::of([plain("There is nothing in this log yet.")]),
        Some(first) if has_earlier => Page::of([plain(format!("For earlier entries, add: --before {first}"))]),
        Some(_) => Page::default(),
    };
    Ok(Answer::new(render(&entries), &entries).noting(note))
}
