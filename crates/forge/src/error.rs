//! Why a forge did not do what was asked.

use std::time::Duration;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    /// The cause and the way out. It never holds the token.
    pub message: String,
    /// How long to wait, where the same request may work later.
    pub retry_after: Option<Duration>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The token is missing, not accepted, or lacks a right.
    Token,
    NotFound,
    /// No answer, or a fault of the forge's own. A later try may work.
    Down,
    RateLimit,
    /// The head is no longer the commit that was to be merged.
    HeadMoved,
    NotMergeable,
    /// Any other request that will fail again as it is.
    Refused,
    /// The answer is not what this kind of forge sends, or is past a limit of size.
    Unreadable,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), retry_after: None }
    }
}

/// For what an older forge does not have, or only some tokens may read.
pub(crate) fn if_allowed<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(error) if matches!(error.kind, ErrorKind::NotFound | ErrorKind::Token) => Ok(None),
        other => other.map(Some),
    }
}

pub(crate) fn if_there<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(error) if error.kind == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
