//! Whom a turn works for: an item, or a Session. This is all that tells the two apart for the engine.

use std::sync::Arc;

use api::Happening;
use async_trait::async_trait;
use engine::{Abort, Entry};
use store::{NewEntry, Owner};
use work::{Charge, Day};

use crate::agent::Agent;
use crate::failure::Failure;
use crate::turns::journal::Writer;
use crate::turns::steps;

#[async_trait]
pub trait Employer: Send + Sync {
    fn agent(&self) -> &Arc<Agent>;

    fn owner(&self) -> Owner<'_>;

    fn abort(&self) -> &Abort;

    /// That of the Project which the work belongs to.
    async fn instruction(&self) -> Result<Option<String>, Failure> {
        Ok(None)
    }

    /// Journals the messages that have come, and gives them. `room` is in bytes, for what comes along with them.
    async fn hear(&self, writer: Writer, room: usize) -> Result<Vec<Entry>, Failure>;

    /// See [`engine::Keeper::is_overtaken`].
    async fn is_overtaken(&self) -> bool {
        false
    }

    async fn reserve(&self, tokens: u64, progressing: bool, day: Option<Day>) -> Result<u64, Failure>;

    async fn settle(&self, reservation: u64, charge: Charge) -> Result<(), Failure>;

    /// Settles and journals in one commit, which saves a sync, and gives the row's number. With `None`, it did neither.
    async fn settle_along(&self, _reservation: u64, _charge: Charge, _row: &NewEntry) -> Option<u64> {
        None
    }

    async fn warn(&self, text: String) -> Result<(), Failure>;

    /// `action` is that of the journal, if the turn keeps one.
    fn tell(&self, action: Option<u32>, happening: Happening);

    /// Of an entry that is on disk.
    fn tell_step(&self, row: &NewEntry, number: u64, entry: &Entry) {
        if let Some(step) = steps::of_entry((number, row.run, row.at), entry, false) {
            self.tell(Some(row.journal.action), Happening::Step { step });
        }
    }
}
