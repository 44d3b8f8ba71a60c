//! `watch`: each change as a line of JSON. After a gap it prints how things now stand, so no item's end is missed.

use std::collections::{HashMap, HashSet};
use std::pin::pin;
use std::time::Duration;

use api::{Error, ErrorCode, HostKind, ItemSummary, ItemView, Listing, News, Request};
use serde_json::{Value, json};
use work::Time;
use work::status::Lane;

use crate::channel::Channel;
use crate::failure::Failure;
use crate::signal;
use crate::terminal;

/// With no Agent running there is nobody to tell of changes, so the store is looked at this often.
const BETWEEN_LOOKS: Duration = Duration::from_secs(1);
const PAGE: u32 = 100;

pub async fn watch(channel: &mut Channel, id: Option<String>, steps: bool) -> Result<u8, Failure> {
    let mut termination = pin!(signal::termination()?);
    let only = match id {
        Some(id) => Some(channel.show(&id).await?.summary.id),
        None => None,
    };
    let mut watcher = Watcher { only, steps, ..Watcher::default() };
    tokio::select! {
        end = watcher.run(channel) => if let End::Failed(failure) = end { Err(failure) } else { Ok(0) },
        () = &mut termination => Ok(0),
    }
}

enum End {
    /// The item has closed, or nobody reads any more.
    Over,
    Lost,
    Failed(Failure),
}

impl From<Error> for End {
    fn from(error: Error) -> Self {
        if error.code == ErrorCode::Disconnected { Self::Lost } else { Self::Failed(error.into()) }
    }
}

#[derive(Default)]
struct Watcher {
    only: Option<String>,
    steps: bool,
    /// The last version seen of each item, and whether it was open then.
    seen: HashMap<String, (u64, bool)>,
    /// When the newest item that is known was created.
    newest: Option<Time>,
    /// What was there at the start is no change.
    has_begun: bool,
}

fn print(line: &Value) -> Result<(), End> {
    terminal::offer_bytes(terminal::json_line(line).as_bytes()).map_err(End::Failed)?.then_some(()).ok_or(End::Over)
}

impl Watcher {
    async fn run(&mut self, channel: &mut Channel) -> End {
        loop {
            let mended = match channel.status().await {
                Ok(status) => self.attend(channel, status.host).await,
                Err(error) => return End::Failed(error.into()),
            };
            let reopened = match mended {
                Ok(()) => continue,
                Err(End::Lost) => channel.reopen().await,
                Err(end) => return end,
            };
            if let Err(error) = reopened {
                return End::Failed(error.into());
            }
        }
    }

    async fn attend(&mut self, channel: &mut Channel, host: HostKind) -> Result<(), End> {
        if host == HostKind::None {
            self.catch_up(channel).await?;
            // The home must stay free for an Agent.
            channel.close().await;
            tokio::time::sleep(BETWEEN_LOOKS).await;
            return Ok(());
        }
        channel.ask_once::<()>(Request::Subscribe { item: self.only.clone() }).await?;
        self.catch_up(channel).await?;
        print(&json!({ "type": "connected" }))?;
        let end = self.listen(channel).await;
        if matches!(end, Err(End::Lost)) {
            print(&json!({ "type": "disconnected" }))?;
        }
        end
    }

    async fn listen(&mut self, channel: &mut Channel) -> Result<(), End> {
        loop {
            let (notice, missed_some) = channel.notice().await?;
            if missed_some {
                self.catch_up(channel).await?;
            }
            self.hear(notice.news)?;
        }
    }

    fn hear(&mut self, news: News) -> Result<(), End> {
        let is_last = match &news {
            News::Item { item, .. } if !self.is_new(item) => return Ok(()),
            News::Item { item, .. } => {
                self.note(item);
                item.lane == Lane::Closed
            }
            News::Deleted { item } => {
                self.seen.remove(item);
                true
            }
            News::Schedule { .. } | News::ScheduleDeleted { .. } | News::Alert { .. } => false,
            News::Session { .. } | News::SessionDeleted { .. } => false,
            News::Settings | News::Overview | News::Projects | News::Tasks { .. } => return Ok(()),
            _ if self.steps => false,
            _ => return Ok(()),
        };
        print(&json!(news))?;
        if is_last && self.only.is_some() { Err(End::Over) } else { Ok(()) }
    }

    fn is_new(&self, item: &ItemSummary) -> bool {
        self.seen.get(&item.id).is_none_or(|(version, _)| *version < item.version)
    }

    fn note(&mut self, item: &ItemSummary) {
        self.seen.insert(item.id.clone(), (item.version, item.lane != Lane::Closed));
        self.newest = self.newest.max(Some(item.created_at));
    }

    async fn catch_up(&mut self, channel: &mut Channel) -> Result<(), End> {
        let ids = match &self.only {
            Some(id) => vec![id.clone()],
            None => self.changed(channel).await?,
        };
        for id in ids {
            self.hear(match channel.ask_once::<Box<ItemView>>(Request::Show { item: id.clone() }).await {
                Ok(item) => News::Item { messages: item.messages, item: Box::new(item.summary) },
                Err(error) if error.code == ErrorCode::NotFound => News::Deleted { item: id },
                Err(error) => return Err(error.into()),
            })?;
        }
        Ok(())
    }

    /// The items that are new, or are or were open and have changed.
    async fn changed(&mut self, channel: &mut Channel) -> Result<Vec<String>, Error> {
        let (newest, has_begun) = (self.newest, self.has_begun);
        let mut items = list(channel, Lane::Closed, |item| !has_begun || Some(item.created_at) <= newest).await?;
        items.retain(|item| Some(item.created_at) > newest || self.seen.contains_key(&item.id));
        for lane in [Lane::InProgress, Lane::NeedsAttention] {
            items.extend(list(channel, lane, |_| false).await?);
        }
        if !std::mem::replace(&mut self.has_begun, true) {
            items.iter().for_each(|item| self.note(item));
        }
        items.sort_by_key(|item| item.updated_at);
        let listed: HashSet<_> = items.iter().map(|item| &item.id).collect();
        let left = self.seen.iter().filter(|(id, (_, was_open))| *was_open && !listed.contains(id)).map(|(id, _)| id);
        Ok(left.chain(items.iter().filter(|item| self.is_new(item)).map(|item| &item.id)).cloned().collect())
    }
}

/// Newest first, up to the page that ends with an item that `is_enough`.
async fn list(
    channel: &mut Channel,
    lane: Lane,
    is_enough: impl Fn(&ItemSummary) -> bool,
) -> Result<Vec<ItemSummary>, Error> {
    let mut items = Vec::<ItemSummary>::new();
    loop {
        let (lane, before, limit) = (Some(lane), items.last().map(|item| item.id.clone()), Some(PAGE));
        let request = Request::List { lane, statuses: None, workspace: None, search: None, before, limit };
        let page = channel.ask_once::<Listing>(request).await?.items;
        let is_last = page.len() < PAGE as usize || page.last().is_some_and(&is_enough);
        items.extend(page);
        if is_last {
            return Ok(items);
        }
    }
}
