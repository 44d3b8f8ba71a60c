//! Why a Session's command changed nothing.

use super::{MAX_HANDOVERS, MAX_REQUESTS};
use crate::text::grouped;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Objection {
    #[error(
        "@{name} is not in this Session, so nothing was sent. It has {}. Add that VP or mend the name. If it is no \
         mention, put it between backticks.",
        roster.join(", ")
    )]
    UnknownMention { name: String, roster: Vec<String> },
    #[error("{name} is not in this Session. It has {}.", roster.join(", "))]
    NotInRoster { name: String, roster: Vec<String> },
    #[error("A Session needs at least one VP. Name one.")]
    EmptyRoster,
    #[error("The Session has no message {0}.")]
    NoSuchMessage(u32),
    #[error("{0} is at work in this Session. Wait for that reply, or stop it.")]
    AtWork(String),
    #[error("Nothing has been said in this Session yet. Write a message.")]
    NothingToResume,
    #[error("You cannot hand over to yourself. Go on with the work.")]
    ToItself,
    #[error("You have handed this turn to {0} twice already. Tell the user where it stands instead.")]
    Circling(String),
    #[error("This turn has been handed over {MAX_HANDOVERS} times, which is the limit. Tell the user where it stands.")]
    TooManyHandovers,
    #[error("This reply has made {MAX_REQUESTS} requests, which is the limit. Resume it, or hand the work to an item.")]
    TooManyRequests,
    #[error(
        "The next request would pass the daily cap of {} tokens. Raise the cap in Settings, or go on tomorrow.",
        grouped(*.0)
    )]
    DailyCap(u64),
}
