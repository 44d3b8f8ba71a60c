//! All that the loop needs from whoever runs it.

use std::time::Duration;

use async_trait::async_trait;
use llm::{Delta, Media, Usage};

use crate::{Attached, Conversation, Entry, Image};

/// An error from any of these ends the turn at once, and the journal can be taken up again later.
#[async_trait]
pub trait Keeper: Send + Sync {
    type Error: Send;

    /// Returns once the entry is durable.
    async fn record(&self, entry: &Entry) -> Result<(), Self::Error>;

    /// Messages that have arrived, already journalled. Asked before each request, when no call is unanswered.
    async fn hear(&self) -> Result<Vec<Entry>, Self::Error>;

    /// Whether a message has come that the model is to read before any more of its calls change anything.
    async fn is_overtaken(&self) -> bool {
        false
    }

    /// Comes before every request, retries too. `tokens` is the estimated input and the largest output.
    async fn reserve(&self, tokens: u64, progressing: bool) -> Result<u64, Self::Error>;

    /// For a request that brought no reply.
    async fn settle(&self, reservation: u64, model: &str, charge: Charge) -> Result<(), Self::Error>;

    /// Records the `reply` to a request, and settles that. It was paid for even if it cannot be kept.
    async fn accept(&self, reply: &Entry, reservation: u64, model: &str, charge: Charge) -> Result<(), Self::Error>;

    /// Something that the person should know.
    async fn warn(&self, text: String) -> Result<(), Self::Error>;

    async fn media(&self, attached: &Attached) -> Option<Media>;

    /// Stores a tool's image durably, so that `media` finds it. `None` declines, and the model is told so.
    async fn keep(&self, _image: &Image) -> Option<Attached> {
        None
    }

    fn show(&self, live: Live<'_>);

    /// The totals of this turn, after each request and its calls.
    fn count(&self, _counters: Counters) {}

    fn redact(&self, text: String) -> String;
}

/// What a request cost.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Charge {
    Reported(Usage),
    /// It was answered, with no usage.
    Unreported,
    /// No answer came, and it may have been charged.
    Lost,
    /// The provider answered with an error and charged no tokens.
    Refused,
    /// It never reached the provider.
    Unsent,
}

/// What is shown while it happens, and never stored.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Live<'a> {
    /// A request begins. The deltas of the one before are void.
    Asking,
    Delta(Delta<'a>),
    Retrying {
        reason: String,
        wait: Duration,
    },
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counters {
    pub requests: u64,
    /// Calls that reached their tool.
    pub executed: u64,
    /// Calls that were answered with earlier work.
    pub reused: u64,
    /// Calls that gave a result which they had given before.
    pub repeated: u64,
    pub failed: u64,
}

/// Keeps the conversation in step with what is durable.
pub(crate) struct Journal<'a, K> {
    pub conversation: &'a mut Conversation,
    pub keeper: &'a K,
}

impl<K: Keeper> Journal<'_, K> {
    pub async fn write(&mut self, entry: Entry) -> Result<(), K::Error> {
        self.keeper.record(&entry).await?;
        self.conversation.push(entry);
        Ok(())
    }

    /// Whether anything new was said.
    pub async fn hear(&mut self) -> Result<bool, K::Error> {
        let entries = self.keeper.hear().await?;
        let heard = !entries.is_empty();
        entries.into_iter().for_each(|entry| self.conversation.push(entry));
        Ok(heard)
    }
}
