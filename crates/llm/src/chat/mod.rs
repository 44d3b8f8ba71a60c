//! OpenAI Chat Completions, which most local and compatible servers speak.

mod request;
mod stream;

pub(crate) use request::body;
pub(crate) use stream::Stream;
