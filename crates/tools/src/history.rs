//! Looking back through a journal, for what is no longer in the model's window.

use std::cmp::Reverse;

use async_trait::async_trait;
use engine::{Abort, Entry, HISTORY_SEARCH, Output, Replay, Tool, ToolError, Voice};
use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::listing::Listing;

const MOST_HITS: usize = 20;
const MOST_BYTES: usize = 40_000;
const MOST_WORDS: usize = 16;
/// In bytes, on each side of a match.
const AROUND: usize = 120;

/// A journal, read backwards.
#[async_trait]
pub trait History: Send + Sync + 'static {
    /// A page of the newest entries whose numbers are below `number`, in any order. Empty if there are none.
    async fn before(&self, number: Option<u64>) -> Result<Vec<(u64, Entry)>, ToolError>;
}

pub struct HistorySearch {
    pub history: Box<dyn History>,
    pub page: usize,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// Words that must all occur, in any case.
    query: Option<String>,
    /// With `query`: only entries with a lower number.
    before: Option<u64>,
    /// Get the whole result of this call.
    call_id: Option<String>,
    /// Get this whole entry.
    entry: Option<u64>,
    /// With `call_id` or `entry`: the byte to go on from.
    offset: Option<usize>,
}

struct Hit {
    number: u64,
    label: String,
    /// Of a result.
    call_id: Option<String>,
    excerpt: String,
}

#[async_trait]
impl Tool for HistorySearch {
    type Args = Args;
    const NAME: &'static str = HISTORY_SEARCH;
    const DESCRIPTION: &'static str = "Search the record of this conversation, with all that was taken out of your \
        context: messages, your calls and their results, newest first. Or get one result or entry whole, in pages. A \
        result is as it was then: to see a file as it is now, read it.";
    const REPLAY: Replay = Replay::Safe;
    const PARALLEL: bool = true;
    const INSPECTS: bool = false;

    async fn run(&self, args: Args, abort: &Abort) -> Result<Output, ToolError> {
        let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        let offset = args.offset.unwrap_or(0);
        let text = match (given(args.call_id), given(args.query), args.entry) {
            (Some(id), ..) => {
                let is_it = |_, entry: &Entry| matches!(entry, Entry::Result { result, .. } if result.call_id == id);
                self.fetch(None, is_it, offset, abort).await
            }
            (_, Some(query), _) => self.search(&query, args.before.filter(|number| *number > 0), abort).await,
            (.., Some(wanted)) => self.fetch(wanted.checked_add(1), |number, _| number == wanted, offset, abort).await,
            _ => Err(ToolError::new("Give a `query` to search, or a `call_id` or an `entry` to get.")),
        };
        text.map(Output::text)
    }
}

impl HistorySearch {
    /// Visits entries from the newest on, until `visit` returns false.
    async fn each(
        &self,
        mut before: Option<u64>,
        abort: &Abort,
        mut visit: impl FnMut(u64, &Entry) -> bool,
    ) -> Result<(), ToolError> {
        while !abort.is_cancelled() {
            let mut page = self.history.before(before).await?;
            page.sort_by_key(|(number, _)| Reverse(*number));
            before = page.last().map(|(number, _)| *number);
            if before.is_none() || !page.iter().all(|(number, entry)| visit(*number, entry)) {
                return Ok(());
            }
        }
        Err(crate::stopped())
    }

    async fn fetch(
        &self,
        before: Option<u64>,
        is_it: impl Fn(u64, &Entry) -> bool,
        offset: usize,
        abort: &Abort,
    ) -> Result<String, ToolError> {
        let mut found = None;
        let visit = |number, entry: &Entry| {
            found = is_it(number, entry).then(|| read(entry)).flatten();
            found.is_none()
        };
        self.each(before, abort, visit).await?;
        let (_, text) =
            found.ok_or_else(|| ToolError::new("The record has no such call or entry. Search with `query`."))?;
        if offset > 0 && offset >= text.len() {
            return Err(ToolError::new(format!("It has only {} bytes. Use a smaller offset.", text.len())));
        }
        let start = text.floor_char_boundary(offset);
        let end = text.floor_char_boundary(start + self.page.min(MOST_BYTES));
        let more = format!("\n[It has {} bytes. Continue with offset {end}.]", text.len());
        Ok(format!("{}{}", &text[start..end], if end < text.len() { &more } else { "" }))
    }

