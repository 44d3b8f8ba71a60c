//! Views in, pages out. Nothing here asks the Agent or writes to a stream.

pub mod history;
pub mod item;
pub mod list;
pub mod progress;
mod proof;
pub mod settings;
pub mod ways;
pub mod words;
