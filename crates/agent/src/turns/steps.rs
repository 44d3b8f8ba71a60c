//! The steps that clients see of a journal.

use api::{Step, StepBody, ToolCall};
use engine::{Entry, Voice};
use llm::Block;
use store::{Journal, JournalRow, Owner, Store};
use work::text::clip_anywhere;
use work::{Speaker, Time};

use crate::failure::Failure;
use crate::turns::journal::{read, usage};

/// In bytes, of each text in a step that is not asked for whole.
const SHORT: usize = 4_000;

/// `rows` gives so many of the newest below a number. A page is short only at the start, though some entries are no steps.
pub async fn latest<Rows: Future<Output = Result<Vec<JournalRow>, store::Error>>>(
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
            steps.extend(of_entry((row.number, row.run, row.at), &read(row)?, false));
        }
    }
    steps.reverse();
    Ok(steps)
}

pub async fn whole(store: &Store, owner: Owner<'_>, journal: Journal, number: u64) -> Result<Option<Step>, Failure> {
    let rows = store.journal_after(owner, journal, number.saturating_sub(1), 1).await?;
    let Some(row) = rows.iter().find(|row| row.number == number) else { return Ok(None) };
    Ok(of_entry((row.number, row.run, row.at), &read(row)?, true))
}

/// `None` for an entry that only the engine needs.
pub fn of_entry((number, run, at): (u64, u32, Time), entry: &Entry, whole: bool) -> Option<Step> {
    let mut shortened = false;
    let mut shown = |text: &str| {
        shortened |= !whole && text.len() > SHORT;
        if whole { text.to_owned() } else { clip_anywhere(text, SHORT).into_owned() }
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
