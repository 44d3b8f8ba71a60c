//! A Session's transcript.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::assignment::Effort;
use crate::{Attachment, Spend, Time};

/// One message of a transcript. Only a reply changes after it was added, and only until it has ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Post {
    /// From 1, with no gaps.
    pub number: u32,
    /// The user's message with which its turn began.
    pub turn: u32,
    pub at: Time,
    /// The Session's when this last changed. Of two copies, the one with the higher version is the newer.
    pub version: u64,
    pub body: PostBody,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum PostBody {
    User {
        text: String,
        /// The VPs that are to answer.
        to: Vec<String>,
        quote: Option<Quote>,
        attachments: Vec<Attachment>,
    },
    Reply(Reply),
    Handover {
        from: String,
        to: String,
        text: String,
    },
    /// An item was created from the Session: by this VP, or else by the user.
    Item {
        item: String,
        title: String,
        vp: Option<String>,
    },
    /// From the Agent.
    Note {
        text: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Quote {
    pub message: u32,
    /// The whole of it or a part.
    pub text: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Reply {
    pub vp: String,
    pub state: ReplyState,
    /// All that the VP wrote, once the reply has ended. Until then its steps have it.
    pub text: String,
    /// It made calls or reasoned, so its steps show more than `text`.
    pub worked: bool,
    pub model: Option<String>,
    pub effort: Option<Effort>,
    /// The journal that has its steps, and its sub-agents.
    pub window: Option<u32>,
    pub spend: Spend,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ReplyState {
    #[default]
    Working,
    Done,
    /// A message came in mid-turn. The work goes on in the reply after that.
    Continued,
    /// The user's next message is the answer.
    Asking {
        question: String,
        options: Vec<String>,
    },
    Stopped,
    /// The Agent ended or died.
    Interrupted,
    Failed {
        reason: String,
        /// Whether a new key or setting can mend it.
        settings: bool,
    },
}

impl Reply {
    pub fn has_begun(&self) -> bool {
        self.worked || !self.text.is_empty()
    }
}

impl Post {
    pub fn reply(&self) -> Option<&Reply> {
        if let PostBody::Reply(reply) = &self.body { Some(reply) } else { None }
    }

    pub fn is_under_way(&self) -> bool {
        self.reply().is_some_and(|reply| reply.state == ReplyState::Working)
    }

    /// A reply that was stopped or interrupted, or that failed after it had begun.
    pub fn is_cut_off(&self) -> bool {
        self.reply().is_some_and(|reply| match reply.state {
            ReplyState::Stopped | ReplyState::Interrupted => true,
            ReplyState::Failed { .. } => reply.has_begun(),
            _ => false,
        })
    }

    /// Who wrote it, unless that was the user or the Agent.
    pub fn vp(&self) -> Option<&str> {
        match &self.body {
            PostBody::Reply(Reply { vp, .. }) | PostBody::Handover { from: vp, .. } => Some(vp),
            PostBody::Item { vp, .. } => vp.as_deref(),
            PostBody::User { .. } | PostBody::Note { .. } => None,
        }
    }

    /// What a search looks through.
    pub fn words(&self) -> String {
        match &self.body {
            PostBody::User { text, attachments, .. } => {
                attachments.iter().fold(text.clone(), |all, attachment| all + "\n" + &attachment.name)
            }
            PostBody::Reply(Reply { text, state: ReplyState::Asking { question, .. }, .. }) => {
                format!("{text}\n{question}")
            }
            PostBody::Reply(Reply { text, .. })
            | PostBody::Handover { text, .. }
            | PostBody::Item { title: text, .. }
            | PostBody::Note { text } => text.clone(),
        }
    }
}
