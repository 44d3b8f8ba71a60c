//! The one path by which a schedule changes. It holds the lock of the items, since it may create one.

use std::sync::Arc;

use api::{News, ScheduleSummary};
use store::ScheduleCommit;
use work::schedule::{Advance, Schedule};
use work::{Alert, Refusal, Time};

use crate::agent::Agent;
use crate::failure::Failure;
use crate::items::{Cache, Live};
use crate::spawning::uncancellable;

impl Agent {
    pub async fn create_schedule(self: &Arc<Self>, new: Advance, request_id: String) -> Result<(), Failure> {
        let agent = self.clone();
        uncancellable(async move {
            let mut cache = agent.items.lock().await;
            agent.advance_schedule(&mut cache, None, new, Some(&request_id)).await.map(drop)
        })
        .await
    }

    /// `change` is given the schedule and the time. If it gives `None`, all stays as it is.
    pub async fn change_schedule(
        self: &Arc<Self>,
        id: &str,
        request_id: Option<String>,
        change: impl FnOnce(&Schedule, Time) -> Result<Option<Advance>, Refusal> + Send + 'static,
    ) -> Result<Schedule, Failure> {
        let (agent, id) = (self.clone(), id.to_owned());
        uncancellable(async move {
            let mut cache = agent.items.lock().await;
            let before = agent.store.schedule(&id).await?;
            match change(&before, agent.clock.now())? {
                Some(next) => agent.advance_schedule(&mut cache, Some(&before), next, request_id.as_deref()).await,
                None => Ok(before),
            }
        })
        .await
    }

    async fn advance_schedule(
        self: &Arc<Self>,
        cache: &mut Cache,
        before: Option<&Schedule>,
        next: Advance,
        request_id: Option<&str>,
    ) -> Result<Schedule, Failure> {
        let alert = Alert::of_schedule(&next.schedule).filter(|_| before.is_some_and(|it| it.attention().is_none()));
        self.store.commit_schedule(ScheduleCommit { before, next: &next, alert: alert.as_ref(), request_id }).await?;
        let Advance { schedule, item, .. } = next;
        if let Some(created) = item {
            self.publish(cache, Live::saved(created.item), &created.effects);
        }
        self.tell(News::Schedule { schedule: Box::new(ScheduleSummary::of(&schedule, schedule.updated_at)) });
        alert.into_iter().for_each(|alert| self.announce(alert));
        self.scheduler.changed.notify_one();
        Ok(schedule)
    }
}
