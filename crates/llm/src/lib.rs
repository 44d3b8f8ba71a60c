//! One vocabulary for talking to models, and the protocols that carry it.

mod adapter;
mod anthropic;
pub mod catalogue;
mod chat;
mod client;
mod endpoint;
mod error;
mod events;
#[cfg(fuzzing)]
mod fuzzing;
mod history;
mod http;
mod listing;
mod message;
mod model;
mod refusal;
mod responses;
#[cfg(test)]
mod tests;

pub use client::{Client, Options};
pub use endpoint::{Endpoint, Key, check_base_url};
pub use error::{Error, ErrorKind};
pub use listing::{Listed, list_models};
pub use message::{Block, Call, Media, Message, Reply, Stop, ToolResult, Usage};
pub use model::{Delta, Effort, Limits, Model, Prompt, Protocol, ToolSpec};
