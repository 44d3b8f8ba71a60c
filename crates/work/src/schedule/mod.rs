//! When work is due. The preview and the scheduler both walk [`Plan::slots`], so they cannot disagree.

mod mistake;
mod plan;
mod reading;
mod record;
mod rules;

pub use mistake::Mistake;
pub use plan::{Every, NewPlan, Plan, Slot};
pub use reading::{since, start, zone, zones};
pub use record::{Occasion, Occurrence, OccurrenceResult, Schedule, ScheduleState, Skip, Start};
pub use rules::{Advance, Amendment, MAX_TROUBLED, Tick};

/// The most items that a schedule's `count` may name, and the longest preview.
pub const MAX_COUNT: u32 = 1_000;
