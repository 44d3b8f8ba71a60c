//! Takes the Coordinator's decisions to the rules, and their answer back to it.

use engine::{Output, ToolError};
use parking_lot::Mutex;
use tokio::sync::OwnedSemaphorePermit;
use work::{Command, Decision, Item, Occupation, Refusal, Seen, evidence};

use crate::checks;
use crate::failure::{Failure, FailureSlot};
use crate::items::shift::Shift;
use crate::workspaces::site::Site;

pub struct Desk {
    shift: Shift,
    pub site: Site,
    pub failure_slot: FailureSlot,
    turn: Mutex<SoFar>,
    /// Given up before the checks, which may wait and run for long.
    permit: Mutex<Option<OwnedSemaphorePermit>>,
}

#[derive(Clone)]
struct SoFar {
    seen: Seen,
    has_refined: bool,
    /// Why `Complete` was refused, once the checks have run. Asking again does not run them again.
    incomplete: Option<Refusal>,
    refusal: Option<String>,
}

impl Desk {
    pub fn new(shift: Shift, site: Site, item: &Item, permit: OwnedSemaphorePermit) -> Self {
        let turn = SoFar { seen: Seen::of(item), has_refined: false, incomplete: None, refusal: None };
        Self {
            shift,
            site,
            failure_slot: FailureSlot::default(),
            turn: Mutex::new(turn),
            permit: Mutex::new(Some(permit)),
        }
    }

    pub fn last_refusal(&self) -> Option<String> {
        self.turn.lock().refusal.clone()
    }

    pub async fn decide(&self, decision: Decision) -> Result<Output, ToolError> {
        let refusal = match self.carry_out(decision).await {
            Ok(output) => return Ok(output),
            Err(Failure::Refused(refusal)) if !matches!(refusal, Refusal::Late | Refusal::Stale) => refusal.to_string(),
            Err(Failure::Request(mistake)) => mistake.message,
            Err(failure) => return Ok(self.failure_slot.end_turn_with(failure)),
        };
        self.turn.lock().refusal = Some(refusal.clone());
        Err(ToolError::new(refusal))
    }

    async fn carry_out(&self, decision: Decision) -> Result<Output, Failure> {
        let SoFar { seen, has_refined, incomplete, .. } = self.turn.lock().clone();
        match decision {
            Decision::RefineContract { .. } if has_refined => {
                Err(Failure::invalid("You have refined the contract in this turn already. Decide what happens next."))
            }
            Decision::RefineContract { .. } => {
                let item = self.shift.apply(Command::Decide { seen, decision }).await?.item;
                *self.turn.lock() = SoFar { seen: seen.refined(), has_refined: true, incomplete: None, refusal: None };
                Ok(Output::text(super::report::refined(&item)))
            }
            Decision::Complete { .. } => match incomplete {
                Some(refusal) => Err(refusal.into()),
                None => self.complete(seen, decision).await,
            },
            _ => self.conclude(seen, decision).await,
        }
    }

    async fn conclude(&self, seen: Seen, decision: Decision) -> Result<Output, Failure> {
        self.shift.apply(Command::Decide { seen, decision }).await?;
        Ok(Output::concluding("Accepted."))
    }

    /// The turn to write is held from the first check until the item is done, so that the proof is of what is there.
    async fn complete(&self, seen: Seen, decision: Decision) -> Result<Output, Failure> {
        let (shift, item) = (&self.shift, self.shift.item().await?);
        let gaps = evidence::gaps_in_the_work(&item);
        if !gaps.is_empty() {
            return Err(Refusal::Incomplete { gaps }.into());
        }
        let occupy = |occupation| shift.apply(Command::Occupy { duty: shift.duty, occupation });
        occupy(Occupation::Checking).await?;
        let _turn = if checks::commands(&item).is_empty() {
            None
        } else {
            self.permit.lock().take();
            Some(shift.claim(false, Some(&self.site.workspace)).await?)
        };
        if let Some(fault) = checks::verify(&self.site, &shift.abort).await? {
            return Err(fault.into());
        }
        let outcome = self.conclude(seen, decision).await;
        if let Err(Failure::Refused(refusal @ Refusal::Incomplete { .. })) = &outcome {
            self.turn.lock().incomplete = Some(refusal.clone());
            occupy(Occupation::Deciding).await?;
        }
        outcome
    }
}
