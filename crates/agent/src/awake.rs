//! Keeps the machine awake while the Agent is at work, and not while it only waits for a time or a person.

use std::sync::Arc;
use std::time::Duration;

use api::News;
use host::desktop::awake::Awake;
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::watch;
use tokio::time::timeout;

use crate::agent::Agent;

/// A machine whose idle time has run out sleeps at once, so the hold spans the gap between one duty and the next.
const GAP: Duration = Duration::from_secs(1);

/// Counts what is under way.
#[derive(Default)]
pub struct Activity(watch::Sender<usize>);

/// Counts until it is dropped.
pub struct Active(watch::Sender<usize>);

impl Activity {
    pub fn begin(&self) -> Active {
        self.0.send_modify(|count| *count += 1);
        Active(self.0.clone())
    }

    pub fn count(&self) -> usize {
        *self.0.borrow()
    }
}

impl Drop for Active {
    fn drop(&mut self) {
        self.0.send_modify(|count| *count -= 1);
    }
}

/// Until the Agent stops.
pub async fn keep(agent: Arc<Agent>) {
    let mut count = agent.activity.0.subscribe();
    let keeping = async {
        while count.wait_for(|count| *count > 0).await.is_ok() {
            tokio::select! {
                () = hold(&agent) => {}
                () = rest(&mut count) => {}
            }
        }
    };
    agent.stopping.run_until_cancelled(keeping).await;
}

/// For as long as it is polled and the setting allows.
async fn hold(agent: &Agent) {
    let (mut news, mut held) = (agent.news.subscribe(), None);
    loop {
        let is_wanted = agent.config().unwrap_or_default().work.keep_awake();
        held = is_wanted.then(|| held.take().unwrap_or_else(Awake::hold));
        while !matches!(news.recv().await, Ok(News::Settings) | Err(RecvError::Lagged(_))) {}
    }
}

async fn rest(count: &mut watch::Receiver<usize>) {
    loop {
        drop(count.wait_for(|count| *count == 0).await);
        if timeout(GAP, count.changed()).await.is_err() {
            return;
        }
    }
}
