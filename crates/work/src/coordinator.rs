//! What an item stores of its Coordinator: why a turn is due, and how the last one went.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Speaker;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Coordinator {
    /// Rises when a turn ends, however it ends.
    pub turn: u64,
    /// Why a turn is due, each reason with the revision at which it arose.
    pub due: Vec<(u64, Wake)>,
    pub occupation: Option<Occupation>,
    /// What it asked the user and has not heard back on.
    pub question: Option<String>,
    /// `Complete` was accepted, and the user has yet to choose the delivery target.
    pub awaits_target: bool,
    pub last_words: String,
    /// Why its last turn failed, until one succeeds.
    pub last_failure: Option<String>,
}

impl Coordinator {
    pub fn is_due(&self) -> bool {
        !self.due.is_empty()
    }

    /// Who has written to it since its last turn: the user if they have, or else a caller.
    pub(crate) fn asker(&self) -> Option<Speaker> {
        let has = |is_it: fn(&Wake) -> bool| self.due.iter().any(|(_, wake)| is_it(wake));
        let user = has(|wake| matches!(wake, Wake::Message(_))).then_some(Speaker::User);
        user.or(has(|wake| matches!(wake, Wake::Called(_))).then_some(Speaker::Caller))
    }

    /// Whether anyone has written to it since this revision.
    pub(crate) fn has_message_after(&self, seen: u64) -> bool {
        self.due.iter().any(|(revision, wake)| wake.message().is_some() && *revision > seen)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wake {
    Started,
    /// The user wrote the message with this number.
    Message(u64),
    /// A caller did.
    Called(u64),
    ActionFailed(u32),
    /// This `integrate` Action has sources that did not complete.
    Unmerged(u32),
    ActionsEnded,
    ContractChanged,
    /// The pull request has feedback.
    Forge,
}

impl Wake {
    /// The number of the message that is the reason.
    pub fn message(self) -> Option<u64> {
        match self {
            Self::Message(number) | Self::Called(number) => Some(number),
            _ => None,
        }
    }
}

/// What is being done for the item outside any Action.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Occupation {
    Baseline,
    Deciding,
    Checking,
}
