//! What keeps work from going on, through no failing of its own.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Something outside the work that keeps it from going on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    pub kind: FaultKind,
    pub message: String,
}

impl Fault {
    pub fn new(kind: FaultKind, message: impl ToString) -> Self {
        Self { kind, message: message.to_string() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    Key,
    Billing,
    /// The configuration is broken, or names no usable model.
    Settings,
    Vp,
    Network,
    RateLimit,
    /// The provider is overloaded or failing, which tends to pass.
    Outage,
    /// The provider refused the request, or its answer could not be used.
    Provider,
    Workspace,
    /// A check of the user's cannot be started.
    Check,
    /// A Run changed what makes `git` run programs. Resuming accepts the change.
    Git,
    Storage,
    /// The item that this one comes after will never be done.
    Chain,
    /// A commit, a push or a pull request was refused.
    Forge,
    /// A forge has no token, or refuses it.
    Token,
    Internal,
}

impl FaultKind {
    /// Whether a new key or setting can mend it.
    pub fn is_mended_in_settings(self) -> bool {
        !matches!(
            self,
            Self::Workspace | Self::Check | Self::Git | Self::Storage | Self::Chain | Self::Forge | Self::Internal
        )
    }
}
