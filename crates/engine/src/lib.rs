//! The turn loop. It knows models, tools and a journal, and nothing of WorkItems.

mod tool;

pub use tool::{Abort, Output, Replay, Tool, ToolError, Toolbox};
