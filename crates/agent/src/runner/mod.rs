//! Carries out one Run of an Action.

mod ask;
mod brief;
mod integration;
mod outcome;

use std::sync::Arc;

use engine::{Ending, Patience};
use host::Workspace;
use minijinja::context;
use work::assignment::{self, Assignment};
use work::changes::Paths;
use work::text::clip;
use work::{Action, Command, Fact, Item, Refusal, WorkspaceMode};

use crate::config::{Config, vps};
use crate::demo;
use crate::failure::Failure;
use crate::items::shift::Shift;
use crate::items::{preparing, recovery};
use crate::turns::models::{self, Chosen};
use crate::workshop::{self, Conversing, Team, Workshop};
use crate::workspaces::changes;
use crate::workspaces::git_guard::Watch;
use crate::workspaces::site::{Licence, Site};

const REMINDER: &str = "Your reply called no tool. Nobody reads such a reply, and it does not end the Action. Go on \
    with the work, or call SubmitOutcome: `completed` if it is done, `waiting` with a question if you need the user.";

struct Executor {
    assignment: Assignment,
    persona: String,
    chosen: Chosen,
}

pub async fn execute(shift: &Shift, number: u32) -> Result<(), Failure> {
    let Some(workspace) = Box::pin(prepare(shift, number)).await? else { return Ok(()) };
    let writes_in_place = shift.item().await?.action(number)?.writes_in_place();
    let _permit = shift.claim(true, writes_in_place.then_some(&workspace)).await?;
    Box::pin(run(shift, number)).await
}

/// Gives the canonical workspace, unless the Action needs a person first.
async fn prepare(shift: &Shift, number: u32) -> Result<Option<Workspace>, Failure> {
    let (item, site) = (shift.item().await?, preparing::ensure_workspace(shift).await?);
    Ok((!recovery::doubt(&shift.agent, &shift.id, item.action(number)?).await?).then_some(site.workspace))
}

async fn run(shift: &Shift, number: u32) -> Result<(), Failure> {
    // The wait may have been long, so the Run is frozen from what holds now.
    let item = shift.item().await?;
    let (action, mut site) = (item.action(number)?, Site::of(&shift.agent, &item).await?);
    let executor = shift.unless_aborted(appoint(shift, &site.config, &item, action)).await??;
    match action.brief.workspace {
        WorkspaceMode::IsolatedWrite if action.worktree.is_none() && !item.incomplete_sources(action).is_empty() => {
            return integration::hold_up(shift, Paths::default()).await;
        }
        WorkspaceMode::IsolatedWrite => site = preparing::ensure_worktree(shift, &site, action).await?,
        WorkspaceMode::Integrate if !integration::merge(shift, &site, action).await? => return Ok(()),
        _ => {}
    }
    let item = shift
        .apply_unless_aborted(Command::Begin { duty: shift.duty, assignment: executor.assignment.clone() })
        .await?;
    tracing::info!(item = shift.id, action = number, model = executor.assignment.model, "a Run began");

    let _watch = Watch::begin(&site)?;
    changes::open(&site, number).await?;
    let ending = converse(shift, &site, (&item, item.action(number)?), executor).await;
    let closed = changes::close(&site, number).await;
    let reason = match ending.and_then(|ending| closed.map(|()| ending))? {
        Ending::Concluded | Ending::Aborted => return Ok(()),
        Ending::ModelFailed(error) => return shift.model_failed(&error).await,
        Ending::OutOfPatience { last } => ended("The executor gave no outcome, though it was reminded.", &last),
        Ending::AtOutputLimit { last } => ended(models::AT_OUTPUT_LIMIT, &last),
        Ending::NoProgress { last } => ended("The executor was making no progress.", &last),
        Ending::Declined { last } => ended("The model declined to go on.", &last),
    };
    shift.apply(Command::RunFailed { duty: shift.duty, reason }).await.map(drop)
}

fn ended(why: &str, last: &str) -> String {
    if last.trim().is_empty() { why.into() } else { format!("{why} Its last words: {}", clip(last.trim(), 2_000)) }
}

async fn appoint(shift: &Shift, config: &Config, item: &Item, action: &Action) -> Result<Executor, Failure> {
    if item.scripted {
        return Ok(Executor { assignment: demo::assignment(), persona: String::new(), chosen: demo::model(item) });
    }
    let roster = vps::roster(&shift.agent.home.vps())?;
    let policy = config.assignment.get(&action.brief.r#type).cloned().unwrap_or_default();
    let (assignment, vp) = assignment::assign(item, action, &roster, &policy, &config.models)?;
    let names = (assignment.model.as_str(), assignment.fallback.as_deref());
    let chosen = models::choose(config, &shift.agent.keys, names, assignment.effort).await?;
    Ok(Executor { assignment, persona: vp.persona.clone(), chosen })
}

async fn converse(
    shift: &Shift,
    site: &Site,
    (item, action): (&Item, &Action),
    Executor { persona, chosen, .. }: Executor,
) -> Result<Ending, Failure> {
    let run = action.running().ok_or(Refusal::Late)?;
    let (employer, licence) = (Arc::new(shift.clone()), Licence { access: run.access, writes: action.writes() });
    let workshop =
        Arc::new(Workshop::new(employer, site, action.number, Arc::new(run.number.into()), licence, chosen).await?);
    let mut kit = workshop.kit(None, action.writes()).await?;
    if kit.warnings != run.warnings {
        site.record(Fact::Warned { action: action.number, warnings: kit.warnings.clone() }).await?;
    }
    let system = workshop::system("executor.md", &workshop, &kit, context! { persona })?;
    let (conversation, mut opening) = (workshop.replay(&kit).await?, Vec::new());
    if conversation.is_empty() {
        opening.push(brief::write(site, item, action, workshop.room).await?);
    }
    let team = Team::open(workshop.clone()).await?;
    let submit = outcome::SubmitOutcome::new(shift.clone(), workshop.clone(), kit.bench.clone(), team.clone());
    let failure_slot = submit.failure_slot.clone();
    kit.tools = kit.tools.with_unlisted(ask::AskUser(submit.clone())).with(submit).deferring(team.tools());
    let conversing = Conversing {
        kit: &kit,
        team: &team,
        system: &system,
        conversation,
        opening,
        reminder: REMINDER,
        patience: Patience::Reminders(2),
    };
    let ending = workshop.converse(conversing, &shift.abort).await;
    team.close().await;
    kit.bench.close().await;
    failure_slot.take().map_or(ending, Err)
}
