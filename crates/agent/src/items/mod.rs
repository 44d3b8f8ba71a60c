//! The one path by which an item changes: the rules, then the commit, then the effects and the news.

pub mod chains;
mod employing;
pub mod memory;
pub mod preparing;
pub mod queue;
pub mod receipt;
pub mod recovery;
pub mod shift;
pub mod supervisor;
pub mod template;

use std::collections::HashMap;
use std::sync::Arc;

use api::{ItemSummary, News};
use engine::Abort;
use store::{Commit, NewEntry};
use tokio::sync::{Mutex, MutexGuard};
use work::{Command, Event, Item, Message, NewItem, Refusal, Time, Transition};

use crate::agent::Agent;
use crate::failure::Failure;
use crate::spawning::uncancellable;

/// The items that are being worked on. Its lock puts all changes in one order.
#[derive(Default)]
pub struct Items(Mutex<Cache>);

impl Items {
    pub async fn lock(&self) -> MutexGuard<'_, Cache> {
        self.0.lock().await
    }
}

pub type Cache = HashMap<String, Live>;

#[derive(Clone)]
pub struct Live {
    item: Arc<Item>,
    /// Behind `item` while the store cannot be written. The next commit takes the Events and messages in between.
    stored: Arc<Item>,
    events: Vec<Event>,
    messages: Vec<Message>,
}

impl Live {
    pub fn saved(item: Item) -> Self {
        let item = Arc::new(item);
        Self { stored: item.clone(), item, events: Vec::new(), messages: Vec::new() }
    }

    fn is_saved(&self) -> bool {
        self.item.revision == self.stored.revision
    }
}

/// What is committed together with a change.
#[derive(Default)]
pub struct Along {
    pub request_id: Option<String>,
    pub journal: Vec<NewEntry>,
}

pub struct Changed {
    pub item: Arc<Item>,
    pub reservation: Option<u64>,
    /// Of the journal's new entries.
    pub numbers: Vec<u64>,
}

impl Agent {
    pub async fn item(&self, id: &str) -> Result<Arc<Item>, Failure> {
        Ok(self.live(&*self.items.lock().await, id).await?.item)
    }

    /// Hands the item to `act` while nothing can change it.
    pub async fn with_item<T>(&self, id: &str, act: impl FnOnce(&Item) -> T) -> Result<T, Failure> {
        let cache = self.items.lock().await;
        Ok(act(&self.live(&cache, id).await?.item))
    }

    pub async fn items_at_work(&self) -> Vec<Arc<Item>> {
        self.items.lock().await.values().map(|live| live.item.clone()).collect()
    }

    async fn live(&self, cache: &Cache, id: &str) -> Result<Live, Failure> {
        match cache.get(id) {
            Some(live) => Ok(live.clone()),
            None => Ok(Live::saved(self.store.load(id).await?.ok_or_else(|| store::Error::NoSuchItem(id.into()))?)),
        }
    }

    pub async fn create_item(self: &Arc<Self>, new: NewItem, request_id: String) -> Result<(), Failure> {
        let agent = self.clone();
        uncancellable(async move {
            let mut cache = agent.items.lock().await;
            let transition = work::create(new, agent.clock.now())?;
            agent.commit(None, &transition, &Along { request_id: Some(request_id), ..Along::default() }).await?;
            agent.publish(&mut cache, Live::saved(transition.item), &transition.effects);
            Ok(())
        })
        .await
    }

    pub async fn change_item(self: &Arc<Self>, id: &str, command: Command) -> Result<Changed, Failure> {
        self.change_item_along(id, command, Along::default()).await
    }

    pub async fn change_item_along(
        self: &Arc<Self>,
        id: &str,
        command: Command,
        along: Along,
    ) -> Result<Changed, Failure> {
        let (agent, id) = (self.clone(), id.to_owned());
        uncancellable(async move { agent.apply(&mut *agent.items.lock().await, &id, command, &along).await }).await
    }

    /// Late once `abort` is cancelled. That is looked at under the lock, so no duty ends between the look and the change.
    pub async fn change_item_unless(
        self: &Arc<Self>,
        id: &str,
        command: Command,
        abort: Abort,
    ) -> Result<Changed, Failure> {
        let (agent, id) = (self.clone(), id.to_owned());
        uncancellable(async move {
            let mut cache = agent.items.lock().await;
            if abort.is_cancelled() {
                return Err(Refusal::Late.into());
            }
            agent.apply(&mut cache, &id, command, &Along::default()).await
        })
        .await
    }

    async fn apply(
        self: &Arc<Self>,
        cache: &mut Cache,
        id: &str,
        command: Command,
        along: &Along,
    ) -> Result<Changed, Failure> {
        let before = self.live(cache, id).await?;
        // These tell what has happened already. On a full disk they hold in memory, so that work stops and says why.
        let is_fact = matches!(
            command,
            Command::Fault { .. } | Command::Settle { .. } | Command::Recover { .. } | Command::Relieved
        );
        let mut transition = work::apply(&before.item, command, self.clock.now())?;
        transition.events.splice(..0, before.events);
        transition.messages.splice(..0, before.messages);
        let committed = self.commit(Some(&before.stored), &transition, along).await;
        let Transition { item, events, messages, effects, reservation, alert } = transition;
        let (live, numbers) = match committed {
            Ok(numbers) => (Live::saved(item), numbers),
            // Memory is no place for an entry of the journal.
            Err(cause) if is_fact && along.journal.is_empty() => {
                tracing::error!(item = id, %cause, "a change is kept in memory only");
                (Live { item: Arc::new(item), stored: before.stored, events, messages }, Vec::new())
            }
            Err(cause) => return Err(cause.into()),
        };
        let item = live.item.clone();
        self.publish(cache, live, &effects);
        alert.into_iter().for_each(|alert| self.announce(alert));
        Ok(Changed { item, reservation, numbers })
    }

    async fn commit(&self, before: Option<&Item>, next: &Transition, along: &Along) -> Result<Vec<u64>, store::Error> {
        let (request_id, journal) = (along.request_id.as_deref(), &along.journal[..]);
        self.store.commit(Commit { request_id, journal, ..Commit::of(before, next, self.clock.today()) }).await
    }

    /// Every change that bears an earlier time has been committed.
    pub async fn now_between_changes(&self) -> Time {
        let _no_change = self.items.lock().await;
        self.clock.now()
    }

    /// For a change that has been committed.
    pub fn publish(self: &Arc<Self>, cache: &mut Cache, live: Live, effects: &[work::Effect]) {
        let item = live.item.clone();
        if item.is_busy() || !live.is_saved() {
            cache.insert(item.id.clone(), live);
        } else {
            cache.remove(&item.id);
        }
        self.perform(&item.id, effects);
        self.tell(News::Item { item: Box::new(ItemSummary::of(&item)), messages: item.messages });
    }

    /// Whether the store holds all that is known.
    pub async fn is_saved(&self) -> bool {
        self.items.lock().await.values().all(Live::is_saved)
    }

    pub async fn delete_item(&self, id: &str) -> Result<(), Failure> {
        let mut cache = self.items.lock().await;
        let item = self.live(&cache, id).await?.item;
        if !item.is_closed() {
            let message = "Only an item that is done or cancelled can be deleted. Cancel this one first.";
            return Err(api::Error::new(api::ErrorCode::Refused, message).into());
        }
        cache.remove(id);
        self.store.delete(id).await?;
        self.tell(News::Deleted { item: id.into() });
        Ok(())
    }
}