    async fn search(&self, query: &str, before: Option<u64>, abort: &Abort) -> Result<String, ToolError> {
        let matcher = |word| RegexMatcherBuilder::new().fixed_strings(true).case_insensitive(true).build(word);
        let words = query.split_whitespace().take(MOST_WORDS).map(matcher).collect::<Result<Vec<_>, _>>();
        let words = words.map_err(|_| ToolError::new("The query cannot be used. Give a few plain words."))?;
        let mut hits: Vec<Hit> = Vec::new();
        let visit = |number, entry: &Entry| {
            if let Some((label, text)) = read(entry)
                && let Some(excerpt) = excerpt(&words, &text)
            {
                let call_id =
                    if let Entry::Result { result, .. } = entry { Some(result.call_id.clone()) } else { None };
                hits.push(Hit { number, label: label.into(), call_id, excerpt });
            }
            // Only its reply tells whose a result is, so the search never ends between the two.
            let Entry::Reply { reply, .. } = entry else { return true };
            for call in reply.calls() {
                let Some(place) = hits.iter().position(|hit| hit.call_id.as_ref() == Some(&call.id)) else { continue };
                hits[place].label = format!("result of {} {}", call.name, engine::subject(call)).trim_end().into();
                if call.name == HISTORY_SEARCH {
                    hits.remove(place);
                }
            }
            hits.len() <= MOST_HITS
        };
        self.each(before, abort, visit).await?;

        let mut listing = Listing::new(MOST_HITS, self.page);
        let line = |hit: &Hit| format!("Entry {}, {}: {}", hit.number, hit.label, hit.excerpt);
        match hits.iter().take_while(|hit| listing.push(&line(hit))).last() {
            None => listing.note("No entry has all of these words. Try fewer."),
            Some(last) if listing.is_full() => listing.note(&format!("For older ones, set before to {}.", last.number)),
            Some(_) => {}
        }
        Ok(listing.into_text())
    }
}

/// What an entry is, and its text. `None` for one that the model never saw.
fn read(entry: &Entry) -> Option<(&'static str, String)> {
    Some(match entry {
        Entry::User { from: Voice::Brief, text, .. } => ("the brief", text.clone()),
        Entry::User { from: Voice::User, text, .. } => ("from the user", text.clone()),
        Entry::User { from: Voice::Coordinator, text, .. } => ("from the Coordinator", text.clone()),
        Entry::User { from: Voice::Caller, text, .. } => ("from a model in another program", text.clone()),
        Entry::User { from: Voice::Agent, text, .. } => ("a notice", text.clone()),
        Entry::Result { result, .. } => ("a result", result.text.clone()),
        Entry::Reply { reply, .. } => {
            let calls = reply.calls().filter(|call| call.name != HISTORY_SEARCH);
            let calls: String = calls.map(|call| format!("\n{} {}", call.name, call.arguments)).collect();
            ("your reply", (reply.text() + &calls).trim_start().into())
        }
        _ => return None,
    })
}

/// One line around the first word, if `text` has them all.
fn excerpt(words: &[RegexMatcher], text: &str) -> Option<String> {
    let places: Vec<_> = words.iter().map(|word| word.find(text.as_bytes()).ok()?).collect::<Option<_>>()?;
    let at = places.first()?.start();
    let (start, end) = (text.floor_char_boundary(at.saturating_sub(AROUND)), text.floor_char_boundary(at + 2 * AROUND));
    let line = text[start..end].split_whitespace().collect::<Vec<_>>().join(" ");
    let from = if start > 0 { format!("(from byte {start}) …") } else { String::new() };
    Some(format!("{from}{line}{}", if end < text.len() { "…" } else { "" }))
}
