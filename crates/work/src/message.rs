//! An item's conversation.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Attachment, Time, Wording};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Message {
    /// From 1, within the item.
    pub number: u64,
    pub at: Time,
    pub from: Speaker,
    /// The Action that it is written to or is about.
    pub action: Option<u32>,
    pub text: String,
    pub topic: Topic,
    pub attachments: Vec<Attachment>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Speaker {
    User,
    Coordinator,
    Executor,
    /// Work Center itself, and no model.
    Agent,
    /// A model in another program, which does not speak for the user.
    Caller,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Topic {
    Plain,
    Plan { actions: Vec<u32> },
    Question,
    Refinement { before: Wording, after: Wording },
    Completion,
}
