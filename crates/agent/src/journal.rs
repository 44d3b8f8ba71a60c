//! A journal: engine entries in store rows, and the steps that clients see of them.

use std::sync::Arc;

use api::{Step, StepBody, ToolCall};
use async_trait::async_trait;
use chrono::Utc;
use engine::{Conversation, Entry, ToolError, Voice};
use llm::Block;
use store::{Journal, JournalRow, NewEntry, Owner, Store};
use work::text::clip;
use work::{Speaker, Time};

use crate::employer::Employer;
use crate::failure::{Failure, internal};

/// In bytes, of each text in a step that is not asked for whole.
const SHORT: usize = 4_000;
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

/// `rows` gives so many of the newest below a number. A page is short only at the start, though some entries are no steps.
pub async fn steps<Rows: Future<Output = Result<Vec<JournalRow>, store::Error>>>(
    rows: impl Fn(Option<u64>, u32) -> Rows,
    mut before: Option<u64>,
    limit: u32,
) -> Result<Vec<Step>, Failure> {
    let mut steps = Vec::new();
    loop {
        let rows = rows(before, limit - steps.len() as u32).await?;
        let Some(first) = rows.first() else { break };
        before = Some(first.number);
        for row in rows.iter().rev() {
            steps.extend(step((row.number, row.run, row.at), &read(row)?, false));
        }
    }
    steps.reverse();
    Ok(steps)
}

pub async fn whole_step(
    store: &Store,
    owner: Owner<'_>,
    journal: Journal,
    number: u64,
) -> Result<Option<Step>, Failure> {
    let rows = store.journal_after(owner, journal, number.saturating_sub(1), 1).await?;
    let Some(row) = rows.iter().find(|row| row.number == number) else { return Ok(None) };
    Ok(step((row.number, row.run, row.at), &read(row)?, true))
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

/// `None` for an entry that only the engine needs.
pub fn step((number, run, at): (u64, u32, Time), entry: &Entry, whole: bool) -> Option<Step> {
    let mut shortened = false;
    let mut shown = |text: &str| {
        shortened |= !whole && text.len() > SHORT;
        if whole { text.to_owned() } else { clip(text, SHORT).into_owned() }
    };
    let body = match entry {
        Entry::User { from, text, .. } => match from {
            Voice::Brief => StepBody::Brief { text: shown(text) },
            Voice::User => StepBody::Message { from: Speaker::User, text: shown(text) },
            Voice::Coordinator => StepBody::Message { from: Speaker::Coordinator, text: shown(text) },
            Voice::Caller => StepBody::Message { from: Speaker::Caller, text: shown(text) },
            Voice::Agent => StepBody::Message { from: Speaker::Agent, text: shown(text) },
        },
        Entry::Reply { reply, millis } => {
            let reasoning = reply.blocks.iter().filter_map(|block| match block {
                Block::Reasoning { text, .. } if !text.is_empty() => Some(text.as_str()),
                _ => None,
            });
            let (text, reasoning) = (shown(&reply.text()), shown(&reasoning.collect::<Vec<_>>().join("\n\n")));
            let calls = reply.calls().map(|call| ToolCall {
                id: call.id.clone(),
                name: call.name.clone(),
                subject: engine::subject(call),
                arguments: shown(&call.arguments),
            });
            let (model, usage) = (reply.origin.clone(), reply.usage.map(usage));
            StepBody::Reply { model, text, reasoning, calls: calls.collect(), usage, millis: *millis }
        }
        Entry::Intent { call_id, .. } => StepBody::Started { call_id: call_id.clone() },
        Entry::Result { result, millis, .. } => {
            let (call_id, is_error) = (result.call_id.clone(), result.is_error);
            StepBody::Result { call_id, text: shown(&result.text), is_error, millis: *millis }
        }
        _ => return None,
    };
    Some(Step { number, run, at, shortened, body })
}
