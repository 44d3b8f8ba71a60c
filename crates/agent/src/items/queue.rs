//! Waiting for slots and for the turn to write. Who goes next is decided by [`work::admission`].

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{Semaphore, oneshot};
use work::admission::{self, Claim};

use crate::failure::Failure;

/// Twice the most Runs, so that a Coordinator waits only in a flood of new items, which would swamp its provider too.
const MOST_COORDINATORS: usize = 24;

pub struct Queue {
    state: Arc<Mutex<State>>,
    /// One is held while a Coordinator thinks.
    pub coordinator_permits: Arc<Semaphore>,
}

impl Default for Queue {
    fn default() -> Self {
        Self { state: Arc::default(), coordinator_permits: Arc::new(Semaphore::new(MOST_COORDINATORS)) }
    }
}

#[derive(Default)]
struct State {
    claims: admission::Queue,
    waiting: HashMap<u64, oneshot::Sender<()>>,
    tickets: u64,
    slots: usize,
}

/// Dropping it gives up the claim, granted or not.
pub struct Permit {
    state: Arc<Mutex<State>>,
    ticket: u64,
}

impl Queue {
    pub fn set_slots(&self, slots: usize) {
        let mut state = self.state.lock();
        if std::mem::replace(&mut state.slots, slots) != slots {
            state.grant();
        }
    }

    pub async fn wait_for(&self, claim: Claim) -> Permit {
        let (grant, granted) = oneshot::channel();
        let permit = {
            let mut state = self.state.lock();
            state.tickets += 1;
            let ticket = state.tickets;
            state.claims.join(ticket, claim);
            state.waiting.insert(ticket, grant);
            state.grant();
            Permit { state: self.state.clone(), ticket }
        };
        // The sender lives until the claim is granted or the permit is dropped.
        let _ = granted.await;
        permit
    }

    /// The turn to write in a folder, for a person who is waiting. `owner` is the id of an item or a Session.
    pub async fn turn_within(&self, owner: &str, folder: &Path, patience: Duration) -> Result<Permit, Failure> {
        let claim = Claim { item: owner.into(), slot: false, folder: Some(folder.into()) };
        let folder = folder.display();
        let busy =
            |_| Failure::refused(format!("An Action or a check is at work in {folder}. Wait for it, or stop it."));
        tokio::time::timeout(patience, self.wait_for(claim)).await.map_err(busy)
    }
}

impl State {
    fn grant(&mut self) {
        while let Some(ticket) = self.claims.grant(self.slots) {
            self.waiting.remove(&ticket).map(|grant| grant.send(()));
        }
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut state = self.state.lock();
        state.waiting.remove(&self.ticket);
        state.claims.leave(self.ticket);
        state.grant();
    }
}
