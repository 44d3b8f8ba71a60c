//! A temporary Agent gives its home to the desktop app at a moment when that cuts nothing off.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::time::{Instant, sleep};

use crate::agent::Agent;
use crate::awake::{Active, Activity};

/// The app starts no work of its own meanwhile, so what takes longer than this is cut off after all.
const PATIENCE: Duration = Duration::from_mins(2);
pub const PAUSE: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct Relief {
    askers: Activity,
    /// Those of the Agent's activities that only wait, and so lose nothing by a stop.
    pub waiting: Activity,
    is_granted: AtomicBool,
}

impl Relief {
    pub fn is_asked(&self) -> bool {
        self.askers.count() > 0
    }

    /// Whether the Agent is stopping for this reason.
    pub fn is_granted(&self) -> bool {
        self.is_granted.load(Ordering::SeqCst)
    }
}

/// Stops the Agent once nothing is under way. If what this returns is dropped before that, work goes on here.
pub fn ask(agent: Arc<Agent>) -> Active {
    let (asking, deadline) = (agent.relief.askers.begin(), Instant::now() + PATIENCE);
    tokio::spawn(async move {
        while agent.relief.is_asked() && !agent.stopping.is_cancelled() {
            if agent.relief.waiting.count() >= agent.activity.count() || Instant::now() >= deadline {
                agent.relief.is_granted.store(true, Ordering::SeqCst);
                return agent.stop().await;
            }
            sleep(PAUSE).await;
        }
    });
    asking
}
