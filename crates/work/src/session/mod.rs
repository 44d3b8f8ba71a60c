//! The rules of a Session: who is addressed, whose reply is under way, and what each VP has been told.
//!
//! As with an item, a command goes in, and the next state, the transcript's changes and the effects come out.

mod command;
mod mention;
mod objection;
mod post;
mod replies;
mod user;

pub use command::{Advance, Change, Command, Effect, NewSession, apply, create};
pub use mention::{Address, address};
pub use objection::Objection;
pub use post::{Post, PostBody, Quote, Reply, ReplyState};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::assignment::Effort;
use crate::text::is_same_name;
use crate::{Access, Budget, Refusal, Time, text};

/// Hand-overs between two messages of the user.
pub const MAX_HANDOVERS: usize = 6;
/// Of one reply, with those of its sub-agents.
pub const MAX_REQUESTS: u64 = 200;
const MAX_ROSTER: usize = 16;
/// In characters.
const MAX_NAME: usize = 200;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Session {
    pub id: String,
    /// Rises with every commit.
    pub revision: u64,
    pub created_at: Time,
    /// When a message was last added.
    pub active_at: Time,
    /// `None` until it is named, by the user or by its first message.
    pub title: Option<String>,
    /// Canonical.
    pub workspace: String,
    /// Names of VPs, which may since have been deleted. The first is the default one.
    pub roster: Vec<String>,
    /// In place of each VP's own.
    pub model: Option<String>,
    pub effort: Option<Effort>,
    pub access: Access,
    pub project: Option<String>,
    pub pinned: bool,
    pub archived: bool,
    /// How many messages the transcript holds.
    pub messages: u32,
    /// The user's latest message.
    pub turn: u32,
    /// A reply has ended in a question, and the user has not written since.
    pub asking: bool,
    /// From whom to whom, in this turn.
    pub handovers: Vec<(String, String)>,
    pub seats: Vec<Seat>,
    /// How many windows its seats have had.
    pub windows: u32,
    pub recap: Option<Recap>,
    /// A newer recap is being written.
    pub recapping: bool,
    pub worktree: Option<SessionWorktree>,
    /// Only counts: replies as `actions`, and recaps as `coordinator`.
    pub budget: Budget,
}

/// The context of one VP.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Seat {
    /// From 1, within the Session.
    pub number: u32,
    pub vp: String,
    pub window: Option<Window>,
    /// The latest message that its window was told of.
    pub heard: u32,
    /// Replies up to there that had not ended then.
    pub unseen: Vec<u32>,
    /// The latest message to it that it has not heard.
    pub due: Option<u32>,
    /// The reply that is under way.
    pub reply: Option<Post>,
    /// The reply that ended last, until the next has been told what came since.
    pub last: Option<u32>,
    /// The user has stopped the reply that is under way.
    pub stopping: bool,
}

/// A journal, and so a stretch of the Session that a model is sent with nothing changed but its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Window {
    /// From 1, within the Session.
    pub number: u32,
    /// How many messages there were when it was opened.
    pub opened: u32,
    /// A later reply is to open a new one.
    pub full: bool,
}

/// Stands in for the transcript's start in new windows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Recap {
    /// The last message that it covers.
    pub up_to: u32,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct SessionWorktree {
    pub folder: String,
    /// The checkpoint from which its changes count.
    pub base: String,
    /// Whether the Session works there now.
    pub entered: bool,
}

/// A group of Sessions.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Project {
    pub id: String,
    pub name: String,
    /// Given to every VP in its Sessions.
    pub instruction: String,
}

impl Project {
    pub fn new(id: String, name: &str, instruction: &str) -> Result<Self, Refusal> {
        let instruction = text::optional("instruction", instruction, text::SHORT)?.unwrap_or_default();
        Ok(Self { id, name: one_line("name", name)?, instruction })
    }
}

/// The Session from which an item was created. Only the Agent writes it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Origin {
    pub session: String,
    /// A copy, as is `context`, since the Session may be deleted.
    pub title: Option<String>,
    /// The VP that created the item, unless the user did.
    pub vp: Option<String>,
    /// The end of the conversation, as the item's models are given it.
    pub context: Option<String>,
    /// That of the Session's Project, which holds for the item too.
    pub instruction: Option<String>,
}

impl Session {
    pub fn seat(&self, number: u32) -> Result<&Seat, Refusal> {
        self.seats.iter().find(|seat| seat.number == number).ok_or(Refusal::Late)
    }

    pub fn at_work(&self) -> impl Iterator<Item = &Seat> {
        self.seats.iter().filter(|seat| seat.reply.is_some())
    }

    pub fn is_busy(&self) -> bool {
        self.recapping || self.at_work().next().is_some()
    }

    /// Where its tools work.
    pub fn folder(&self) -> &str {
        self.worktree.as_ref().filter(|tree| tree.entered).map_or(&self.workspace, |tree| &tree.folder)
    }

    /// The roster's own spelling of a name.
    pub fn member(&self, name: &str) -> Result<&str, Objection> {
        let wanted = name.trim().trim_start_matches('@');
        let found = self.roster.iter().find(|member| is_same_name(member, wanted)).map(String::as_str);
        found.ok_or_else(|| Objection::NotInRoster { name: text::headline(wanted, 60), roster: self.roster.clone() })
    }
}

fn one_line(what: &'static str, given: &str) -> Result<String, Refusal> {
    Ok(text::required(what, given, MAX_NAME)?.split_whitespace().collect::<Vec<_>>().join(" "))
}
