//! The journal. It is stored as JSON, so a variant or field keeps its name and meaning.

use llm::{Reply, ToolResult};
use serde::{Deserialize, Serialize};

use crate::Replay;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Entry {
    User {
        from: Voice,
        text: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        media: Vec<Attached>,
    },
    Reply {
        reply: Reply,
        millis: u64,
    },
    /// A call is about to run. A call that is refused before it runs has a result and no intent.
    Intent {
        call_id: String,
        replay: Replay,
        witness: Option<String>,
        /// The call's subject, or else its tool.
        what: String,
    },
    Result {
        result: ToolResult,
        millis: u64,
        #[serde(default, skip_serializing_if = "Extras::is_empty")]
        extras: Extras,
    },
    /// The loop's own words to the model, such as a reminder.
    Nudge {
        text: String,
    },
    /// This call ends the turn.
    Conclusion {
        call_id: String,
    },
    Compaction(Compaction),
    /// The person was told that the server cuts prompts short.
    PromptCut,
    /// From here on, requests have the [`Frame`](crate::Frame) that the keeper holds under this name.
    Frame {
        digest: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Voice {
    Brief,
    User,
    Coordinator,
    Agent,
    /// A model in another program.
    Caller,
}

/// An image or a PDF, whose bytes the keeper holds.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attached {
    pub id: String,
    pub name: String,
    pub media_type: String,
}

/// What a result brings besides its text.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Extras {
    pub images: Vec<Attached>,
    /// Deferred tools, which are offered for as long as the step is in the window.
    pub loads: Vec<String>,
    pub pinned: bool,
}

impl Extras {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// An edit of the provider's copy. It counts steps, each a reply with its results, from the oldest that is left.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Compaction {
    /// This many go.
    pub dropped: usize,
    /// Of the rest, this many keep only stubs of their results.
    pub stubbed: usize,
    /// And this many lose their long texts and arguments.
    pub abridged: usize,
    /// All that a provider wanted back goes, and not only what is bound to the history.
    pub unsealed: bool,
    /// The stubs name the tool that fetches a whole result, which is offered from then on.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub searchable: bool,
    pub ceiling: Option<Ceiling>,
}

/// What a provider's refusal showed about its real window.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ceiling {
    /// The window that proved too large. The ceiling lapses once another is configured.
    pub context_window: u64,
    pub prompt_tokens: u64,
}
