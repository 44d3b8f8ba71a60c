//! One task's work on one duty.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use engine::Abort;
use futures_util::FutureExt;
use host::Workspace;
use tokio::sync::OwnedSemaphorePermit;
use work::admission::Claim;
use work::{Command, Duty, Fault, FaultKind, Item, Refusal, Time};

use crate::agent::Agent;
use crate::failure::{Failure, internal};
use crate::items::queue::Permit;
use crate::items::{Changed, chains};
use crate::turns::models;
use crate::upkeep::retention;
use crate::workspaces::tidying;
use crate::{checks, coordinator, delivery, runner, scheduler};

#[derive(Clone)]
pub struct Shift {
    pub agent: Arc<Agent>,
    /// Of the item.
    pub id: String,
    pub duty: Duty,
    /// Cancelled when the duty ends, or the Agent stops.
    pub abort: Abort,
}

impl Shift {
    /// However it goes, the item is not left with a duty that nobody is on.
    pub async fn work(&self) {
        let outcome = AssertUnwindSafe(self.do_duty()).catch_unwind().await;
        let outcome = outcome.unwrap_or_else(|_| Err(internal("a task panicked").into()));
        let fault = outcome.err().and_then(Failure::into_fault);
        if !self.abort.is_cancelled() {
            let fault = fault.unwrap_or_else(|| internal("a task ended before its work did"));
            drop(self.meet(fault, None).await);
        }
        chains::release_after(&self.agent, &self.id).await;
        if let Some(occasion) = self.item().await.ok().filter(|it| it.needed_person).and_then(|it| it.occasion.clone())
        {
            // What fails here is tried again at the schedule's next tick.
            drop(Box::pin(scheduler::guard(&self.agent, &occasion.schedule)).await);
        }
    }

    /// Comes once its task no longer counts as being on the duty.
    pub async fn tidy(&self) {
        Box::pin(tidying::tidy(&self.agent, &self.id)).await;
        retention::trim(&self.agent).await;
    }

    async fn do_duty(&self) -> Result<(), Failure> {
        let only_waits = matches!(self.duty, Duty::Unpark { .. } | Duty::Await { .. } | Duty::Deliver { .. });
        let _active = (!only_waits).then(|| self.agent.activity.begin());
        match self.duty {
            _ if self.abort.is_cancelled() => Ok(()),
            // Thousands may be waiting, so what is large is boxed, and made only once its turn has come.
            Duty::Baseline { .. } => Box::pin(checks::baseline(self)).await,
            Duty::Coordinate { .. } => coordinator::coordinate(self).await,
            Duty::Execute { action, .. } => runner::execute(self, action).await,
            Duty::Deliver { .. } => Box::pin(delivery::deliver(self)).await,
            Duty::Unpark { at } => self.at(at, Command::Unpark { duty: self.duty }).await,
            Duty::Await { at } => self.at(at, Command::Arrive { duty: self.duty }).await,
        }
    }

    async fn at(&self, time: Time, command: Command) -> Result<(), Failure> {
        self.unless_aborted(self.agent.clock.until(time)).await?;
        self.apply(command).await.map(drop)
    }

    pub async fn item(&self) -> Result<Arc<Item>, Failure> {
        self.agent.item(&self.id).await
    }

    pub async fn apply(&self, command: Command) -> Result<Changed, Failure> {
        self.agent.change_item(&self.id, command).await
    }

    /// For a command that may come before its work has begun. Until then a duty can end and come back unchanged, as at
    /// a Stop and a Resume. It is then another task's, which the fence cannot tell from this one.
    pub async fn apply_unless_aborted(&self, command: Command) -> Result<Arc<Item>, Failure> {
        Ok(self.agent.change_item_unless(&self.id, command, self.abort.clone()).await?.item)
    }

    pub async fn unless_aborted<T>(&self, wait: impl Future<Output = T>) -> Result<T, Failure> {
        Ok(self.abort.run_until_cancelled(wait).await.ok_or(Refusal::Late)?)
    }

    /// Waits for a slot, for the turn to write in a workspace, or for both.
    pub async fn claim(&self, slot: bool, workspace: Option<&Workspace>) -> Result<Permit, Failure> {
        let claim = Claim { item: self.id.clone(), slot, folder: workspace.map(|it| it.root().to_owned()) };
        let _waiting = self.agent.relief.waiting.begin();
        self.unless_aborted(self.agent.queue.wait_for(claim)).await
    }

    /// Waits until fewer than the most Coordinators are thinking.
    pub async fn coordinator_permit(&self) -> Result<OwnedSemaphorePermit, Failure> {
        let _waiting = self.agent.relief.waiting.begin();
        Ok(self
            .unless_aborted(self.agent.queue.coordinator_permits.clone().acquire_owned())
            .await?
            .map_err(internal)?)
    }

    pub async fn model_failed(&self, error: &llm::Error) -> Result<(), Failure> {
        self.meet(models::fault(error), error.retry_after).await
    }

    async fn meet(&self, fault: Fault, retry_after: Option<Duration>) -> Result<(), Failure> {
        if matches!(fault.kind, FaultKind::Key | FaultKind::Token) {
            self.agent.keys.forget().await;
        }
        tracing::warn!(item = self.id, duty = ?self.duty, kind = ?fault.kind, "work met a fault");
        let fault = Fault::new(fault.kind, self.agent.secrets.redact(&fault.message));
        self.apply_unless_aborted(Command::Fault { duty: self.duty, fault, retry_after }).await.map(drop)
    }
}
