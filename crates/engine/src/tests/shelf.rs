//! A keeper that stores the journal as JSON, and can crash at any position.

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use async_trait::async_trait;
use llm::{Delta, Media};

use crate::{Attached, Charge, Counters, Entry, Image, Keeper, Live};

pub const SECRET: &str = "sk-secret-0123456789";

#[derive(Debug, PartialEq)]
pub struct Crash;

pub struct Shelf(Mutex<Kept>);

#[derive(Default)]
pub struct Kept {
    pub journal: Vec<String>,
    /// Writing fails once the journal is this long.
    pub crash_at: Option<usize>,
    /// Reserving fails after this many requests.
    pub budget: Option<usize>,
    /// Heard once this many requests were made.
    pub inbox: Option<(usize, Entry)>,
    pub reservations: Vec<(u64, bool)>,
    pub charges: Vec<(String, Charge)>,
    pub warnings: Vec<String>,
    pub waits: Vec<Duration>,
    pub streamed: String,
    pub counters: Counters,
}

impl Shelf {
    pub fn with(brief: Entry) -> Self {
        let shelf = Self(Mutex::default());
        shelf.add(&brief);
        shelf
    }

    pub fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap()
    }

    pub fn add(&self, entry: &Entry) {
        self.kept().journal.push(serde_json::to_string(entry).unwrap());
    }

    pub fn entries(&self) -> Vec<Entry> {
        self.kept().journal.iter().map(|json| serde_json::from_str(json).unwrap()).collect()
    }

    /// The `type` of each entry.
    pub fn kinds(&self) -> Vec<String> {
        self.kept().journal.iter().map(|json| json.split('"').nth(3).unwrap().to_owned()).collect()
    }

    pub fn how_many(&self, kind: &str) -> usize {
        self.kinds().iter().filter(|other| *other == kind).count()
    }

    pub fn charges(&self) -> Vec<Charge> {
        self.kept().charges.iter().map(|(_, charge)| *charge).collect()
    }
}

#[async_trait]
impl Keeper for Shelf {
    type Error = Crash;

    async fn record(&self, entry: &Entry) -> Result<(), Crash> {
        let length = self.kept().journal.len();
        if self.kept().crash_at.take_if(|at| *at == length).is_some() {
            return Err(Crash);
        }
        self.add(entry);
        Ok(())
    }

    async fn hear(&self) -> Result<Vec<Entry>, Crash> {
        let requests = self.kept().reservations.len();
        let due = self.kept().inbox.take_if(|(after, _)| *after <= requests);
        Ok(due.map(|(_, entry)| entry).inspect(|entry| self.add(entry)).into_iter().collect())
    }

    async fn reserve(&self, tokens: u64, progressing: bool) -> Result<u64, Crash> {
        let mut kept = self.kept();
        assert_eq!(kept.reservations.len(), kept.charges.len(), "each reservation is settled before the next");
        if kept.budget == Some(kept.reservations.len()) {
            return Err(Crash);
        }
        kept.reservations.push((tokens, progressing));
        Ok(kept.reservations.len() as u64)
    }

    async fn accept(&self, reply: &Entry, reservation: u64, model: &str, charge: Charge) -> Result<(), Crash> {
        let recorded = self.record(reply).await;
        recorded.and(self.settle(reservation, model, charge).await)
    }

    async fn settle(&self, reservation: u64, model: &str, charge: Charge) -> Result<(), Crash> {
        let mut kept = self.kept();
        kept.charges.push((model.into(), charge));
        assert_eq!(reservation, kept.charges.len() as u64);
        Ok(())
    }

    async fn warn(&self, text: String) -> Result<(), Crash> {
        self.kept().warnings.push(text);
        Ok(())
    }

    async fn media(&self, Attached { id, name, media_type }: &Attached) -> Option<Media> {
        (id != "gone").then(|| Media { name: name.clone(), media_type: media_type.clone(), base64: "UElYRUxT".into() })
    }

    async fn keep(&self, Image { name, media_type, .. }: &Image) -> Option<Attached> {
        (name != "declined").then(|| Attached { id: name.clone(), name: name.clone(), media_type: media_type.clone() })
    }

    fn show(&self, live: Live<'_>) {
        match live {
            Live::Asking => self.kept().streamed.clear(),
            Live::Delta(Delta::Text(text) | Delta::Reasoning(text)) => self.kept().streamed += text,
            Live::Retrying { wait, .. } => self.kept().waits.push(wait),
        }
    }

    fn count(&self, counters: Counters) {
        self.kept().counters = counters;
    }

    fn redact(&self, text: String) -> String {
        text.replace(SECRET, "[hidden]")
    }
}
