//! What the three protocol adapters are given, and what they give back. They do no input or output.

use serde_json::Value;

use crate::{Block, Delta, Effort, Protocol, Stop, Usage};

pub(crate) type OnDelta<'a> = &'a (dyn for<'d> Fn(Delta<'d>) + Sync);

/// The model that a request is built for.
#[derive(Debug)]
pub(crate) struct Target {
    /// `provider/model`.
    pub origin: String,
    pub model_id: String,
    pub protocol: Protocol,
    /// Compatible servers may refuse fields that only the vendor's own host knows.
    pub host: String,
    pub max_output: u64,
    pub effort: Option<Effort>,
}

/// Builds one reply from the events of its stream.
pub(crate) trait Assembler: Send {
    fn event(&mut self, event: Value, on_delta: OnDelta<'_>) -> Flow;

    /// `None` unless the event that closes a reply has come.
    fn finish(self: Box<Self>) -> Option<Assembled>;
}

pub(crate) enum Flow {
    More,
    Done,
    /// The provider gave up. The value is its error object.
    Failed(Value),
}

pub(crate) struct Assembled {
    pub blocks: Vec<Block>,
    pub stop: Stop,
    pub usage: Usage,
}

/// Both OpenAI protocols count cached tokens inside the prompt's total.
pub(crate) fn openai_usage(prompt: &Value, details: &Value, output: &Value) -> Usage {
    let count = |value: &Value| value.as_u64().unwrap_or(0);
    let (cache_read, cache_write) = (count(&details["cached_tokens"]), count(&details["cache_write_tokens"]));
    let input = count(prompt).saturating_sub(cache_read).saturating_sub(cache_write);
    Usage { input, cache_read, cache_write, output: count(output) }
}

/// OpenAI takes at most 64 characters.
pub(crate) fn openai_cache_key(key: &str) -> Option<String> {
    (!key.is_empty()).then(|| key.chars().take(64).collect())
}

/// Compatible servers leave fields out or make them null, and both count as empty.
pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Some servers send arguments as an object instead of as its text.
pub(crate) fn arguments_text(value: &Value) -> String {
    if value.is_object() { value.to_string() } else { text(value).to_owned() }
}
