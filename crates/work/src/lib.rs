//! The rules of a WorkItem. A command goes in; the next state, Events and effects come out.
//!
//! Nothing here knows of tasks, SQL, files or the clock. These types are stored as JSON, so a field keeps its name and
//! meaning, and a new one has a default.

mod action;
pub mod admission;
mod alert;
mod apply;
pub mod assignment;
mod budget;
pub mod changes;
mod command;
mod commands;
mod contract;
mod coordinator;
mod duty;
mod event;
pub mod evidence;
mod fault;
mod fence;
mod item;
mod message;
pub mod outputs;
pub mod pull;
pub mod question;
mod refusal;
pub mod schedule;
pub mod session;
pub mod status;
mod template;
#[cfg(test)]
mod tests;
pub mod text;

pub use action::{Action, ActionStatus, ActionType, Brief, Letter, Run, RunStatus, Wait, WorkspaceMode};
pub use alert::{Alert, AlertKind};
pub use apply::{Transition, apply, create};
pub use budget::{Budget, Charge, Day, Limit, LimitChanges, Limits, MAX_LIMIT, Spend, Terms, Usage};
pub use command::{Change, Command, Completion, Confirmation, Decision, Fact, Guidance, Outcome};
pub use commands::run::MAX_REFUSALS;
pub use contract::{Access, Attachment, Contract, Criterion, Isolation, NewCriterion, Proposal, Target, Wording};
pub use coordinator::{Coordinator, Occupation, Wake};
pub use duty::{Duty, Effect};
pub use event::Event;
pub use fault::{Fault, FaultKind};
pub use fence::Seen;
pub use item::{Assumption, Halt, Item, Link, LinkKind, Parked, Phase};
pub use message::{Message, Speaker, Topic};
pub use refusal::Refusal;
pub use template::{NewItem, Template};

pub type Time = chrono::DateTime<chrono::Utc>;
