//! A journal: engine entries in store rows.

use std::sync::Arc;

use async_trait::async_trait;
use chrono::Utc;
use engine::{Conversation, Entry, ToolError};
use store::{Journal, JournalRow, NewEntry, Owner, Store};

use crate::failure::{Failure, internal};
use crate::turns::employer::Employer;

const PAGE: u32 = 200;

/// The Run or the reply that writes.
#[derive(Debug, Clone, Copy)]
pub struct Writer {
    pub journal: Journal,
    pub run: u32,
}

impl Writer {
    pub fn row(self, entry: &Entry) -> Result<NewEntry, Failure> {
        let json = serde_json::to_string(entry).map_err(internal)?;
        Ok(NewEntry { journal: self.journal, run: self.run, at: Utc::now(), json })
    }
}

pub fn read(row: &JournalRow) -> Result<Entry, Failure> {
    let damaged = |cause| store::Error::Damaged(format!("entry {} of a journal cannot be read: {cause}", row.number));
    Ok(serde_json::from_str(&row.json).map_err(damaged)?)
}

/// A page at a time, so that what was compacted away is never in memory all at once.
pub async fn replay(
    store: &Store,
    owner: Owner<'_>,
    journal: Journal,
    before: Option<u64>,
) -> Result<Conversation, Failure> {
    let (mut conversation, mut after) = (Conversation::default(), 0);
    loop {
        let mut rows = store.journal_after(owner, journal, after, PAGE).await?;
        rows.retain(|row| before.is_none_or(|before| row.number < before));
        let Some(last) = rows.last() else { return Ok(conversation) };
        after = last.number;
        for row in &rows {
            conversation.push(read(row)?);
        }
    }
}

/// What HistorySearch looks through.
pub struct History {
    pub employer: Arc<dyn Employer>,
    pub journal: Journal,
}

#[async_trait]
impl tools::History for History {
    async fn before(&self, number: Option<u64>) -> Result<Vec<(u64, Entry)>, ToolError> {
        let (store, owner) = (&self.employer.agent().store, self.employer.owner());
        let rows = store.journal_before(owner, self.journal, number, PAGE).await.map_err(ToolError::new)?;
        rows.iter().map(|row| Ok((row.number, read(row).map_err(ToolError::new)?))).collect()
    }
}

pub fn usage(usage: llm::Usage) -> work::Usage {
    let llm::Usage { input, cache_read, cache_write, output } = usage;
    work::Usage { input, cache_read, cache_write, output }
}
