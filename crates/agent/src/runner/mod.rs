//! Carries out one Run of an Action.

mod brief;
mod outcome;

use std::sync::Arc;

use engine::{Ending, Keeper as _, Patience, Turn};
use host::Workspace;
use tools::Bench;
use work::assignment::{self, Assignment};
use work::text::clip;
use work::{Action, Command, Item, Refusal};

use crate::config::Config;
use crate::failure::Failure;
use crate::journal::{self, Writer};
use crate::keeper::Keeper;
use crate::models::{self, Chosen};
use crate::shift::{self, Shift};
use crate::{demo, recovery, vps};

const REMINDER: &str = "Your reply called no tool. Nobody reads such a reply, and it does not end the Action. Go on \
    with the work, or call SubmitOutcome: `completed` if it is done, `waiting` with a question if you need the user.";

struct Executor {
    assignment: Assignment,
    persona: String,
    chosen: Chosen,
}

pub async fn execute(shift: &Shift, number: u32) -> Result<(), Failure> {
    let item = shift.item().await?;
    let (action, workspace) = (item.action(number)?, shift::workspace(&item)?);
    if recovery::doubt(&shift.agent, &shift.id, action).await? {
        return Ok(());
    }
    shift.agent.config_for(&item)?;
    let _permit = shift.claim(true, action.writes().then_some(&workspace)).await?;

    // The wait may have been long, so the Run is frozen from what holds now.
    let item = shift.item().await?;
    let (config, workspace) = (shift.agent.config_for(&item)?, shift::workspace(&item)?);
    let executor = shift.unless_aborted(appoint(shift, &config, &item, item.action(number)?)).await??;
    let item = shift.apply(Command::Begin { duty: shift.duty, assignment: executor.assignment.clone() }).await?.item;
    tracing::info!(item = shift.id, action = number, model = executor.assignment.model, "a Run began");

    let reason = match converse(shift, config, workspace, (&item, item.action(number)?), &executor).await? {
        Ending::Concluded | Ending::Aborted => return Ok(()),
        Ending::ModelFailed(error) => return shift.model_failed(&error).await,
        Ending::OutOfPatience { last } => ended("The executor gave no outcome, though it was reminded.", &last),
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
    config: Config,
    workspace: Workspace,
    (item, action): (&Item, &Action),
    Executor { persona, chosen, .. }: &Executor,
) -> Result<Ending, Failure> {
    let (agent, config) = (&shift.agent, Arc::new(config));
    let writer = Writer { action: action.number, run: action.running().ok_or(Refusal::Late)?.number };
    // A token is about four bytes, so this is a quarter of the window.
    let room = chosen.model.limits().context_window.min(100_000) as usize;
    let keeper = Keeper { shift, config: &config, writer: Some(writer), room: room / 2 };
    let mut conversation = journal::replay(&agent.store, &shift.id, action.number).await?;
    if conversation.is_empty() {
        let brief = brief::write(agent, item, action, &workspace, room).await?;
        keeper.record(&brief).await?;
        conversation.push(brief);
    }
    let folder = agent.home.item(&shift.id).join("tasks").join(action.number.to_string());
    let bench = Bench::new(workspace, agent.shell(&config).await, tools::Tasks::open(&folder, agent.secrets.clone()));
    let system = agent.secrets.redact(&brief::system(action, persona, &bench, room)?);
    let tools = if action.writes() { tools::writing(&bench) } else { tools::reading(&bench) };
    let submit = outcome::SubmitOutcome::new(shift.clone(), config.clone(), bench.clone(), action.number);
    let stumble = submit.stumble.clone();
    let turn = Turn {
        model: chosen.model.as_ref(),
        fallback: chosen.fallback.as_deref(),
        system: &system,
        tools: &tools.with(submit),
        cache_key: &format!("{}-{}", shift.id, action.number),
        reminder: REMINDER,
        patience: Patience::Reminders(2),
        abort: &shift.abort,
    };
    let ending = turn.run(&mut conversation, &keeper).await;
    bench.close().await;
    stumble.take().map_or(ending, Err)
}
