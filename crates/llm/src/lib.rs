//! One vocabulary for talking to models, and the protocols that carry it.

mod error;
mod message;
mod model;

pub use error::{Error, ErrorKind};
pub use message::{Block, Call, Media, Message, Reply, Stop, ToolResult, Usage};
pub use model::{Delta, Effort, Limits, Model, Prompt, Protocol, ToolSpec};
