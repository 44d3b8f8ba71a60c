//! What is asked of an Agent and what it answers, the same for the window and the command line.
//!
//! These names are a public contract: add to them, and change none. `ui/src/api/generated.ts` is made from them.

mod capability;
mod client;
mod digest;
mod error;
mod files;
mod item;
mod notice;
mod notices;
mod pull;
#[cfg(test)]
mod released;
mod repeating;
mod request;
mod response;
mod schedule;
mod session;
mod settings;
mod step;
#[cfg(test)]
mod typescript;
mod upkeep;
pub mod wire;
pub mod workbench;

pub use capability::Capability;
pub use client::{Breach, Client};
pub use digest::{ChangeSize, Digest, Finished, Overview, Skipped, Swept, Upcoming};
pub use error::{Error, ErrorCode};
pub use files::{ChangeKind, Diff, FileChange, Folder, Folders, McpServer, Receipt, Subfolder, Suggestion, Written};
pub use item::{
    ActionView, BudgetView, CriterionView, Delivery, DeliveryState, Footprint, ItemSummary, ItemView, Meter, Output,
    Underway,
};
pub use notice::{News, Notice};
pub use notices::Notices;
pub use pull::{PullSummary, PullView};
pub use request::{Change, NewItem, ProposedItem, Request, Upload};
pub use response::{AgentStatus, EventRow, HostKind, Listing, Response};
pub use schedule::{OccurrenceView, Preview, ScheduleChange, ScheduleSummary, ScheduleView, Zones};
pub use session::{
    Happening, NewSession, Sent, SentMessage, SentRole, SentTool, SessionChange, SessionHit, SessionListing, SessionOp,
    SessionView, TaskState, TaskView,
};
pub use settings::{
    Connection, Defaults, ForgeSetting, KeySource, ModelChoice, Preset, Protocol, Provider, Secret, Setting, Settings,
    TestReport,
};
pub use step::{Counters, Step, StepBody, SubAgent, SubAgentState, ToolCall};
pub use upkeep::{Backup, Diagnosis, Health};

/// Rises when a request or an answer changes in a way that an older peer cannot follow.
pub const PROTOCOL: u32 = 1;
