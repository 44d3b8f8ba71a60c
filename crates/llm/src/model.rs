//! What can be asked of a model.

use std::borrow::Cow;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Error, Message, Reply};

#[async_trait]
pub trait Model: Send + Sync {
    /// `provider/model`.
    fn name(&self) -> &str;

    fn limits(&self) -> Limits;

    /// Makes one request and never retries, since each request is paid for first. Dropping the future aborts it.
    async fn reply(&self, prompt: Prompt<'_>, on_delta: &(dyn for<'d> Fn(Delta<'d>) + Sync)) -> Result<Reply, Error>;

    /// Asked after its key was refused. Says whether it has got another, with which a request is worth making again.
    async fn renew_key(&self) -> bool {
        false
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Prompt<'a> {
    pub system: &'a str,
    pub tools: &'a [ToolSpec],
    pub messages: &'a [Message],
    /// The same for all requests that share a prefix.
    pub cache_key: &'a str,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolSpec {
    pub name: Cow<'static, str>,
    pub description: Cow<'static, str>,
    /// A JSON Schema of type `object`.
    pub parameters: Value,
}

/// A piece of a reply that is still being written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Delta<'a> {
    Text(&'a str),
    Reasoning(&'a str),
}

/// In tokens.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    pub context_window: u64,
    /// What each request asks for. It is always less than the window.
    pub max_output: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Protocol {
    Anthropic,
    OpenaiResponses,
    OpenaiChat,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Effort {
    Low,
    Medium,
    High,
    Xhigh,
    Max,
}
