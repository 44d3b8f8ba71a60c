//! Wakes when a schedule is due, and gives it its tick.

mod commit;
mod condition;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::Notify;
use work::schedule::{Schedule, Tick};
use work::{Phase, Refusal, Time};

use crate::agent::Agent;
use crate::failure::Failure;
use crate::ids::new_id;
use crate::workspaces::tidying;
use crate::{attachments, delivery};

/// After the store has failed, as it does on a full disk.
const PAUSE: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Scheduler {
    /// A schedule has changed, or its tick has ended.
    pub changed: Notify,
    /// The ids of those that are in a tick.
    ticking: Mutex<HashSet<String>>,
}

/// One schedule's, for as long as it is kept.
struct ScheduleLock {
    agent: Arc<Agent>,
    id: String,
}

impl ScheduleLock {
    fn take(agent: &Arc<Agent>, id: &str) -> Option<Self> {
        let is_free = agent.scheduler.ticking.lock().insert(id.into());
        is_free.then(|| Self { agent: agent.clone(), id: id.into() })
    }
}

impl Drop for ScheduleLock {
    fn drop(&mut self) {
        self.agent.scheduler.ticking.lock().remove(&self.id);
        self.agent.scheduler.changed.notify_one();
    }
}

/// Until the Agent stops.
pub async fn run(agent: Arc<Agent>) {
    let rounds = async {
        loop {
            let next = start_ticks(&agent).await.unwrap_or_else(|cause| {
                tracing::error!(%cause, "the schedules could not be read");
                Some(agent.clock.now() + PAUSE)
            });
            let changed = agent.scheduler.changed.notified();
            match next {
                Some(time) => tokio::select! {
                    () = agent.clock.wait(time) => {}
                    () = changed => {}
                },
                None => changed.await,
            }
        }
    };
    agent.stopping.run_until_cancelled(rounds).await;
}

/// Each in a task of its own, since a condition may take long. Returns when the next of the others is due.
async fn start_ticks(agent: &Arc<Agent>) -> Result<Option<Time>, Failure> {
    let (schedules, now) = (agent.store.schedules(false).await?, agent.clock.now());
    let wakes = || schedules.iter().filter_map(|schedule| Some((schedule, schedule.wakes(now)?)));
    for lock in wakes().filter(|(_, time)| *time <= now).filter_map(|(it, _)| ScheduleLock::take(agent, &it.id)) {
        agent.supervisor.spawn(async move {
            match take_tick(&lock, false, None).await {
                // It was changed meanwhile, and is looked at again.
                Ok(()) | Err(Failure::Refused(Refusal::StaleSchedule | Refusal::ScheduleClosed(_))) => {}
                Err(cause) => {
                    tracing::warn!(schedule = lock.id, %cause, "a schedule's turn is tried again");
                    lock.agent.stopping.run_until_cancelled(tokio::time::sleep(PAUSE)).await;
                }
            }
        });
    }
    Ok(wakes().map(|(_, time)| time).filter(|time| *time > now).min())
}

/// Run now.
pub async fn rehearse(agent: &Arc<Agent>, id: &str, request_id: &str) -> Result<(), Failure> {
    let busy =
        || Failure::refused("This schedule is starting an item, or running its condition. Try again after that.");
    let lock = ScheduleLock::take(agent, id).ok_or_else(busy)?;
    agent.supervisor.track(take_tick(&lock, true, Some(request_id.into()))).await
}

async fn take_tick(
    ScheduleLock { agent, id }: &ScheduleLock,
    rehearsal: bool,
    request_id: Option<String>,
) -> Result<(), Failure> {
    guard(agent, id).await?;
    let seen = agent.store.schedule(id).await?;
    let overlaps = match &seen.latest {
        Some(latest) => is_unfinished(agent, latest).await?,
        None => false,
    };
    let mut tick = Tick { now: agent.clock.now(), rehearsal, overlaps, condition: None, id: new_id() };
    if let Some(command) = seen.condition_for(&tick) {
        tick.condition = Some(condition::run(agent, &seen, command).await?);
    }
    let copies = attachments::copy(&agent.home, id, &tick.id, &seen.template.attachments)?;
    let (item, earlier) = (tick.id.clone(), seen.latest.clone());
    let take = move |schedule: &Schedule, now| {
        let is_as_seen = schedule.control == seen.control;
        if is_as_seen { schedule.take_tick(Tick { now, ..tick }).map(Some) } else { Err(Refusal::StaleSchedule) }
    };
    if agent.change_schedule(id, request_id, take).await?.latest == Some(item) {
        copies.keep();
        if let Some(earlier) = earlier {
            drop(tidying::release(agent, &earlier).await);
        }
    }
    Ok(())
}

/// While its pull request is open, the next item would only make the same change again.
async fn is_unfinished(agent: &Arc<Agent>, id: &str) -> Result<bool, Failure> {
    let Some(item) = agent.store.load(id).await? else { return Ok(false) };
    if item.phase != Phase::Done {
        return Ok(!item.is_closed());
    }
    match delivery::continued(agent, &item).await {
        // The network may still be waking up.
        Err(Failure::Forge(error)) if error.kind == forge::ErrorKind::Down => Err(error.into()),
        // Any other fault is for the next item to meet and report.
        open => Ok(open.is_ok_and(|pull| pull.is_some())),
    }
}

/// Pauses the schedule if its items keep needing a person.
pub async fn guard(agent: &Arc<Agent>, id: &str) -> Result<(), Failure> {
    let seen = agent.store.schedule(id).await?;
    let mut recent = Vec::new();
    for item in &seen.recent {
        recent.extend(agent.store.load(item).await?);
    }
    let guard =
        move |schedule: &Schedule, now| Ok(schedule.guard(&recent, now).filter(|_| schedule.recent == seen.recent));
    agent.change_schedule(id, None, guard).await.map(drop)
}
