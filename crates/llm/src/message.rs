//! What is said in a conversation. Journals store these types as JSON, so a field keeps its name and meaning.

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Debug, Clone, PartialEq)]
pub enum Message {
    User {
        text: String,
        media: Vec<Media>,
    },
    Assistant(Reply),
    /// The answers to every call of the reply before it, in the order of the calls.
    Results(Vec<ToolResult>),
}

impl Message {
    pub fn user(text: impl Into<String>) -> Self {
        Self::User { text: text.into(), media: Vec::new() }
    }
}

/// An image or a PDF.
#[derive(Debug, Clone, PartialEq)]
pub struct Media {
    pub name: String,
    /// `image/png`, `image/jpeg`, `image/gif`, `image/webp` or `application/pdf`.
    pub media_type: String,
    pub base64: std::sync::Arc<str>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    /// `provider/model`. Opaque data goes back to this model and to no other.
    pub origin: String,
    pub blocks: Vec<Block>,
    pub stop: Stop,
    /// `None` when the provider reported none.
    pub usage: Option<Usage>,
}

impl Reply {
    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Call(call) => Some(call),
            _ => None,
        })
    }

    pub fn text(&self) -> String {
        let parts = self.blocks.iter().filter_map(|block| match block {
            Block::Text { text, .. } => Some(text.as_str()),
            _ => None,
        });
        parts.collect::<Vec<_>>().join("\n\n")
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Block {
    Text {
        text: String,
        /// What the protocol wants back with this text.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        opaque: Option<Value>,
    },
    Reasoning {
        /// For people to read. May be empty.
        text: String,
        /// The signed or encrypted original. Without it the block is never sent back.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        opaque: Option<Value>,
    },
    Call(Call),
}

impl Block {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text { text: text.into(), opaque: None }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub id: String,
    pub name: String,
    /// Exactly as the model wrote them, which need not be JSON.
    pub arguments: String,
    /// What the protocol wants back with this call.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opaque: Option<Value>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolResult {
    pub call_id: String,
    pub text: String,
    pub is_error: bool,
}

/// Why a reply ended. Whether it has calls to run is told by its blocks, never by this.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    Finished,
    /// The output limit or the context window cut it short.
    CutOff,
    /// The provider wants the conversation sent again to go on.
    Paused,
    /// The model or a content filter declined.
    Declined,
}

/// Tokens, in four parts that never overlap, whichever way the provider counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// Prompt tokens that were neither read from a cache nor written to one.
    pub input: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    /// Reasoning included.
    pub output: u64,
}

impl Usage {
    pub fn prompt(&self) -> u64 {
        self.input.saturating_add(self.cache_read).saturating_add(self.cache_write)
    }
}
