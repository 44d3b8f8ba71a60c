//! Gives each duty a task, and ends the task when the duty ends.

use std::collections::HashMap;
use std::sync::Arc;

use api::HostKind;
use engine::Abort;
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use work::{Duty, Effect, Item};

use crate::agent::Agent;
use crate::failure::Failure;
use crate::items::recovery;
use crate::items::shift::Shift;

#[derive(Default)]
pub struct Supervisor {
    /// By item.
    tasks: Mutex<HashMap<String, Vec<Task>>>,
    tracker: TaskTracker,
    /// How many connections follow each item, or one that comes after it.
    followed: Mutex<HashMap<String, usize>>,
    /// Held while following begins or ends, so that work is never taken up and put down at once.
    following: tokio::sync::Mutex<()>,
    /// How many other processes follow something.
    pub guests: watch::Sender<usize>,
}

struct Task {
    duty: Duty,
    abort: Abort,
    ended: CancellationToken,
}

impl Supervisor {
    /// Whether a task is still on this Action, even one that was told to end.
    pub fn is_on(&self, id: &str, action: u32) -> bool {
        let is_it = |task: &Task| sequence_of(task.duty) == Some(action) && !task.ended.is_cancelled();
        self.tasks.lock().get(id).is_some_and(|tasks| tasks.iter().any(is_it))
    }

    /// A clean stop waits for this too.
    pub async fn track<T>(&self, work: impl Future<Output = T>) -> T {
        self.tracker.track_future(work).await
    }

    /// As [`Supervisor::track`], in a task of its own.
    pub fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        self.tracker.spawn(work);
    }

    pub async fn drain(&self) {
        self.tracker.close();
        self.tracker.wait().await;
    }
}

impl Agent {
    pub async fn take_up_work(self: &Arc<Self>) -> Result<(), Failure> {
        if self.kind != HostKind::Temporary {
            for item in self.store.busy().await? {
                self.take_up(&item.id).await?;
            }
        }
        Ok(())
    }

    async fn take_up(self: &Arc<Self>, id: &str) -> Result<(), Failure> {
        let start = |item: &Item| self.perform(id, &Vec::from_iter(item.duties().into_iter().map(Effect::Start)));
        self.with_item(id, start).await
    }

    pub fn perform(self: &Arc<Self>, id: &str, effects: &[Effect]) {
        let works_on_it = match self.kind {
            HostKind::None => false,
            HostKind::Temporary => self.supervisor.followed.lock().contains_key(id),
            HostKind::Desktop | HostKind::Serve => true,
        };
        for effect in effects {
            match *effect {
                Effect::Abort(duty) => drop(self.abort(id, |held| held == duty)),
                Effect::Start(duty) if works_on_it && !self.stopping.is_cancelled() => self.spawn(id, duty),
                Effect::Start(_) => {}
            }
        }
    }

    /// Returns what tells that each has ended.
    fn abort(&self, id: &str, is_meant: impl Fn(Duty) -> bool) -> Vec<CancellationToken> {
        let tasks = self.supervisor.tasks.lock();
        let meant = tasks.get(id).into_iter().flatten().filter(|task| is_meant(task.duty));
        meant.inspect(|task| task.abort.cancel()).map(|task| task.ended.clone()).collect()
    }

    fn spawn(self: &Arc<Self>, id: &str, duty: Duty) {
        let mut all = self.supervisor.tasks.lock();
        let tasks = all.entry(id.into()).or_default();
        if tasks.iter().any(|task| task.duty == duty && !task.abort.is_cancelled()) {
            return;
        }
        // The one before may still be journalling how its command ended.
        let same_sequence = tasks.iter().filter(|task| sequence_of(task.duty) == sequence_of(duty));
        let earlier: Vec<_> = same_sequence.map(|task| task.ended.clone()).collect();
        let (abort, ended) = (self.stopping.child_token(), CancellationToken::new());
        tasks.push(Task { duty, abort: abort.clone(), ended: ended.clone() });
        let shift = Shift { agent: self.clone(), id: id.into(), duty, abort };
        self.supervisor.tracker.spawn(async move {
            for task in earlier {
                task.cancelled().await;
            }
            shift.work().await;
            ended.cancel();
            shift.tidy().await;
            let mut all = shift.agent.supervisor.tasks.lock();
            if let Some(tasks) = all.get_mut(&shift.id) {
                tasks.retain(|task| !task.ended.is_cancelled());
                if tasks.is_empty() {
                    all.remove(&shift.id);
                }
            }
        });
    }

    /// Returns the item and those that it is held for, to be given to [`Agent::unfollow`].
    pub async fn follow(self: &Arc<Self>, id: &str) -> Result<Vec<String>, Failure> {
        let _one_at_a_time = self.supervisor.following.lock().await;
        let mut chain = Vec::new();
        let mut next = Some(id.to_owned());
        while let Some(id) = next {
            next = self.item(&id).await?.held_for().map(String::from);
            chain.push(id);
        }
        for id in &chain {
            *self.supervisor.followed.lock().entry(id.clone()).or_default() += 1;
            self.take_up(id).await?;
        }
        Ok(chain)
    }

    /// A temporary Agent puts down what nobody follows any more.
    pub async fn unfollow(self: &Arc<Self>, chain: Vec<String>) {
        let _one_at_a_time = self.supervisor.following.lock().await;
        for id in chain {
            let is_last = {
                let mut followed = self.supervisor.followed.lock();
                let others = followed.remove(&id).unwrap_or_default().saturating_sub(1);
                followed.extend((others > 0).then(|| (id.clone(), others)));
                others == 0
            };
            if is_last && self.kind == HostKind::Temporary && !self.stopping.is_cancelled() {
                for task in self.abort(&id, |_| true) {
                    task.cancelled().await;
                }
                recovery::after_a_stop(self, Some(&id)).await;
            }
        }
    }
}

/// Duties of one sequence follow each other, and never overlap.
fn sequence_of(duty: Duty) -> Option<u32> {
    match duty {
        Duty::Execute { action, .. } => Some(action),
        Duty::Baseline { .. } | Duty::Coordinate { .. } | Duty::Deliver { .. } => Some(0),
        Duty::Unpark { .. } | Duty::Await { .. } => None,
    }
}
