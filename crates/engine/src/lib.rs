//! The turn loop. It knows models, tools and a journal, and nothing of WorkItems.

mod asker;
mod backoff;
mod conversation;
mod entry;
mod frame;
mod gallery;
mod gate;
mod guard;
mod keeper;
mod progress;
mod steering;
#[cfg(test)]
mod tests;
mod text;
mod tool;
mod toolbox;
mod turn;
mod window;

pub use conversation::Conversation;
pub use entry::{Attached, Ceiling, Compaction, Entry, Extras, Voice};
pub use frame::Frame;
pub use keeper::{Charge, Counters, Keeper, Live};
pub use text::subject;
pub use tool::{Abort, DynamicTool, Image, Output, Replay, Tool, ToolError, ToolErrorKind};
pub use toolbox::Toolbox;
pub use turn::{Ending, Patience, Turn};
pub use window::{HISTORY_SEARCH, page_bytes};
