//! HistorySearch in a Session: its transcript, those of its Project, and the VP's own calls.

use std::sync::Arc;

use async_trait::async_trait;
use engine::{Abort, HISTORY_SEARCH, Output, Replay, Tool, ToolError, Toolbox};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use store::{Scope, SessionFilter};
use work::session::Session;

use super::replier::Replier;
use super::telling;
use crate::failure::Failure;

const MOST_HITS: u32 = 20;
const MOST_LISTED: u32 = 50;
/// In characters.
const BEFORE_MATCH: usize = 30;
const EXCERPT: usize = 200;

pub struct Recall {
    replier: Arc<Replier>,
    /// Has the search of the VP's own journal.
    calls: Toolbox,
    /// In bytes.
    page: usize,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// Words that must all occur in one message. A word may be the start of a longer one.
    query: Option<String>,
    /// With `query`: also the user's present message, and what followed it.
    #[serde(alias = "includeCurrentTurn")]
    include_current_turn: Option<bool>,
    /// With `query`: search your own recent calls and their results, in place of messages.
    in_calls: Option<bool>,
    /// Get this whole message.
    message: Option<u32>,
    /// The id of another Session: for its `message`, or else for its latest messages.
    session: Option<String>,
    /// Get the whole result of this call of yours.
    call_id: Option<String>,
    /// Get this whole entry, as `in_calls` found it.
    entry: Option<u64>,
    /// With `in_calls`: only entries with a lower number.
    before: Option<u64>,
    /// When getting one thing: the byte to go on from.
    offset: Option<usize>,
}

#[async_trait]
impl Tool for Recall {
    type Args = Args;
    const NAME: &'static str = HISTORY_SEARCH;
    const DESCRIPTION: &'static str = "Search the earlier messages of this Session and of its Project's other Sessions, \
        with all that is no longer in your context. Or get one message, or the result of one of your calls, whole.";
    const REPLAY: Replay = Replay::Safe;
    const PARALLEL: bool = true;
    const INSPECTS: bool = false;

    async fn run(&self, args: Args, abort: &Abort) -> Result<Output, ToolError> {
        let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        let (query, call_id) = (given(args.query), given(args.call_id));
        if call_id.is_some() || args.in_calls == Some(true) || args.entry.is_some_and(|entry| entry > 0) {
            let Args { entry, before, offset, .. } = args;
            let own = json!({ "query": query, "call_id": call_id, "entry": entry, "before": before, "offset": offset });
            return self.calls.call(HISTORY_SEARCH, &own.to_string(), abort).await;
        }
        let session = self.replier.session().await.map_err(ToolError::new)?;
        let text = match (args.message.filter(|number| *number > 0), query) {
            (Some(number), _) => self.fetch(&session, given(args.session), number, args.offset.unwrap_or(0)).await,
            (_, Some(query)) => self.search(&session, &query, args.include_current_turn == Some(true)).await,
            _ => self.browse(&session, given(args.session)).await,
        };
        text.map(Output::text).map_err(ToolError::new)
    }
}

impl Recall {
    pub fn tools(replier: Arc<Replier>, calls: Toolbox, room: usize) -> Toolbox {
        Toolbox::default().with(Self { replier, calls, page: room / 3 })
    }

    async fn search(&self, session: &Session, query: &str, with_this_turn: bool) -> Result<String, Failure> {
        let store = &self.replier.agent.store;
        let turn = session.seat(self.replier.seat)?.reply.as_ref().map(|reply| reply.turn);
        let below = turn.filter(|_| !with_this_turn);
        let scope = Scope { session: &session.id, below, project: session.project.as_deref() };
        let mut lines = Vec::new();
        for (id, post) in store.search_posts(query, scope, MOST_HITS).await? {
            let mut place = "this Session".into();
            if id != session.id {
                place = format!("Session {id} ({:?})", store.session(&id).await?.title.unwrap_or_default());
            }
            let (author, day, found) = (telling::author(&post), post.at.date_naive(), excerpt(&post.words(), query));
            lines.push(format!("Message {} of {place}, from {author} on {day}: {found}", post.number));
        }
        match lines.len() as u32 {
            0 => lines.push("No earlier message has all of these words. Try fewer.".into()),
            MOST_HITS => lines.push("[There may be more. Add a word to narrow the search.]".into()),
            _ => {}
        }
        Ok(lines.join("\n"))
    }

    /// The id of the Session that is named, or else of its own.
    async fn readable(&self, own: &Session, other: Option<String>) -> Result<String, Failure> {
        let id = other.unwrap_or_else(|| own.id.clone());
        let is_a_sibling = |other: Session| other.project.is_some() && other.project == own.project;
        if id != own.id && !self.replier.agent.store.session(&id).await.is_ok_and(is_a_sibling) {
            return Err(Failure::not_found("This Session's Project has no such Session. No arguments lists them."));
        }
        Ok(id)
    }

    /// The end of another Session, or else a list of those that there are.
    async fn browse(&self, own: &Session, other: Option<String>) -> Result<String, Failure> {
        let store = &self.replier.agent.store;
        if other.is_some() {
            let posts = store.posts(&self.readable(own, other).await?, None, telling::MOST_MESSAGES).await?;
            return Ok(
                telling::latest(&posts, self.page, |post, _| telling::fenced(post, self.page / 6, None)).join("\n")
            );
        }
        let hint = || Failure::invalid("Give a `query` to search, or a `message` or a `call_id` to get.");
        let project = Some(own.project.as_deref().ok_or_else(hint)?);
        let all = store.sessions(SessionFilter { project, limit: MOST_LISTED, ..Default::default() }).await?;
        let line = |(it, _): &(Session, u32)| {
            let (title, own) =
                (it.title.as_deref().unwrap_or_default(), if it.id == own.id { " (this one)" } else { "" });
            format!("Session {}{own}: {title:?}, {} messages until {}", it.id, it.messages, it.active_at.date_naive())
        };
        Ok(Vec::from_iter(all.iter().map(line)).join("\n"))
    }

    async fn fetch(&self, own: &Session, other: Option<String>, number: u32, offset: usize) -> Result<String, Failure> {
        let (store, id) = (&self.replier.agent.store, self.readable(own, other).await?);
        let post = store.post(&id, number).await?.ok_or_else(|| Failure::not_found("There is no such message."))?;
        let files = (id == own.id).then(|| crate::attachments::folder(&self.replier.agent.home, &id));
        let text = telling::fenced(&post, usize::MAX, files.as_deref());
        let start = text.floor_char_boundary(offset);
        let end = text.floor_char_boundary(start + self.page);
        let more = format!("\n[It has {} bytes. Continue with offset {end}.]", text.len());
        Ok(format!("{}{}", &text[start..end], if end < text.len() { &more } else { "" }))
    }
}

/// One line of `text`, from a little before the first word of `search` that it has.
pub fn excerpt(text: &str, search: &str) -> String {
    let folded = |letter: char| letter.to_lowercase().next().unwrap_or(letter);
    let line: Vec<char> = text.split_whitespace().flat_map(|word| word.chars().chain([' '])).collect();
    let lower: Vec<char> = line.iter().copied().map(folded).collect();
    let place_of = |word: &str| {
        let word: Vec<char> = word.chars().map(folded).collect();
        lower.windows(word.len()).position(|stretch| stretch == word)
    };
    let start = search.split_whitespace().find_map(place_of).unwrap_or(0).saturating_sub(BEFORE_MATCH);
    let shown: String = line.iter().skip(start).take(EXCERPT).collect();
    let dots = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{}{}", dots(start > 0), shown.trim(), dots(line.len() > start + EXCERPT + 1))
}
