//! The system prompt of a model in a workshop.

use std::path::Path;

use minijinja::{Value, context};
use work::Fault;

use super::{Instructions, Kit, Workshop};
use crate::turns::prompts;
use crate::workspaces::site::Site;

const MAX_INSTRUCTIONS: usize = 32_000;

/// `own` has the values that only this prompt uses.
pub fn system(prompt: &str, workshop: &Workshop, kit: &Kit, own: Value) -> Result<String, Fault> {
    let (Site { agent, workspace, .. }, room) = (&workshop.site, MAX_INSTRUCTIONS.min(workshop.room / 2));
    let values = context! {
        writes => kit.writes,
        confined => kit.bench.shell.sandbox().is_some(),
        workspace => workspace.root().to_string_lossy(),
        is_worktree => workspace.root() != Path::new(&workshop.site.user_folder),
        users => workshop.site.user_folder,
        platform => std::env::consts::OS,
        shell => kit.bench.shell.program().to_string_lossy(),
        skills => workshop.skills.catalogue(),
        standing => kit.standing.as_ref().map(|found| found.shown(room / 2)),
        instructions => Instructions::all_shown(&kit.instructions, workspace, room),
        ..own
    };
    Ok(agent.secrets.redact(&prompts::render(prompt, &values)?))
}
