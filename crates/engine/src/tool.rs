//! What a tool is.

use std::fmt::Display;

use async_trait::async_trait;
use llm::ToolSpec;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Cancelled when the turn must end. A tool that takes long watches it, cleans up and returns.
pub type Abort = tokio_util::sync::CancellationToken;

#[async_trait]
pub trait Tool: Send + Sync + 'static {
    /// Doc comments on its fields are what the model reads about each parameter.
    type Args: DeserializeOwned + JsonSchema + Send + Sync;
    const NAME: &'static str;
    const DESCRIPTION: &'static str;
    const REPLAY: Replay;
    /// It only looks and never concludes, so it may run beside others of its kind.
    const PARALLEL: bool = false;
    /// It can show what an interrupted call did, so after it that call may be made again.
    const INSPECTS: bool = Self::PARALLEL;

    async fn run(&self, args: Self::Args, abort: &Abort) -> Result<Output, ToolError>;

    /// For [`Replay::Witnessed`]: a digest of what the call is about to change.
    async fn witness(&self, _args: &Self::Args) -> Option<String> {
        None
    }

    /// Whether the call waits or watches on purpose, so that repeating it is no sign of a stall.
    fn waits(_args: &Self::Args) -> bool {
        false
    }

    /// The model was shown only the head and the tail of this call's result, for want of room.
    fn clipped(&self, _args: &Self::Args) {}
}

/// A tool whose name and parameters are known only at run time. It checks its own arguments, which are a JSON object.
#[async_trait]
pub trait DynamicTool: Send + Sync + 'static {
    fn spec(&self) -> ToolSpec;

    fn replay(&self) -> Replay;

    async fn run(&self, arguments: Value, abort: &Abort) -> Result<Output, ToolError>;
}

/// Decides whether a failure counts as evidence, and when the same call may be made again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ToolErrorKind {
    /// What was looked for is not there, which rules out one candidate.
    Absent,
    /// Nothing was changed.
    Refused,
    /// A command ran to its end and reported failure. What it did on the way stands.
    Exited,
    /// Nobody knows how far it got.
    Uncertain,
}

impl ToolErrorKind {
    pub(crate) fn assumed(replay: Replay) -> Self {
        if replay == Replay::Unknown { Self::Uncertain } else { Self::Refused }
    }
}

/// How a call that a crash cut off is settled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Replay {
    /// It changes nothing, so it is run again.
    Safe,
    /// It is run again if its witness shows that it has not happened.
    Witnessed,
    /// Only a person can tell what it did.
    Unknown,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Output {
    pub text: String,
    /// The turn ends with this call.
    pub concludes: bool,
    pub images: Vec<Image>,
    /// Deferred tools that are offered from now on.
    pub loads: Vec<String>,
    /// It is the model's own note, and so neither progress nor a stall. Compaction keeps each tool's latest.
    pub pinned: bool,
    /// Earlier work was handed back and nothing new was begun.
    pub reused: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Image {
    pub name: String,
    /// `image/png`, `image/jpeg`, `image/gif` or `image/webp`.
    pub media_type: String,
    pub bytes: Vec<u8>,
}

impl Output {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn concluding(text: impl Into<String>) -> Self {
        Self { concludes: true, ..Self::text(text) }
    }

    pub fn pinned(text: impl Into<String>) -> Self {
        Self { pinned: true, ..Self::text(text) }
    }

    pub fn reused(text: impl Into<String>) -> Self {
        Self { reused: true, ..Self::text(text) }
    }

    #[must_use]
    pub fn with_image(mut self, name: impl Into<String>, media_type: impl Into<String>, bytes: Vec<u8>) -> Self {
        self.images.push(Image { name: name.into(), media_type: media_type.into(), bytes });
        self
    }

    /// For a result that makes a deferred tool useful, such as one that reads what this call began.
    #[must_use]
    pub fn loading(mut self, tool: impl Into<String>) -> Self {
        self.loads.push(tool.into());
        self
    }
}

/// Goes back to the model, so it says what was wrong and what to do instead.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{text}")]
pub struct ToolError {
    pub text: String,
    /// With `None`, it is uncertain if the tool's replay is unknown, and otherwise refused.
    pub kind: Option<ToolErrorKind>,
}

impl ToolError {
    pub fn new(cause: impl Display) -> Self {
        Self { text: cause.to_string(), kind: None }
    }

    pub fn absent(cause: impl Display) -> Self {
        Self::of(ToolErrorKind::Absent, cause)
    }

    pub fn refused(cause: impl Display) -> Self {
        Self::of(ToolErrorKind::Refused, cause)
    }

    pub fn exited(cause: impl Display) -> Self {
        Self::of(ToolErrorKind::Exited, cause)
    }

    pub fn uncertain(cause: impl Display) -> Self {
        Self::of(ToolErrorKind::Uncertain, cause)
    }

    fn of(kind: ToolErrorKind, cause: impl Display) -> Self {
        Self { text: cause.to_string(), kind: Some(kind) }
    }
}
