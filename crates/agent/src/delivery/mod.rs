//! Takes a complete item to its forge, and sees it through. No model is asked here.

mod branch;
mod description;
mod forges;
mod issue;
mod publishing;
mod report;
mod retiring;
mod route;
mod shells;
mod watching;

use std::sync::Arc;
use std::time::Duration;

pub use branch::{settle, start_on_branch};
use forge::ErrorKind;
pub use forges::is_forge;
pub use issue::import;
pub use route::find_route;
pub use watching::{continued, refresh};
use work::pull::{Pull, PullFact, Stage, Trouble};
use work::{Command, Item, Refusal};

use crate::agent::Agent;
use crate::failure::Failure;
use crate::items::shift::Shift;

const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_mins(1);
/// While a person is needed, which tends to take hours.
const LONGEST_IDLE_PAUSE: Duration = Duration::from_mins(3);
const LONGEST_ASKED_PAUSE: Duration = Duration::from_hours(2);
/// After this many failures in a row, a person is told.
const LASTING: u32 = 4;

fn pull_of(item: &Item) -> Result<&Pull, Refusal> {
    item.pull.as_ref().ok_or(Refusal::NoPull)
}

/// What moves the item on, in the name of the duty.
async fn record(shift: &Shift, fact: PullFact) -> Result<Arc<Item>, Failure> {
    Ok(shift.apply(Command::Pull { duty: Some(shift.duty), fact }).await?.item)
}

/// What has happened, whatever has become of the item.
async fn note(agent: &Arc<Agent>, id: &str, fact: PullFact) -> Result<Arc<Item>, Failure> {
    Ok(agent.change_item(id, Command::Pull { duty: None, fact }).await?.item)
}

/// Until the duty ends. Every step can be done again, so a crash or a stop costs only time.
pub async fn deliver(shift: &Shift) -> Result<(), Failure> {
    let (mut pause, mut failures, mut last) = (FIRST_PAUSE, 0, None);
    let mut has_renewed_token = false;
    while !shift.abort.is_cancelled() {
        let before = shift.item().await?;
        let stepped = match pull_of(&before)?.stage {
            Stage::Publishing => publishing::publish(shift).await,
            _ => shift.unless_aborted(watching::watch(shift, &before, &mut last)).await?,
        };
        let mut least = FIRST_PAUSE;
        match stepped {
            Ok(()) if failures > 0 => (pause, failures, has_renewed_token) = (FIRST_PAUSE, 0, false),
            Ok(()) => has_renewed_token = false,
            // The item or the branch changed meanwhile.
            Err(Failure::Refused(Refusal::Stale)) => {}
            Err(Failure::Forge(error)) if matches!(error.kind, ErrorKind::Down | ErrorKind::RateLimit) => {
                failures += 1;
                least = error.retry_after.map_or(least, |asked| asked.clamp(least, LONGEST_ASKED_PAUSE));
                let trouble =
                    Trouble { text: shift.agent.secrets.redact(&error.message), lasting: failures >= LASTING };
                if pull_of(&*shift.item().await?)?
                    .trouble
                    .as_ref()
                    .is_none_or(|known| trouble.lasting && trouble != *known)
                {
                    record(shift, PullFact::Trouble(Some(trouble))).await?;
                }
            }
            // A token that a command printed may only have expired.
            Err(Failure::Forge(error)) if error.kind == ErrorKind::Token && !has_renewed_token => {
                has_renewed_token = forges::forget_token(&shift.agent, &pull_of(&before)?.route).await?;
                if !has_renewed_token {
                    return Err(error.into());
                }
            }
            Err(failure) => return Err(failure),
        }
        let after = shift.item().await?;
        let (was, is) = (pull_of(&before)?, pull_of(&after)?);
        if was.stage != is.stage {
            (pause, last) = (FIRST_PAUSE, None);
            continue;
        }
        let longest = if work::status::need(&after).is_some() { LONGEST_IDLE_PAUSE } else { LONGEST_PAUSE };
        pause = if was.report == is.report { longest.min(pause * 3 / 2) } else { FIRST_PAUSE };
        shift.unless_aborted(tokio::time::sleep(least)).await?;
        let changed = tokio::time::timeout(pause.saturating_sub(least), changed(&shift.agent, &after));
        if shift.unless_aborted(changed).await?.is_ok() {
            pause = FIRST_PAUSE;
        }
    }
    Ok(())
}

/// Returns once the item is no longer as it was seen, as after an approval or a look that the user asked for.
async fn changed(agent: &Agent, seen: &Item) {
    let mut news = agent.news.subscribe();
    while agent.item(&seen.id).await.is_ok_and(|item| item.revision == seen.revision) {
        while news.recv().await.is_ok_and(|news| news.item() != Some(&seen.id)) {}
    }
}
