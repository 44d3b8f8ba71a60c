//! Views in, pages out. Nothing here asks the Agent or writes to a stream.

mod activity;
pub mod away;
pub mod changes;
pub mod confirmation;
pub mod diff;
pub mod folder;
pub mod git;
pub mod history;
pub mod item;
pub mod list;
pub mod progress;
pub mod proof;
mod pull;
pub mod schedule;
pub mod session;
pub mod settings;
pub mod ways;
pub mod words;
