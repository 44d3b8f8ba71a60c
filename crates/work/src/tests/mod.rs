mod alerts;
mod assignment;
mod budgets;
mod callers;
mod chains;
mod changes;
mod conversations;
mod evidence;
mod faults;
mod fences;
mod integration;
mod job;
mod lifecycle;
mod limits;
mod needs;
mod ordering;
mod outcomes;
mod outputs;
mod plans;
mod pulls;
mod random;
mod recovery;
mod refinement;
mod sample;
mod schedules;
mod sessions;
mod timing;

/// What every subject needs.
mod prelude {
    pub(super) use super::job::Job;
    pub(super) use super::sample::*;
    pub(super) use crate::status::{Cause, Status, Way};
    pub(super) use crate::*;
}
