//! Why a request was not carried out.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::ItemView;

#[derive(Debug, Clone, Serialize, Deserialize, TS, thiserror::Error)]
#[error("{message}")]
#[ts(rename = "ApiError")]
pub struct Error {
    pub code: ErrorCode,
    /// The cause and the way out.
    pub message: String,
    /// The item as it now is, where its state was the cause.
    pub item: Option<Box<ItemView>>,
}

impl Error {
    pub fn new(code: ErrorCode, message: impl ToString) -> Self {
        Self { code, message: message.to_string(), item: None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// Something in the request is wrong.
    Invalid,
    /// The folder cannot be a workspace.
    Workspace,
    NotFound,
    /// The request rests on a state that has passed.
    Stale,
    /// The item is done or cancelled. A follow-up item can go on from it.
    Closed,
    /// The item's state does not allow it.
    Refused,
    /// The configuration is broken, or names no model.
    Settings,
    /// A Run has changed Git's settings or hooks, and the user has yet to accept them.
    Untrusted,
    Keychain,
    Provider,
    /// The folder has no remote on a known forge, or that has no token, refuses it or cannot be reached.
    Forge,
    Storage,
    /// There is no Agent to ask, or it went away before it answered. A change may or may not have been made: send it
    /// again under the same request id.
    Disconnected,
    Internal,
}
