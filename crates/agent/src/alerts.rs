//! Hands each alert to the user's command. An alert stays in the store until that has been done, or given up.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use api::News;
use engine::Abort;
use host::process::{Ending, run_hook};
use parking_lot::Mutex;
use store::QueuedAlert;
use tokio::sync::Notify;
use work::Alert;
use work::text::clip;

use crate::agent::Agent;
use crate::config::Config;
use crate::failure::{Failure, internal};

const TIMEOUT: Duration = Duration::from_secs(30);
/// Before the second try and the third, which is the last. A network may still be waking up.
const WAITS: [Duration; 2] = [Duration::from_secs(20), Duration::from_mins(2)];
/// How long a stopping Agent waits for the command. What is left is handed on at the next start.
const GRACE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Alerts {
    queued: Notify,
    /// Why the command last failed, until it succeeds.
    problem: Mutex<Option<String>>,
}

impl Agent {
    /// For one that has been committed.
    pub fn announce(&self, alert: Alert) {
        self.tell(News::Alert { alert: Box::new(alert) });
        self.alerts.queued.notify_one();
    }

    pub fn hook_problem(&self) -> Option<String> {
        self.alerts.problem.lock().clone()
    }
}

/// Until the Agent has stopped.
pub async fn run(agent: Arc<Agent>) {
    let abort = Abort::new();
    let rounds = async {
        let mut retries = Retries::new();
        loop {
            let is_last = agent.stopping.is_cancelled();
            let wait = round(&agent, &mut retries, &abort).await.unwrap_or(Some(WAITS[0]));
            if is_last {
                break;
            }
            tokio::select! {
                () = agent.alerts.queued.notified() => {}
                () = agent.stopping.cancelled() => {}
                () = tokio::time::sleep(wait.unwrap_or_default()), if wait.is_some() => {}
            }
        }
    };
    let end_after_grace = async {
        agent.stopping.cancelled().await;
        tokio::time::sleep(GRACE).await;
        abort.cancel();
        std::future::pending().await
    };
    tokio::select! {
        () = rounds => {}
        () = end_after_grace => {}
    }
}

/// When each alert that has failed is tried again, by its key.
type Retries = HashMap<i64, Instant>;

/// Says how soon the next one is needed.
async fn round(agent: &Agent, retries: &mut Retries, abort: &Abort) -> Result<Option<Duration>, Failure> {
    for QueuedAlert { key, tries, alert } in agent.store.alerts().await? {
        if abort.is_cancelled() || retries.get(&key).is_some_and(|time| *time > Instant::now()) {
            continue;
        }
        retries.remove(&key);
        let failed = hand_on(agent, &agent.config()?, &alert, abort).await.is_err();
        match WAITS.get(tries as usize).filter(|_| failed) {
            Some(wait) => {
                retries.insert(key, Instant::now() + *wait);
                agent.store.count_try(key).await?;
            }
            None => agent.store.forget_alert(key).await?,
        }
    }
    Ok(retries.values().min().map(|time| time.saturating_duration_since(Instant::now())))
}

/// Does nothing if there is no command.
pub async fn hand_on(agent: &Agent, config: &Config, alert: &Alert, abort: &Abort) -> Result<(), Failure> {
    let problem = match config.notifications.command() {
        Some(command) => {
            let environment = config.environment(&agent.secrets, &config.notifications.pass_env).await;
            let input = serde_json::to_string(alert).map_err(internal)? + "\n";
            match run_hook(command, &environment, input.as_bytes(), TIMEOUT, abort).await {
                Ok(finished) => complaint(finished.ending, &agent.secrets.redact(&finished.output)),
                Err(cause) => Some(cause.to_string()),
            }
        }
        None => None,
    };
    if std::mem::replace(&mut *agent.alerts.problem.lock(), problem.clone()) != problem {
        agent.tell(News::Overview);
    }
    problem.map_or(Ok(()), |problem| {
        tracing::warn!(alert = alert.id, "the alert command failed");
        Err(Failure::refused(problem))
    })
}

fn complaint(ending: Ending, output: &str) -> Option<String> {
    let what = match ending {
        Ending::Exited(0) => return None,
        Ending::Exited(code) => format!("failed with exit code {code}"),
        Ending::Signalled(signal) => format!("was ended by signal {signal}"),
        Ending::TimedOut | Ending::Aborted => "did not finish in time".into(),
    };
    let words = format!("The alert command {what}. Mend `command` under [notifications].\n{}", clip(output, 1_000));
    Some(words.trim_end().into())
}
