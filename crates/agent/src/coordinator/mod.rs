//! One turn of the Coordinator. It starts afresh from a bounded report, and ends with one decision.

mod decisions;
mod desk;
mod report;

use std::sync::Arc;

use engine::{Conversation, Ending, Patience, Turn};
use host::process::Environment;
use minijinja::context;
use tokio::sync::OwnedSemaphorePermit;
use work::text::clip;
use work::{Command, Item, Occupation, Refusal};

use crate::config::Config;
use crate::failure::Failure;
use crate::items::preparing;
use crate::items::shift::Shift;
use crate::turns::keeper::Keeper;
use crate::turns::models::{self, Chosen};
use crate::turns::prompts;
use crate::workshop::Instructions;
use crate::workspaces::site::{Licence, Site};
use crate::{checks, demo};
use desk::Desk;

const REMINDER: &str = "Your reply called no tool, and nobody reads such a reply. Make your decision by calling one of \
    your tools. To say something to the user, call Reply or AskHuman.";

pub async fn coordinate(shift: &Shift) -> Result<(), Failure> {
    // While the model thinks.
    tokio::spawn(Environment::ask_login_shell());
    loop {
        let permit = shift.coordinator_permit().await?;
        match Box::pin(take_turn(shift, permit)).await {
            // The item moved on while the model thought. That is no failure: it is asked again.
            Err(Failure::Refused(Refusal::Stale)) if !shift.abort.is_cancelled() => {}
            outcome => return outcome,
        }
    }
}

async fn take_turn(shift: &Shift, permit: OwnedSemaphorePermit) -> Result<(), Failure> {
    let item =
        shift.apply_unless_aborted(Command::Occupy { duty: shift.duty, occupation: Occupation::Deciding }).await?;
    // Making a worktree may mean a fetch and a long set-up command, for which other Coordinators should not wait.
    let permit = Some(permit).filter(|_| !preparing::is_yet_to_make(&item));
    let site = preparing::ensure_workspace(shift).await?;
    let permit = if let Some(kept) = permit { kept } else { shift.coordinator_permit().await? };
    let chosen = shift.unless_aborted(choose(shift, &site.config, &item)).await??;
    if !item.actions.iter().any(|action| action.writes_in_place() && action.running().is_some()) {
        site.look().await?;
    }
    checks::inspect(&site, &*shift.item().await?, Vec::new()).await?;

    let item = shift.item().await?;
    let room = chosen.model.limits().context_window.min(48_000) as usize;
    let mut conversation = Conversation::replay([report::write(&site, &item, room).await?]);
    let system = system(&site, &item, room).await?;
    let desk = Arc::new(Desk::new(shift.clone(), site, &item, permit));
    let turn = Turn {
        model: chosen.model.as_ref(),
        fallback: chosen.fallback.as_deref(),
        system: &system,
        tools: &decisions::toolbox(&desk),
        cache_key: &shift.id,
        reminder: REMINDER,
        patience: Patience::Corrections(2),
        abort: &shift.abort,
    };
    let ending =
        turn.run(&mut conversation, &Keeper { employer: shift, config: &desk.site.config, crew: None, room }).await;
    let reason = match desk.failure_slot.take().map_or(ending, Err)? {
        Ending::Concluded | Ending::Aborted => return Ok(()),
        Ending::ModelFailed(error) => return shift.model_failed(&error).await,
        Ending::AtOutputLimit { .. } => models::AT_OUTPUT_LIMIT.to_owned(),
        Ending::OutOfPatience { last } | Ending::NoProgress { last } | Ending::Declined { last } => {
            match desk.last_refusal() {
                Some(refusal) => format!("Its last decision was refused: {refusal}"),
                None => format!("It made no usable tool call. {}", clip(last.trim(), 1_000)).trim_end().into(),
            }
        }
    };
    shift.apply(Command::CoordinatorFailed { duty: shift.duty, reason }).await.map(drop)
}

async fn system(site: &Site, item: &Item, room: usize) -> Result<String, Failure> {
    let found = Instructions::at(site, Licence { access: item.contract.access, writes: false }).await;
    let values = context! {
        standing => Instructions::standing(site.agent.home.settings()).map(|own| own.shown(room / 4)),
        instructions => Instructions::all_shown(&found, &site.workspace, room / 4),
    };
    Ok(site.agent.secrets.redact(&prompts::render("coordinator.md", &values)?))
}

async fn choose(shift: &Shift, config: &Config, item: &Item) -> Result<Chosen, Failure> {
    if item.scripted {
        return Ok(demo::model(item));
    }
    let (model, fallback) = config.coordinator_model()?;
    Ok(models::choose(config, &shift.agent.keys, (&model, fallback.as_deref()), config.coordinator.effort).await?)
}
