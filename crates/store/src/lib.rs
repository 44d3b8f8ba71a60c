//! WorkItems and Sessions with their journals, and schedules, in one SQLite file. `docs/storage.md` describes the format.

mod away;
mod commit;
mod error;
mod history;
mod index;
mod items;
mod listing;
mod open;
mod owner;
mod posts;
mod projects;
mod schedules;
mod search;
mod sessions;
mod sub_agents;
#[cfg(test)]
mod tests;
mod upkeep;
mod words;

pub use away::{Paused, Period, QueuedAlert};
pub use commit::Commit;
pub use error::Error;
pub use history::{Journal, JournalRow, NewEntry};
pub use listing::Filter;
pub use owner::Owner;
pub use posts::Scope;
pub use schedules::ScheduleCommit;
pub use sessions::{SessionCommit, SessionFilter};

/// Clones share the connections.
#[derive(Debug, Clone)]
pub struct Store {
    /// Holds one connection, so writes queue here and never meet SQLite's lock.
    writer: sqlx::SqlitePool,
    readers: sqlx::SqlitePool,
}

/// SQLite's integers are signed. Nothing that is counted here comes near the difference.
fn signed(count: u64) -> i64 {
    i64::try_from(count).unwrap_or(i64::MAX)
}
