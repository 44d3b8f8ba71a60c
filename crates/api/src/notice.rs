//! What an Agent tells its subscribers unasked.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use work::Alert;
use work::session::Post;

use crate::{Counters, Happening, ItemSummary, ScheduleSummary, SessionView, Step, SubAgent};

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Notice {
    /// From 1, on each connection. After a gap, fetch everything again.
    pub seq: u64,
    pub news: News,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum News {
    /// The item was created or changed. `messages` is how many its conversation now holds.
    Item {
        item: Box<ItemSummary>,
        messages: u64,
    },
    Deleted {
        item: String,
    },
    Step {
        item: String,
        action: u32,
        step: Step,
    },
    /// A request to a model is being sent: the Coordinator's, if no Action is named. Earlier deltas are void.
    Asking {
        item: String,
        action: Option<u32>,
    },
    /// More of the reply that is being written. The `reply` step takes the place of these.
    Delta {
        item: String,
        action: Option<u32>,
        text: String,
        reasoning: bool,
    },
    /// A request failed, and is tried again after a short wait.
    Retrying {
        item: String,
        action: Option<u32>,
        reason: String,
        millis: u64,
    },
    /// The totals of the Run that is under way. They are never stored.
    Counted {
        item: String,
        action: u32,
        counters: Counters,
    },
    /// A sub-agent began, took a step or ended.
    SubAgent {
        item: String,
        action: u32,
        #[serde(rename = "subAgent")]
        sub_agent: Box<SubAgent>,
    },
    Settings,
    /// The schedule was created or changed, or its history grew.
    Schedule {
        schedule: Box<ScheduleSummary>,
    },
    ScheduleDeleted {
        schedule: String,
    },
    /// Something that a person should be told at once.
    Alert {
        alert: Box<Alert>,
    },
    /// The overview or the digest changed in a way that no other news tells.
    Overview,
    /// The Session was created or changed. `posts` are the messages that this added or changed.
    Session {
        session: Box<SessionView>,
        posts: Vec<Post>,
    },
    SessionDeleted {
        session: String,
    },
    /// Within the reply that is message number `message`. Those of one reply come in order, and before its end.
    Reply {
        session: String,
        message: u32,
        vp: String,
        happening: Happening,
    },
    /// One of the Session's background tasks began or ended.
    Tasks {
        session: String,
    },
    /// A Project was created, changed or deleted.
    Projects,
}

impl News {
    /// The item that it is about.
    pub fn item(&self) -> Option<&str> {
        match self {
            Self::Item { item, .. } => Some(&item.id),
            Self::Deleted { item }
            | Self::Step { item, .. }
            | Self::Asking { item, .. }
            | Self::Delta { item, .. }
            | Self::Counted { item, .. }
            | Self::SubAgent { item, .. }
            | Self::Retrying { item, .. } => Some(item),
            Self::Alert { alert } => alert.item.as_deref(),
            _ => None,
        }
    }

    /// The Session that it is about.
    pub fn session(&self) -> Option<&str> {
        match self {
            Self::Session { session, .. } => Some(&session.id),
            Self::SessionDeleted { session } | Self::Reply { session, .. } | Self::Tasks { session } => Some(session),
            _ => None,
        }
    }
}
