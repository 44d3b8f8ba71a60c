//! Runs a schedule's `only_if` command as it would a check: in the sandbox, with the folder's turn to write.

use std::sync::Arc;

use api::News;
use engine::Abort;
use host::Workspace;
use work::Refusal;
use work::admission::Claim;
use work::evidence::{Check, CheckEnding};
use work::schedule::Schedule;

use crate::agent::Agent;
use crate::checks;
use crate::failure::Failure;
use crate::workspaces::checkpoints::Checkpoints;
use crate::workspaces::git_guard::Watch;
use crate::workspaces::site::{Licence, Site};

/// A change to the schedule ends it, and so does the Agent's stop. It is then run again, if it is still due.
pub async fn run(agent: &Arc<Agent>, schedule: &Schedule, command: &str) -> Result<Check, Failure> {
    let (abort, mut news) = (agent.stopping.child_token(), agent.news.subscribe());
    let end_on_change = async {
        while !matches!(news.recv().await, Ok(News::Schedule { schedule: now }) if now.id == schedule.id) {}
        abort.cancel();
        std::future::pending().await
    };
    let ran = tokio::select! {
        ran = in_its_folder(agent, schedule, command, &abort) => ran,
        never = end_on_change => never,
    };
    match ran {
        Err(Failure::Refused(Refusal::Late)) => Err(Refusal::StaleSchedule.into()),
        Err(cause) => Ok(Check::new(command, CheckEnding::NotStarted, &cause.to_string(), 0)),
        ran => ran,
    }
}

async fn in_its_folder(
    agent: &Arc<Agent>,
    schedule: &Schedule,
    command: &str,
    abort: &Abort,
) -> Result<Check, Failure> {
    let user_folder = schedule.template.workspace.clone();
    let site = Site {
        agent: agent.clone(),
        config: Arc::new(agent.config()?),
        id: schedule.id.clone(),
        workspace: Workspace::open(user_folder.as_ref())?,
        checkpoints: Checkpoints::open(&agent.home, &user_folder).await?,
        user_folder,
        is_canonical: false,
    };
    let claim = Claim { item: schedule.id.clone(), slot: false, folder: Some(site.workspace.root().to_owned()) };
    let _turn = abort.run_until_cancelled(agent.queue.wait_for(claim)).await.ok_or(Refusal::Late)?;
    let _watch = Watch::begin(&site)?;
    checks::run_command(&site, command, Licence { access: schedule.template.access, writes: true }, abort).await
}
