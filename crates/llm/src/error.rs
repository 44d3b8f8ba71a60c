//! Why a request gave no reply.

use std::time::Duration;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    /// The cause as a sentence for a person, with the provider's own words. It never holds the key.
    pub message: String,
    /// How long the provider asked us to wait.
    pub retry_after: Option<Duration>,
    /// Whether the provider may have charged for the request, with no usage to show for it.
    pub maybe_charged: bool,
}

impl Error {
    /// An error that cost nothing and asks for no particular wait.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), retry_after: None, maybe_charged: false }
    }

    pub(crate) fn charged(self) -> Self {
        Self { maybe_charged: true, ..self }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    /// The key is missing, wrong or not allowed to do this.
    Key,
    /// Credit is used up, or a spending cap is reached.
    Billing,
    RateLimit,
    /// Overloaded, or a fault on the provider's side.
    Server,
    /// No connection could be made.
    Unreachable,
    /// The stream ended early, or is not what the protocol says.
    Broken,
    /// The stream stayed open and said nothing for too long.
    Idle,
    /// The prompt does not fit the model's window.
    Overflow,
    /// The provider knows no such model or address.
    NotFound,
    /// Refused for a reason that asking again will not change.
    Invalid,
}

impl ErrorKind {
    /// Whether the same request may succeed later.
    pub fn is_transient(self) -> bool {
        matches!(self, Self::RateLimit | Self::Server | Self::Unreachable | Self::Broken | Self::Idle)
    }
}
